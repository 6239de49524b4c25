// Takes and puts of a few rows, and of several arrays at once.
#include "ops/short_lists.hpp"

#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("a short list gives what a planned call does", "[indexing]") {
  Random random(3);
  for (int round = 0; round < 200; ++round) {
    const Shape shape = random.pick({Shape{9}, Shape{40, 3}, Shape{1, 2, 5}});
    const Tensor table =
        random_tensor(random, shape, random.pick({DType::kUInt8, DType::kFloat32}));
    std::vector<std::int64_t> chosen(random.between(1, 30));
    for (std::int64_t& index : chosen) index = random.between(-shape[0], shape[0] - 1);
    const std::vector indices{tensor_of(chosen)};
    const Tensor taken = take_at(table, indices);
    REQUIRE(same_bits(taken, unoptimized([&] { return take_at(table, indices); })));

    const Tensor values = random.pick({taken.flip(0), taken.select(0, 0), Tensor::scalar(7)});
    const Tensor planned = table.clone();
    put_at(table, indices, values);
    unoptimized([&] { put_at(planned, indices, values); });
    REQUIRE(same_bits(table, planned));
  }
}

TEST_CASE("only a list that is in range takes the short way", "[indexing]") {
  const core::Tensor table = core::Tensor::allocate(Layout::contiguous({5}), DType::kInt8);
  const core::Tensor list = core::Tensor::allocate(Layout::contiguous({1}), DType::kInt64);
  std::fill_n(table.data(), 5, std::byte{1});
  for (const std::int64_t index : {INT64_MIN, -6L, -5L, 0L, 4L, 5L, 1L << 32, INT64_MAX}) {
    std::memcpy(list.data(), &index, sizeof(index));
    CHECK(core::take_short_list({.axis = 0}, table, std::array{&list}).has_value() ==
          (index >= -5 && index < 5));
  }
  const Tensor x = counting({5});
  CHECK_REFUSED(put_at(x, std::vector{tensor_of<std::int64_t>({1, 5})}, Tensor::scalar(9)),
                TB_ERROR_INDEX, "index 5");
  CHECK(values_of(x) == Values{0, 1, 2, 3, 4});
}

TEST_CASE("several arrays and masks index together", "[indexing]") {
  const Tensor x = counting({3, 4});
  const std::vector points{tensor_of<int>({2, 0}), tensor_of<int>({-1, 1})};
  CHECK(values_of(take_at(x, points)) == Values{11, 1});
  put_at(x, points, tensor_of<float>({-1, -2}));
  put_at(x, std::vector{x > 7}, Tensor::scalar(0));
  CHECK(values_of(x) == Values{0, -2, 2, 3, 4, 5, 6, 7, 0, 0, 0, -1});
}

}  // namespace
}  // namespace tblob::test
