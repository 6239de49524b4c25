#include <atomic>
#include <thread>

#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("a message names the call, the cause and every operand", "[kernels]") {
  const Tensor output = counting({2, 3});
  CHECK(tb_binary(TB_OP_ADD, output.get(), counting({3, 2}, DType::kInt8).transpose().get(),
                  counting({4}).get()) == TB_ERROR_SHAPE);
  const std::string message =
      "tb_binary(add): shape (4) does not broadcast to the output's (2, 3); dst: float32 shape (2, "
      "3) strides (3, 1); "
      "input 0: int8 shape (2, 3) strides (1, 2); input 1: float32 shape (4) strides (1)";
  CHECK(tb_last_error() == message);
  CHECK(values_of(output) == Values{0, 1, 2, 3, 4, 5});
  std::thread([] { tb_set_num_threads(-1); }).join();
  copy(output, output);
  CHECK(tb_last_error() == message);
}

TEST_CASE("the library describes itself", "[kernels]") {
  CHECK(std::string(tb_status_name(TB_ERROR_NEEDS_COPY)) == "TB_ERROR_NEEDS_COPY");
  CHECK(std::string(tb_status_name(-1)) == "unknown status");
  CHECK(tb_abi_version() == TB_ABI_VERSION);
  CHECK_THAT(tb_version(), Catch::Matchers::StartsWith("1."));
  for (const DType dtype : reference::all_dtypes()) {
    const auto flag = static_cast<tb_dtype>(dtype);
    CHECK(detail::ask<tb_dtype>(tb_dtype_from_name,
                                detail::ask_text(tb_dtype_name, flag).c_str()) == flag);
  }
  CHECK(detail::ask<std::int64_t>(tb_dtype_itemsize, TB_COMPLEX128) == 16);
}

