#include "support.hpp"

namespace tblob::test {
namespace {

using reference::random_shape;

/// Large enough for several threads and many tiles.
constexpr std::int64_t kLarge = 250'000;

core::CacheSizes some_caches(Random& random) {
  return random.pick({core::CacheSizes(), kTinyCaches, kTinyAmdCaches});
}

TEST_CASE("copies between random views match the reference", "[pipeline]") {
  const core::Kernels* kernels = EVERY_ISA();
  const int threads = GENERATE(1, 2, 5);
  Random random(threads);
  for (int round = 0; round < 400; ++round) {
    const Setting setting(kernels, threads, some_caches(random));
    const DType dtype =
        random.pick({DType::kUInt8, DType::kFloat16, DType::kFloat32, DType::kFloat64,
                     DType::kComplex128, dtype_from_dlpack({kDLUInt, 8, 3}),
                     dtype_from_dlpack({kDLFloat, 16, 3}), dtype_from_dlpack({kDLFloat, 32, 10})});
    const std::int64_t most = random.pick<std::int64_t>({100, 5000, kLarge, kLarge}) * 4 /
                              std::max<std::int64_t>(itemsize(dtype), 4);
    CAPTURE(threads, round);
    REQUIRE_NOTHROW(reference::check_copy(random, random_shape(random, most), dtype));
  }
}

TEST_CASE("expressions over random views match the reference", "[pipeline]") {
  const core::Kernels* kernels = EVERY_ISA();
  const int threads = GENERATE(1, 2, 5);
  Random random(10 + threads);
  for (int round = 0; round < 120; ++round) {
    const Setting setting(kernels, threads, some_caches(random));
    CAPTURE(threads, round);
    REQUIRE_NOTHROW(reference::check_expression(
        random, random_shape(random, random.pick({100, 5000, 80'000}))));
  }
}

TEST_CASE("chains of float arithmetic round every step", "[pipeline]") {
  const core::Kernels* kernels = EVERY_ISA();
  Random random(40);
  for (int round = 0; round < 600; ++round) {
    const Setting setting(kernels, random.pick({1, 2, 5}), some_caches(random));
    CAPTURE(round);
    REQUIRE_NOTHROW(reference::check_arithmetic(
        random, round < 520 ? Shape{round} : random_shape(random, random.pick({5000, 40'000}))));
  }
}

TEST_CASE("ragged rows are streamed whole or in parts", "[pipeline]") {
  const Setting setting(EVERY_ISA(), GENERATE(1, 3), {core::kMiB, 0});
  for (const Shape& shape : {Shape{9, 331, 337}, Shape{2, 1001, 523}, Shape{101, 103, 107}}) {
    for (const Axes& axes : {Axes{0, 2, 1}, Axes{2, 1, 0}, Axes{2, 0, 1}}) {
      const Tensor source = counting(shape, DType::kInt32).permute(axes);
      const Tensor result = source.clone(Order::kC);
      const std::vector<std::int64_t> offsets = reference::offsets_of(source.blob().layout());
      CHECK(std::equal(offsets.begin(), offsets.end(), static_cast<const int*>(result.data())));
    }
  }
}

TEST_CASE("transposes stream whole lines straight to the output", "[pipeline]") {
  const Setting setting(EVERY_ISA(), GENERATE(1, 3), {core::kMiB, 0});
  Random random(60);
  for (const DType dtype : {DType::kUInt8, DType::kFloat16, DType::kFloat32, DType::kFloat64}) {
    const std::int64_t columns = 1088 / itemsize(dtype);
    const Tensor source = random_tensor(random, {2, columns, 1003}, dtype).permute({0, 2, 1});
    const std::vector<std::int64_t> offsets = reference::offsets_of(source.blob().layout());
    const std::int64_t size = itemsize(dtype);
    std::vector<std::byte> expected(source.blob().nbytes() + 2 * 64);
    for (const std::int64_t shift : {0, 16}) {
      const Tensor memory = Tensor::zeros({std::ssize(expected)}, DType::kUInt8);
      const Tensor output = memory.slice(0, 64 + shift, 64 + shift + source.blob().nbytes())
                                .reinterpret(dtype)
                                .reshape(source.shape());
      copy(output, source);
      std::fill(expected.begin(), expected.end(), std::byte{0});
      for (std::size_t i = 0; i < offsets.size(); ++i)
        std::memcpy(&expected[64 + shift + i * size],
                    static_cast<std::byte*>(source.data()) + offsets[i] * size, size);
      CHECK(std::memcmp(memory.data(), expected.data(), expected.size()) == 0);
      CHECK_THAT(Expr("x", {"x"}).explain({output}, {source}),
                 ContainsSubstring("written by the mover") && ContainsSubstring("streaming"));
    }
  }
}

TEST_CASE("arithmetic and casts match the reference on the threaded and streaming paths",
          "[pipeline]") {
  const int threads = GENERATE(1, 2, 5);
  const Setting setting(EVERY_ISA(), threads, kTinyCaches);
  Random random(20 + threads);
  for (const Op op :
       {TB_OP_ADD, TB_OP_SUBTRACT, TB_OP_MULTIPLY, TB_OP_DIVIDE, TB_OP_NEGATIVE, TB_OP_ABS}) {
    const DType dtype =
        random.pick({DType::kInt32, DType::kInt64, DType::kFloat32, DType::kFloat64});
    REQUIRE_NOTHROW(reference::check_operation(
        random, {random.between(230, 270), random.between(200, 260)}, op, dtype));
  }
  REQUIRE_NOTHROW(
      reference::check_cast(random, {3, 131, 157}, DType::kUInt8, DType::kFloat32, false));
  REQUIRE_NOTHROW(
      reference::check_cast(random, {301, 157}, DType::kFloat32, DType::kFloat16, false));
}

TEST_CASE("overlapping operands behave as if all inputs were read first", "[pipeline]") {
  const int threads = GENERATE(1, 2, 5);
  Random random(30 + threads);
  for (int round = 0; round < 300; ++round) {
    const Setting setting(random.pick(core::supported_kernels()), threads, some_caches(random));
    REQUIRE_NOTHROW(reference::check_overlap(
        random, random_shape(random, random.pick<std::int64_t>({12, 300, kLarge}))));
  }
}

TEST_CASE("a result does not depend on layout, length or thread count", "[pipeline]") {
  const Setting setting(EVERY_ISA(), 0, kTinyCaches);
  const Tensor x = Tensor::arange(-30.0F, 30.0F, 0.001F).slice(0, 0, 59'000).reshape({236, 250});
  for (const Op op : {TB_OP_EXP, TB_OP_LOG, TB_OP_SIN, TB_OP_TANH, TB_OP_GELU}) {
    const Tensor whole = apply_new(op, {x}, {.threads = 1});
    CHECK(same_values(apply_new(op, {x.transpose()}, {.threads = 5}).transpose(), whole));
    for (const int length : {1, 3, 17}) {
      CHECK(same_values(apply_new(op, {x.select(0, 200).slice(0, 5, 5 + length)}),
                        whole.select(0, 200).slice(0, 5, 5 + length)));
    }
  }
}

TEST_CASE("a large permutation into a misaligned output", "[pipeline]") {
  const Setting setting(EVERY_ISA(), 2, kTinyCaches);
  const Tensor source = counting({50, 50, 50}, DType::kFloat64).permute({2, 0, 1});
  const Tensor output =
      Tensor::empty({125'001}, DType::kFloat64).slice(0, 1, INT64_MAX).reshape({50, 50, 50});
  copy(output, source);
  CHECK(same_values(output, source));
}

}  // namespace
}  // namespace tblob::test
