#include "pipeline/cursor.hpp"
#include "support.hpp"

namespace tblob::test {
namespace {

core::Space space_of(const Layout& output, DType to, const Layout& input, DType from) {
  core::Domain domain{output.shape, 1};
  domain.add(output, to);
  domain.add(input, from);
  return core::Space::of(domain);
}

/// The plan of a copy into a row-major output. No memory exists.
struct Planned {
  Planned(const Layout& input, DType dtype, int threads, std::uintptr_t address = 0) {
    const core::Space space = space_of(Layout::contiguous(input.shape), dtype, input, dtype);
    plan = core::make_plan(space, {}, {{}, threads, address});
  }

  core::Plan plan;
};

std::string explain_copy(const Layout& input, DType dtype = DType::kFloat32) {
  const auto at = [&](std::uintptr_t address, const Layout& layout) {
    return Tensor::borrow({static_cast<std::byte*>(unreadable()) + address, layout, dtype});
  };
  return Expr("x", {"x"})
      .explain({at(0, Layout::contiguous(input.shape))}, {at(std::uintptr_t{1} << 40, input)});
}

TEST_CASE("axes are dropped, flipped, sorted and merged", "[plan]") {
  const Layout output = flip(permute(Layout::contiguous({5, 1, 4, 3}), {3, 1, 0, 2}), 0);
  const Layout row = Layout::contiguous({3, 1, 1, 1});
  const core::Space space = space_of(output, DType::kFloat32, row, DType::kInt16);
  CHECK(space.extents == Shape{3, 20});
  CHECK(std::array{space.stride(0, 0), space.stride(1, 0), space.stride(0, 1),
                   space.stride(1, 1)} == std::array<std::int64_t, 4>{4, 12, -2, 0});
  CHECK(std::array{space.origins[0], space.origins[1]} == std::array<std::int64_t, 2>{-8, 4});
}

TEST_CASE("a server's whole last-level cache is not counted on", "[plan]") {
  const Setting setting(core::machine().kernels, 2, {2 * core::kMiB, 260 * core::kMiB});
  CHECK_THAT(explain_copy(transpose(Layout::contiguous({1024, 1024}))),
             ContainsSubstring("in cache"));
  CHECK_THAT(explain_copy(transpose(Layout::contiguous({2048, 2048}))),
             ContainsSubstring("streaming"));
}

TEST_CASE("a stencil's views count once, and an output in place is not streamed", "[plan]") {
  const Setting setting(core::machine().kernels, 2, {core::kMiB, 32 * core::kMiB});
  const Expr sum("a + b + c", {"a", "b", "c"});
  const auto explain = [&](std::int64_t count, const std::array<std::int64_t, 4>& starts) {
    std::vector<Tensor> at;
    at.reserve(starts.size());
    for (const std::int64_t start : starts)
      at.push_back(Tensor::borrow({static_cast<std::byte*>(unreadable()) + start,
                                   Layout::contiguous({count}), DType::kFloat32}));
    return sum.explain({at[0]}, {at[1], at[2], at[3]});
  };
  constexpr std::int64_t kFar = std::int64_t{1} << 32;
  // Each pair differs only in its addresses, so the second must not get the plan of the first.
  CHECK_THAT(explain(2 << 20, {0, kFar, 2 * kFar, 3 * kFar}), ContainsSubstring("streaming"));
  CHECK_THAT(explain(2 << 20, {0, kFar, kFar + 4, kFar + 4000}), ContainsSubstring("in cache"));
  CHECK_THAT(explain(8 << 20, {0, kFar, 2 * kFar, 3 * kFar}), ContainsSubstring("streaming"));
  CHECK_THAT(explain(8 << 20, {0, kFar, 0, 3 * kFar}),
             ContainsSubstring("prefetched") && !ContainsSubstring("streaming"));
}

TEST_CASE("work fills 64 cores when the outer axis is short", "[plan]") {
  const Layout input =
      GENERATE(Layout::contiguous({1 << 24}), transpose(Layout::contiguous({1 << 23, 2})),
               transpose(Layout::contiguous({2, 1 << 23})),
               permute(Layout::contiguous({2, 3000, 3000}), {0, 2, 1}),
               transpose(Layout::contiguous(Shape(24, 2))));
  const Planned planned(input, DType::kFloat32, 64);
  CHECK(planned.plan.division.threads == 64);
  CHECK(planned.plan.tile_count() >= 4 * 64);
  CHECK(Planned(Layout::contiguous({4096}), DType::kFloat32, 64).plan.division.threads == 1);
}

TEST_CASE("the walk visits every element once, from wherever a thread starts", "[plan]") {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    Shape shape = reference::random_shape(random, 1 << 24);
    if (random.one_in(3)) shape = {random.between(1000, 5000), 16 * random.between(64, 300)};
    const Planned planned(reference::random_layout(random, shape, true), DType::kFloat32, 2,
                          4 * random.between(0, 15));
    core::Arena arena;
    const core::Tables tables = core::make_tables(planned.plan, {}, arena);
    const std::array origins{static_cast<std::byte*>(unreadable()) + (1L << 40),
                             static_cast<std::byte*>(unreadable()) + (1L << 41)};
    core::Cursor walking(planned.plan, tables, origins);
    core::Cursor jumping(planned.plan, tables, origins);
    walking.seek(0);
    std::vector<std::byte*> starts;
    std::int64_t elements = 0;
    for (std::int64_t tile = 0; tile < planned.plan.tile_count(); ++tile) {
      if (tile > 0) walking.advance();
      jumping.seek(tile);
      if (jumping.starts()[1] == walking.starts()[1] && &jumping.shape() == &walking.shape())
        starts.push_back(walking.starts()[0]);
      elements += walking.shape().columns * walking.shape().rows * walking.shape().sheets;
    }
    std::sort(starts.begin(), starts.end());
    REQUIRE(std::unique(starts.begin(), starts.end()) - starts.begin() ==
            planned.plan.tile_count());
    REQUIRE(elements == element_count(shape));
  }
}

TEST_CASE("ragged rows meet their neighbours soon", "[plan]") {
  const auto plan_of = [](const Shape& shape, const Axes& axes) {
    return Planned(permute(Layout::contiguous(shape), axes), DType::kFloat32, 2).plan;
  };
  CHECK(plan_of({251, 259, 257}, {0, 2, 1}).tile[0] == 259);
  // Along the input, then along the output's rows, and only then to the rows between those.
  CHECK(plan_of({251, 259, 257}, {2, 1, 0}).walk == Axes{2, 0, 1});
  CHECK(plan_of({31, 1001, 257}, {0, 2, 1}).band_axis != 0);
}

TEST_CASE("each class of layout gets its mover", "[plan]") {
  const Setting setting(EVERY_ISA(), 1, {});
  const std::string shuffle =
      core::machine().kernels->shuffle.window > 0 ? "shuffle mover" : "runs mover";
  const Layout matrix = Layout::contiguous({4096, 4096});
  const Layout image = Layout::contiguous({1080, 1920, 3});
  CHECK_THAT(explain_copy(transpose(matrix)),
             ContainsSubstring("transpose mover on 4-byte") && ContainsSubstring("streaming"));
  CHECK_THAT(explain_copy(transpose(Layout::contiguous(Shape(20, 2)))),
             ContainsSubstring("transpose mover"));
  CHECK_THAT(explain_copy(permute(image, {2, 0, 1}), DType::kUInt8),
             ContainsSubstring(shuffle) && ContainsSubstring("merged axes: (3, 2073600)"));
  CHECK_THAT(
      explain_copy(transpose(Layout::contiguous({4096, 3})), DType::kFloat64),
      ContainsSubstring(core::machine().kernels->shuffle.window == 64 ? "shuffle" : "transpose"));
  CHECK_THAT(explain_copy(flip(image, 2), DType::kUInt8), ContainsSubstring(shuffle));
  CHECK_THAT(explain_copy(slice(matrix, 1, 1, 4000)), ContainsSubstring("used in place"));
  CHECK_THAT(explain_copy(broadcast_to(Layout::contiguous({64, 1}), {64, 100})),
             ContainsSubstring("repeat mover") && ContainsSubstring("in cache"));
  CHECK(explain_copy(Layout::contiguous({0})) == "nothing to do");
}

TEST_CASE("only an overlap that is not exact needs a temporary", "[plan]") {
  const Tensor x = counting({8, 8});
  const Expr sum("a + b", {"a", "b"});
  CHECK_THAT(sum.explain({x}, {x, x}), !ContainsSubstring("copied first"));
  CHECK_THAT(sum.explain({x}, {x, x.transpose()}), ContainsSubstring("input 1 overlaps an output"));
}

}  // namespace
}  // namespace tblob::test