TEST_CASE("adding a matrix to its own transpose", "[kernels]") {
  const Tensor small = counting({2, 2});
  apply(TB_OP_ADD, small, {small, small.transpose()});
  CHECK(values_of(small) == Values{0, 3, 3, 6});
  const Tensor ones = Tensor::full({100, 100}, 1.0F);
  apply(TB_OP_ADD, ones, {ones, ones.transpose()});
  CHECK(values_of(ones) == Values(10'000, 2));
}

TEST_CASE("a cast may widen over its own input", "[kernels]") {
  const Tensor wide = Tensor::empty({200}, DType::kInt32);
  const Tensor narrow = wide.reinterpret(DType::kUInt8).slice(0, 0, 200);
  copy(narrow, counting({200}));
  copy(wide, narrow);
  CHECK(values_of(wide) == values_of(counting({200})));
}

TEST_CASE("an output that may address an element twice is refused", "[kernels]") {
  CHECK_REFUSED(counting({1}).broadcast_to({10}).fill(1), TB_ERROR_OVERLAP, "twice");
  const Tensor memory = counting({128, 128, 3});
  const Tensor image = Tensor::borrow(memory.blob().view({{1, 3, 128, 128}, {0, 1, 384, 3}}));
  image.fill(2);
  CHECK(values_of(memory) == Values(memory.count(), 2));
  CHECK_REFUSED(Tensor::borrow(memory.blob().view({{3, 3}, {2, 1}})).fill(1), TB_ERROR_OVERLAP,
                "twice");
}

TEST_CASE("an operand that no memory could hold is refused", "[kernels]") {
  const Tensor vast =
      Tensor::borrow({unreadable(), Layout{{2}, {std::int64_t{1} << 60}}, DType::kUInt8});
  CHECK_REFUSED(vast.clone(), TB_ERROR_OVERFLOW, "any memory");
}

TEST_CASE("a result's shape can be asked for", "[kernels]") {
  const std::vector tensors{counting({4, 1, 3}), counting({2, 1})};
  const Operands inputs = tensors;
  Shape shape(3, 0);
  CHECK(detail::ask<std::int32_t>(tb_result_shape, inputs.data(), 2, shape.data(), 3) == 3);
  CHECK(shape == Shape{4, 2, 3});
  CHECK_REFUSED(apply_new(TB_OP_ADD, {counting({2}), counting({3})}), TB_ERROR_SHAPE,
                "(2) and (3) do not broadcast");
  CHECK_NOTHROW(copy(counting({3}), counting({1, 1, 3})));
}

TEST_CASE("filling and joining take options as the other kernels do", "[kernels]") {
  const Tensor bytes = Tensor::empty_like(counting({2}), DType::kUInt8);
  const int large = 300;
  const tb_options saturating = detail::to_c(Options{.saturate = true});
  CHECK(tb_fill(bytes.get(), TB_INT32, &large, &saturating) == TB_OK);
  CHECK(values_of(bytes) == Values{255, 255});
  CHECK(values_of(concat({bytes, counting({1})}, 0, {.threads = 1})) == Values{255, 255, 0});
  CHECK_REFUSED(stack({bytes, bytes}, 0, {.threads = -1}), TB_ERROR_ARGUMENT, "thread count");
}

TEST_CASE("a cast to an output of a lower kind can be refused", "[kernels]") {
  const std::array kinds{DType::kBool, DType::kUInt16, DType::kInt8, DType::kBFloat16};
  for (std::size_t from = 0; from < kinds.size(); ++from) {
    for (std::size_t to = 0; to < kinds.size(); ++to) {
      const Tensor source = Tensor::full({1}, 1).clone(kinds[from]);
      const Tensor output = Tensor::full({1}, 1).clone(kinds[to]);
      copy(output, source);
      copy(output, source, {.saturate = true, .same_kind = true});
      output.fill(0);
      if (to < from) {
        CHECK_REFUSED(copy(output, source, {.same_kind = true}), TB_ERROR_DTYPE, "lose values");
      } else {
        copy(output, source, {.same_kind = true});
      }
      CHECK(values_of(output) == Values{to < from ? 0.0 : 1.0});
    }
  }
}

TEST_CASE("options of an older or a newer caller", "[kernels]") {
  const Tensor bytes = counting({1}, DType::kUInt8);
  const Tensor large = tensor_of<int>({300});
  struct Newer {
    tb_options known;
    std::int64_t later;
  } options{detail::to_c(Options{.saturate = true}), 0};
  options.known.size = sizeof(std::uint64_t);
  CHECK(tb_copy(bytes.get(), large.get(), &options.known) == TB_OK);
  CHECK(values_of(bytes) == Values{44});
  options.known.size = sizeof(Newer);
  CHECK(tb_copy(bytes.get(), large.get(), &options.known) == TB_OK);
  CHECK(values_of(bytes) == Values{255});
  options.later = 1;
  CHECK(tb_copy(bytes.get(), large.get(), &options.known) == TB_ERROR_VERSION);
}

TEST_CASE("a caller's kernel gets aligned, contiguous runs of the dtypes it asks for",
          "[kernels]") {
  const Setting setting(EVERY_ISA(), GENERATE(1, 5), kTinyCaches);
  const auto kernel = [](void* out, const void* const* inputs, std::int64_t length, void* context) {
    const auto* x = static_cast<const double*>(inputs[0]);
    const auto* row = static_cast<const std::int16_t*>(inputs[1]);
    const auto* scale = static_cast<const double*>(inputs[2]);
    for (std::int64_t i = 0; i < length; ++i)
      static_cast<double*>(out)[i] = x[i] * scale[i] + row[i];
    if (reinterpret_cast<std::uintptr_t>(x) % 8 == 0 && out != x)
      *static_cast<std::atomic<std::int64_t>*>(context) += length;
  };
  const std::vector tensors{counting({301, 200}).transpose(), counting({200, 1}, DType::kInt16),
                            Tensor::scalar(2)};
  const Operands inputs = tensors;
  const std::array<tb_dtype, 3> dtypes{TB_FLOAT64, TB_DTYPE_AUTO, TB_FLOAT64};
  const Tensor output = Tensor::empty({200, 301}, DType::kInt32);
  std::atomic<std::int64_t> seen = 0;
  REQUIRE(tb_map(kernel, &seen, output.get(), TB_FLOAT64, inputs.data(), dtypes.data(), 3,
                 nullptr) == TB_OK);
  CHECK(seen == output.count());
  const auto got = values_of<int>(output);
  int wrong = 0;
  for (int i = 0; i < output.count(); ++i)
    wrong += got[i] == 2 * (i % 301 * 200 + i / 301) + i / 301 ? 0 : 1;
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace tblob::test
