// Interleaved, planar, reversed and stepped channels, which shuffled loads and the shuffle mover
// take. Every view lies against an unreadable page.
#include "reference/expected.hpp"
#include "support.hpp"

namespace tblob::test {
namespace {

using reference::Expected;
using reference::Guarded;

/// Long enough for a shuffled load. The last axis of the shape is the output's fastest.
Layout random_channels(Random& random) {
  const std::int64_t channels = random.between(2, 8);
  const std::int64_t pixels = random.between(17'000, 30'000) / (channels - 1);
  const Layout interleaved = Layout::contiguous({pixels, channels});
  Layout layout;
  switch (random.below(6)) {
    case 0: layout = transpose(interleaved); break;
    case 1: layout = transpose(Layout::contiguous({channels, pixels})); break;
    case 2: layout = flip(interleaved, 1); break;
    case 3: layout = slice(interleaved, 1, 0, channels - 1); break;
    case 4: layout = broadcast_to(Layout::contiguous({pixels, 1}), interleaved.shape); break;
    default:
      layout = slice(Layout::contiguous({3, 6000 * channels}), 1, 1, INT64_MAX, channels - 1);
  }
  for (const int axis : {0, 1}) layout = random.one_in(4) ? flip(layout, axis) : layout;
  return layout;
}

Setting random_setting(Random& random, const core::Kernels* kernels) {
  return Setting(kernels, random.pick({1, 3}),
                 random.pick({core::CacheSizes(), kTinyCaches, kTinyAmdCaches}));
}

bool loads_shuffled(const Expr& expr, const Operands& outputs, const Operands& inputs) {
  return expr.explain(outputs, inputs).find("load stage") != std::string::npos;
}

TEST_CASE("copies of channels match the reference", "[pipeline]") {
  const core::Kernels* kernels = EVERY_ISA();
  Random random(50);
  int shuffled = 0;
  for (int round = 0; round < 150; ++round) {
    const Setting setting = random_setting(random, kernels);
    const DType dtype = random.pick({DType::kUInt8, DType::kBool, DType::kFloat8E5M2,
                                     DType::kBFloat16, DType::kFloat32, DType::kInt64});
    const Guarded input(random, random_channels(random), dtype);
    const Guarded output(random, Layout::contiguous(input.tensor().shape()), dtype);
    Expected expected(output);
    std::size_t i = 0;
    for (const std::byte* element : input.elements()) expected.set(i++, element);
    copy(output.tensor(), input.tensor());
    REQUIRE_NOTHROW(expected.verify(to_string(input.tensor().blob())));
    shuffled += loads_shuffled(Expr("x", {"x"}), {output.tensor()}, {input.tensor()}) ? 1 : 0;
  }
  CHECK((shuffled > 30) == (kernels->shuffle.window > 0));
}

TEST_CASE("formulas on channels give what they give on a contiguous copy", "[pipeline]") {
  const core::Kernels* kernels = EVERY_ISA();
  Random random(51);
  int shuffled = 0;
  for (int round = 0; round < 200; ++round) {
    const Setting setting = random_setting(random, kernels);
    const Expr expr(random.pick({"float32(x)", "float16(float32(x) / 255)", "x * x + x", "x > 3",
                                 "float64(float32(x)) * 3", "float32(x) - 1, x", "float64(x) + x"}),
                    {"x"});
    const DType dtype = random.pick({DType::kUInt8, DType::kUInt8, DType::kUInt16, DType::kInt16,
                                     DType::kBFloat16, DType::kFloat32, DType::kFloat64});
    const Guarded input(random, random_channels(random), dtype);
    const Tensor dense = Tensor::empty(input.tensor().shape(), dtype);
    auto* next = static_cast<std::byte*>(dense.data());
    for (const std::byte* element : input.elements())
      next = std::copy_n(element, itemsize(dtype), next);
    const std::vector<Tensor> expected = expr.run_new({dense});

    std::vector<Guarded> memory;
    std::vector<Tensor> outputs;
    outputs.reserve(expected.size());
    for (const Tensor& result : expected)
      outputs.push_back(
          memory.emplace_back(random, result.blob().layout(), result.dtype()).tensor());
    expr.run(outputs, {input.tensor()});
    CAPTURE(round, to_string(input.tensor().blob()));
    for (std::size_t i = 0; i < outputs.size(); ++i) REQUIRE(same_bits(outputs[i], expected[i]));
    shuffled += loads_shuffled(expr, outputs, {input.tensor()}) ? 1 : 0;
  }
  CHECK((shuffled > 60) == (kernels->shuffle.window > 0));
}

}  // namespace
}  // namespace tblob::test
