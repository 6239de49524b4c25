// Padding, repeating, rolling, windows and joining into an output. The Python tests compare these
// with NumPy's on random layouts.
#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("each mode of padding, into new memory and in place", "[arranging]") {
  const auto [mode, expected] =
      GENERATE(table<PadMode, Values>({{TB_PAD_CONSTANT, {0, 0, 1, 2, 3, 0, 0}},
                                       {TB_PAD_EDGE, {1, 1, 1, 2, 3, 3, 3}},
                                       {TB_PAD_REFLECT, {3, 2, 1, 2, 3, 2, 1}},
                                       {TB_PAD_SYMMETRIC, {2, 1, 1, 2, 3, 3, 2}},
                                       {TB_PAD_WRAP, {2, 3, 1, 2, 3, 1, 2}}}));
  const Padding padding{{2}, {2}, mode};
  CHECK(values_of(pad_new(tensor_of<int>({1, 2, 3}), padding)) == expected);
  for (const int start : {0, 2, 3}) {
    const Tensor x = Tensor::arange(1 - start, 8 - start);
    pad(x, x.slice(0, start, start + 3), padding);
    CHECK(values_of(x) == expected);
  }
}

TEST_CASE("borders are read from a middle that was streamed", "[arranging]") {
  const Setting setting(EVERY_ISA(), 3, kTinyCaches);
  const Tensor image = counting({300, 401, 3}, DType::kUInt8);
  const auto reflected = [](int extent) {
    return evaluate(detail::concat(extent - 1, " - abs(", extent - 1, " - abs(x))"),
                    Tensor::arange(-7, extent + 9));
  };
  const Tensor padded = Tensor::empty({316, 417, 3}, DType::kUInt8);
  pad(padded, image, {{7, 7, 0}, {9, 9, 0}, TB_PAD_REFLECT});
  CHECK(same_bits(padded, take_new(take_new(image, reflected(300), 0), reflected(401), 1)));
}

TEST_CASE("pieces with short runs give the same bits when put together in slabs", "[arranging]") {
  const Setting setting(EVERY_ISA(), GENERATE(1, 3), kTinyCaches);
  const Tensor planes = counting({7, 41, 20, 13}, DType::kInt32);
  const Tensor column = counting({22, 1}, DType::kFloat64);
  const auto results = [&] {
    std::vector<Tensor> all{
        roll(planes, {-1, 2}, {5, -1}), stack({planes, planes.flip(0)}, -1),
        concat({planes.clone(Order::kF), counting({1}).broadcast_to({7, 41, 20, 2})}, 3),
        pad_new(planes, {{0, 0, 1, 2}, {0, 0, 1, 3}, TB_PAD_CONSTANT, column}),
        pad_new(planes, {{0, 0, 0, 2}, {0, 0, 0, 0}, TB_PAD_CONSTANT, Tensor::scalar(-3)})};
    for (tb_pad_mode mode = TB_PAD_CONSTANT; mode <= TB_PAD_WRAP; ++mode) {
      all.push_back(Tensor::empty({7, 41, 23, 19}, DType::kFloat32));
      pad(all.back(), planes.flip(1), {{0, 0, 1, 2}, {0, 0, 2, 4}, PadMode{mode}});
    }
    return all;
  };
  const std::vector<Tensor> expected = unoptimized(results);
  const std::vector<Tensor> in_slabs = results();
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK(same_bits(in_slabs[i], expected[i]));
}

TEST_CASE("a border's value broadcasts, and is cast", "[arranging]") {
  const Tensor pixel = counting({1, 3}).with_names("WC");
  const Tensor planes = Tensor::empty({3, 2}, DType::kInt8).with_names("CW");
  pad(planes, pixel, {.before = {1, 0}, .after = {0, 0}, .value = tensor_of<double>({7, 8, 9})});
  CHECK(values_of(planes) == Values{7, 0, 8, 1, 9, 2});
  CHECK(values_of(
            pad_new(counting({0}), {.before = {1}, .after = {1}, .value = Tensor::scalar(5)})) ==
        Values{5, 5});
}

TEST_CASE("a border that is wider than its axis repeats the pattern", "[arranging]") {
  const auto [mode, period] =
      GENERATE(table<PadMode, Values>({{TB_PAD_REFLECT, {1, 2, 3, 2}},
                                       {TB_PAD_SYMMETRIC, {1, 2, 3, 3, 2, 1}},
                                       {TB_PAD_WRAP, {1, 2, 3}}}));
  for (const std::int64_t before : {0, 3, 4, 7, 120}) {
    Values expected;
    for (std::int64_t i = -before; i < 3 + 41; ++i)
      expected.push_back(period[(i + 120) % period.size()]);
    CHECK(values_of(pad_new(tensor_of<int>({1, 2, 3}), {{before}, {41}, mode})) == expected);
  }
  CHECK(values_of(pad_new(tensor_of<int>({5}), {{2}, {1}, mode})) == Values(4, 5));
}

