// Outputs that overwrite their inputs, which are saved a slab at a time or copied once.
#include "reference/views.hpp"
#include "support.hpp"

namespace tblob::test {
namespace {

/// Runs `a * 3 - b`, or copies `a`, on views of one buffer, and compares all of the buffer with
/// what reading first gives. Returns the explanation.
std::string check_in_place(Random& random, std::array<Layout, 3> views, bool copies) {
  std::int64_t low = 0;
  std::int64_t high = 0;
  for (const Layout& view : views) {
    const std::vector<std::int64_t> offsets = reference::offsets_of(view);
    low = std::min(low, *std::min_element(offsets.begin(), offsets.end()));
    high = std::max(high, *std::max_element(offsets.begin(), offsets.end()));
  }
  std::vector<std::uint32_t> buffer(high - low + 1);
  for (std::uint32_t& value : buffer) value = static_cast<std::uint32_t>(random.bits());
  std::vector<Tensor> tensors;
  std::vector<std::vector<std::int64_t>> at;
  for (Layout& view : views) {
    view.offset -= low;
    tensors.push_back(Tensor::borrow({buffer.data(), view, DType::kUInt32}));
    at.push_back(reference::offsets_of(view));
  }
  std::vector<std::uint32_t> expected = buffer;
  for (std::size_t i = 0; i < at[0].size(); ++i)
    expected[at[0][i]] = copies ? buffer[at[1][i]] : buffer[at[1][i]] * 3 - buffer[at[2][i]];

  const Expr expr(copies ? "a" : "a * 3 - b", {"a", "b"});
  expr.run({tensors[0]}, {tensors[1], tensors[2]});
  std::string plan = expr.explain({tensors[0]}, {tensors[1], tensors[2]});
  CAPTURE(plan);
  REQUIRE((buffer == expected));
  return plan;
}

Layout moved(Layout layout, std::int64_t elements) {
  layout.offset += elements;
  return layout;
}

TEST_CASE("a shifted input is saved a slab at a time", "[call]") {
  const Setting setting(core::machine().kernels, GENERATE(1, 2, 5), kTinyCaches);
  Random random(tb_get_num_threads());
  for (int round = 0; round < 40; ++round) {
    const Shape shape = random.pick({Shape{50'021}, Shape{3, 17'001}, Shape{173, 101, 3}});
    const Layout output = reference::random_layout(random, shape, false);
    const std::int64_t step = output.strides[random.below(output.ndim())];
    const Layout near = moved(output, step * random.pick({-1, 1}));
    const Layout far = moved(output, (near.offset - output.offset) * random.pick({0, 2, 5000}));
    CHECK_THAT(check_in_place(random, {output, near, far}, random.one_in(3)),
               ContainsSubstring("saved a slab at a time") && ContainsSubstring("address"));
  }
}

TEST_CASE("a square is transposed in place by swapping slabs", "[call]") {
  const Setting setting(core::machine().kernels, GENERATE(1, 2, 5), kTinyCaches);
  Random random(tb_get_num_threads());
  const std::array<std::pair<Shape, Axes>, 6> cases{{{{257, 257}, {1, 0}},
                                                     {{192, 192}, {1, 0}},
                                                     {{101, 101, 3}, {1, 0, 2}},
                                                     {{77, 7, 77}, {2, 1, 0}},
                                                     {{1001, 5, 5}, {0, 2, 1}},
                                                     {{3, 3, 5003}, {1, 0, 2}}}};
  for (int round = 0; round < 42; ++round) {
    const auto& [shape, axes] = cases[round % cases.size()];
    const Layout output = reference::random_layout(random, shape, false);
    CHECK_THAT(check_in_place(random, {output, permute(output, axes), output}, random.one_in(2)),
               ContainsSubstring("in mirrored pairs"));
  }
}

TEST_CASE("inputs on both sides of the output are copied", "[call]") {
  const Setting setting(core::machine().kernels, 2, kTinyCaches);
  Random random(3);
  for (int round = 0; round < 20; ++round) {
    const Layout output = reference::random_layout(random, {211, 199}, false);
    const std::int64_t step = output.strides[round % 2];
    CHECK_THAT(check_in_place(random, {output, moved(output, step), moved(output, -step)}, false),
               ContainsSubstring("copied first"));
  }
}

}  // namespace
}  // namespace tblob::test
