// The transposers on every size of unit, with extents around those of their squares. Every view
// lies against an unreadable page.
#include "reference/expected.hpp"
#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("transposes of every unit match the reference", "[pipeline]") {
  const core::Kernels* kernels = EVERY_ISA();
  Random random(70);
  for (const std::int64_t unit : {1, 2, 3, 4, 6, 8}) {
    const std::int64_t side = 64 / std::bit_ceil<std::uint64_t>(unit);
    const bool is_pixel = unit % 3 == 0;
    const DType dtype = core::integer_of(is_pixel ? unit / 3 : unit, false);
    int transposed = 0;
    for (int round = 0; round < 24; ++round) {
      const Setting setting(kernels, random.pick({1, 3}),
                            random.pick({core::CacheSizes(), core::CacheSizes{64 * core::kKiB, 0},
                                         core::CacheSizes{64 * core::kKiB, 0, false}}));
      const auto extent = [&] {
        return random.pick(
            {side - 1, side, side + 1, 2 * side + 5, 3 * side, 1024 / unit / 4 + 131});
      };
      const Shape shape{random.between(1, 2), extent(), extent(), is_pixel ? 3 : 1};
      Layout layout = permute(Layout::contiguous(shape), {0, 2, 1, 3});
      for (const int axis : {1, 2}) layout = random.one_in(4) ? flip(layout, axis) : layout;
      const reference::Guarded input(random, layout, dtype);
      const reference::Guarded output(random, Layout::contiguous(layout.shape), dtype);
      reference::Expected expected(output);
      std::size_t i = 0;
      for (const std::byte* element : input.elements()) expected.set(i++, element);
      copy(output.tensor(), input.tensor());
      REQUIRE_NOTHROW(expected.verify(to_string(input.tensor().blob())));
      const std::string plan = Expr("x", {"x"}).explain({output.tensor()}, {input.tensor()});
      transposed += plan.find("transpose mover") != std::string::npos ? 1 : 0;
    }
    CHECK((transposed > 12) == (!is_pixel || kernels->shuffle.window > 0));
  }
}

TEST_CASE("on AMD, rows that lie a power of 2 apart are streamed from scratch", "[pipeline]") {
  const Setting setting(core::machine().kernels, 2, {core::kMiB / 2, 32 * core::kMiB, false});
  const auto explain = [](std::int64_t columns, std::int64_t rows) {
    auto* const memory = static_cast<std::byte*>(unreadable());
    const Layout layout = transpose(Layout::contiguous({columns, rows}));
    return Expr("x", {"x"})
        .explain({Tensor::borrow({memory, Layout::contiguous(layout.shape), DType::kFloat32})},
                 {Tensor::borrow({memory + (1 << 30), layout, DType::kFloat32})});
  };
  CHECK_THAT(explain(4096, 4000), ContainsSubstring("streamed by rows"));
  CHECK_THAT(explain(4000, 4096),
             ContainsSubstring("written by the mover") && ContainsSubstring("streaming"));
  CHECK_THAT(explain(2000, 2000),
             ContainsSubstring("prefetched") && !ContainsSubstring("streaming"));
}

}  // namespace
}  // namespace tblob::test