TEST_CASE("a dtype that is only carried is padded with zero bytes", "[arranging]") {
  const DType lanes = dtype_from_dlpack({kDLFloat, 32, 4});
  std::array<float, 4> element{1, 2, 3, 4};
  const Tensor padded =
      pad_new(Tensor::borrow({element.data(), Layout::contiguous({1}), lanes}), {{1}, {1}});
  std::array<float, 12> floats{};
  std::memcpy(floats.data(), padded.data(), sizeof floats);
  CHECK(floats == std::array<float, 12>{0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0});
}

TEST_CASE("more tensors than a program takes are joined, on any layout", "[arranging]") {
  constexpr int kCount = 300;
  const Tensor whole = counting({kCount, 3});
  std::vector<Tensor> rows;
  for (int row = kCount - 1; row >= 0; --row)
    rows.push_back(row % 3 == 0 ? whole[row].flip(0).clone(DType::kInt16).flip(0) : whole[row]);
  const Values expected = values_of(whole.flip(0));
  CHECK(values_of(concat(rows)) == expected);
  CHECK(values_of(stack(rows, 1).transpose()) == expected);
  stack_into(whole, rows);  // over its own inputs
  CHECK(values_of(whole) == expected);
}

TEST_CASE("a pad or a join that fails changes nothing", "[arranging]") {
  const Tensor x = counting({9}, DType::kUInt8);
  const Tensor part = x.slice(0, 0, 3);
  CHECK_REFUSED(pad(x, x.slice(0, 0, 0), {{9}, {0}, TB_PAD_EDGE}), TB_ERROR_SHAPE, "extent 0");
  CHECK_REFUSED(pad(x, part, {{7}, {-1}}), TB_ERROR_SHAPE, "negative");
  CHECK_REFUSED(pad(x, part, {{3}, {2}}), TB_ERROR_SHAPE, "(8)");
  CHECK_REFUSED(pad(x, part, {{3}, {3}, TB_PAD_CONSTANT, Tensor::scalar(256)}), TB_ERROR_OVERFLOW,
                "256");
  CHECK_REFUSED(pad(x, part, {{3}, {3}, TB_PAD_EDGE, part}), TB_ERROR_ARGUMENT, "takes no value");
  CHECK_REFUSED(pad_new(x, {{INT64_MAX}, {1}}), TB_ERROR_OVERFLOW, "padded extent");
  CHECK_REFUSED(concat_into(x, {part.flip(0), part, part.clone(DType::kComplex64)}), TB_ERROR_DTYPE,
                "imaginary");
  CHECK_REFUSED(stack_into(x, {part, part, part}), TB_ERROR_SHAPE, "(3, 3)");
  CHECK(values_of(x) == values_of(counting({9})));
  concat_into(x, {x.slice(0, 6, 9), x.slice(0, 0, 6)});
  CHECK(values_of(x) == Values{6, 7, 8, 0, 1, 2, 3, 4, 5});
}

TEST_CASE("tile, repeat and roll", "[arranging]") {
  const Tensor x = counting({2, 2});
  CHECK(values_of(tile(x, {2})) == Values{0, 1, 0, 1, 2, 3, 2, 3});
  CHECK(tile(x, {3, 0, 1}).shape() == Shape{3, 0, 2});
  CHECK(values_of(repeat(x, Tensor::scalar(2), 1)) == Values{0, 0, 1, 1, 2, 2, 3, 3});
  CHECK(values_of(repeat(x, tensor_of<int>({0, 3}), 1)) == Values{1, 1, 1, 3, 3, 3});
  CHECK(values_of(roll(counting({2, 3}), {0, 1}, {INT64_MAX, INT64_MIN})) ==
        Values{5, 3, 4, 2, 0, 1});
  CHECK_REFUSED(tile(x, {-1}), TB_ERROR_SHAPE, "-1 is negative");
  CHECK_REFUSED(repeat(x, tensor_of<int>({1, -2}), 0), TB_ERROR_SHAPE, "-2 is negative");
  CHECK_REFUSED(repeat(x, tensor_of<int>({1, 2, 3}), 0), TB_ERROR_SHAPE, "do not fit");
  CHECK_REFUSED(repeat(x, Tensor::full({2}, UINT64_MAX), 0), TB_ERROR_OVERFLOW, "repeated extent");
}

TEST_CASE("windows and slices of several axes are views", "[arranging]") {
  const Tensor x = counting({3, 4});
  const Tensor windows = x.sliding_windows({0, -1}, {2, 3});
  CHECK(windows.shape() == Shape{2, 2, 2, 3});
  CHECK(windows.data() == x.data());
  CHECK(values_of(evaluate("sum(x, axis=(2, 3))", windows)) == Values{18, 24, 42, 48});
  CHECK_REFUSED(windows.fill(0), TB_ERROR_OVERLAP, "twice");
  CHECK_REFUSED(x.sliding_windows({1}, {5}), TB_ERROR_SHAPE, "window of 5");
  CHECK(values_of(x.slice_axes({1, 0}, {3, 1}, {0, 9}, {-2, 1})) == Values{7, 5, 11, 9});
  CHECK(values_of(x.slice_axes({0, 1}, {2, 1}, {3, 3})) == Values{9, 10});
  CHECK_REFUSED(x.slice_axes({1, -1}, {0, 0}, {1, 1}), TB_ERROR_INDEX, "repeated");
}

}  // namespace
}  // namespace tblob::test
