#include <numeric>
#include <set>

#include "support.hpp"

namespace tblob::test {
namespace {

using reference::offsets_of;
using Offsets = std::vector<std::int64_t>;

Offsets offsets_in(const Layout& layout, Order order) {
  return offsets_of(order == Order::kF ? transpose(layout) : layout);
}

/// C, F, transposed, windows of larger parents, sub-tensors, permuted, reshaped, reversed,
/// broadcast and empty layouts of ranks 2 to 6, then random ones.
std::vector<Layout> family() {
  std::vector<Layout> layouts;
  for (const Shape& shape : {Shape{3, 4}, Shape{2, 3, 4}, Shape{2, 1, 3, 2}, Shape{2, 3, 2, 1, 2},
                             Shape{2, 2, 3, 2, 1, 2}}) {
    for (const Order order : {Order::kC, Order::kF}) {
      const Layout dense = Layout::contiguous(shape, order);
      Shape larger = shape;
      for (std::int64_t& extent : larger) extent += 2;
      Layout window = Layout::contiguous(larger, order);
      for (int axis = 0; axis < dense.ndim(); ++axis) window = slice(window, axis, 1, -1);
      Axes rolled(shape.size(), 0);
      std::iota(rolled.begin(), rolled.end(), -1);
      larger = shape;
      larger.insert(0, 2);
      layouts.insert(
          layouts.end(),
          {dense, transpose(dense), window, along(Layout::contiguous(larger, order), {0, -1}, 1),
           permute(dense, rolled), reshape(dense, {2, -1}, order), flip(dense, 0),
           flip(flatten_to(Layout::contiguous(shape), 1), 0), broadcast_to(dense, larger),
           slice(dense, 0, 0, 0)});
    }
  }
  Random random(1);
  while (layouts.size() < 1500)
    layouts.push_back(reference::random_layout(random, reference::random_shape(random, 48), true));
  return layouts;
}

Shape random_factors(Random& random, std::int64_t count) {
  Shape shape;
  while (count > 1) {
    const std::int64_t factor = random.between(1, std::min<std::int64_t>(count, 8));
    const std::int64_t extent = count % factor == 0 && !random.one_in(5) ? factor : count;
    shape.push_back(extent);
    count /= extent;
  }
  return shape;
}

TEST_CASE("element-wise stride, order and overlap agree with enumerating the offsets", "[layout]") {
  for (const Layout& layout : family()) {
    CAPTURE(detail::concat(layout.shape, layout.strides));
    for (const Order order : {Order::kC, Order::kF}) {
      const Offsets offsets = offsets_in(layout, order);
      std::set<std::int64_t> steps;
      for (std::size_t i = 1; i < offsets.size(); ++i) steps.insert(offsets[i] - offsets[i - 1]);
      if (steps.empty()) steps.insert(1);
      REQUIRE(layout.element_step(order) ==
              (steps.size() == 1 ? std::optional(*steps.begin()) : std::nullopt));
      REQUIRE(layout.is_contiguous(order) == (steps == std::set<std::int64_t>{1}));
    }
    const Offsets offsets = offsets_of(layout);
    const std::set<std::int64_t> distinct(offsets.begin(), offsets.end());
    REQUIRE(layout.may_overlap_itself() == (distinct.size() < offsets.size()));
    if (offsets.empty()) continue;
    REQUIRE(layout.offset + layout.reach().low == *distinct.begin());
    REQUIRE(layout.offset + layout.reach().high == *distinct.rbegin());
    REQUIRE(layout.is_dense() == (distinct.size() == offsets.size() && layout.reach().low == 0 &&
                                  layout.reach().high + 1 == layout.count()));
  }
}

TEST_CASE("reshape gives a view exactly when one exists", "[layout]") {
  Random random(2);
  int views = 0;
  int copies = 0;
  for (const Layout& layout : family()) {
    for (const Order order : {Order::kC, Order::kF, Order::kC, Order::kF}) {
      if (layout.count() == 0) continue;
      // If any strides work, they are the steps from the first element to its neighbours.
      const Offsets offsets = offsets_in(layout, order);
      Layout only = Layout::contiguous(random_factors(random, layout.count()), order);
      only.offset = layout.offset;
      for (int axis = 0; axis < only.ndim(); ++axis)
        only.strides[axis] = only.shape[axis] == 1 ? 0 : offsets[only.strides[axis]] - offsets[0];
      const std::optional<Layout> view = try_reshape(layout, only.shape, order);
      CAPTURE(detail::concat(layout.shape, layout.strides, only.shape));
      REQUIRE(view.has_value() == (offsets_in(only, order) == offsets));
      REQUIRE(offsets_in(view.value_or(layout), order) == offsets);
      ++(view ? views : copies);
    }
  }
  CHECK(std::min(views, copies) > 1000);
}

TEST_CASE("the sub-tensors along any axes cover the tensor", "[layout]") {
  Random random(3);
  for (const Layout& layout : family()) {
    Axes kept;
    Axes order;
    for (int axis = 0; axis < layout.ndim(); ++axis)
      (random.one_in(2) ? kept : order).push_back(axis);
    order.append(kept);
    random.shuffle(kept);
    Offsets joined;
    for (std::int64_t i = 0; i < count_along(layout, kept); ++i) {
      for (const std::int64_t offset : offsets_of(along(layout, kept, i))) joined.push_back(offset);
    }
    REQUIRE(joined == offsets_of(permute(layout, order)));
  }
}

TEST_CASE("ND4J's examples", "[layout]") {
  CHECK(Layout{{2, 3}, {3, 1}}.element_step() == 1);
  CHECK(Layout{{2, 3}, {6, 2}}.element_step() == 2);
  CHECK(!Layout{{2, 3}, {4, 1}}.element_step());
  CHECK(!Layout{{2, 3}, {1, 2}}.element_step());
  CHECK(Layout{{2, 3}, {1, 2}}.element_step(Order::kF) == 1);
  CHECK(Layout{{2, 3}, {0, 0}}.element_step() == 0);
  CHECK(Layout{{2, 3}, {-3, -1}}.element_step() == -1);

  const Layout gapped{{2, 3, 4}, {24, 4, 1}};
  CHECK(reshape(gapped, {2, 12}).strides == Strides{24, 1});
  CHECK_REFUSED(reshape(gapped, {6, 4}), TB_ERROR_NEEDS_COPY, "axis 0 does not merge");

  const auto starts = [](const Layout& layout, const Axes& axes) {
    Offsets offsets;
    for (std::int64_t i = 0; i < count_along(layout, axes); ++i)
      offsets.push_back(along(layout, axes, i).offset);
    return offsets;
  };
  const Layout dense = Layout::contiguous({2, 3, 4});
  CHECK(starts(dense, {1}) == Offsets{0, 1, 2, 3, 12, 13, 14, 15});
  CHECK(starts(dense, {2, 0}) == Offsets{0, 4, 8});
  CHECK(along(dense, {2, 0}, 0) == Layout{{2, 4}, {12, 1}});
  CHECK_REFUSED(along(dense, {1}, 8), TB_ERROR_INDEX, "8 sub-tensors");

  const Tensor column_major = counting({600}).reshape({10, 1, 60}, Order::kF);
  for (int i = 0; i < 60; ++i) {
    const Tensor part = column_major.along({0, 1}, i);
    CHECK(same_values(part, column_major.select(2, i)));
    CHECK(part.info().byte_offset == column_major.select(2, i).info().byte_offset);
    CHECK((part.info().order & TB_ORDER_F) != 0);
    CHECK(part.info().f_step == 1);
  }
}

TEST_CASE("mshadow's shape", "[layout]") {
  const auto shape = FixedShape<3>::pitched({2, 3, 5}, sizeof(float), 16);
  CHECK(shape.pitch == 8);
  CHECK(shape.count() == 30);
  CHECK(shape.padded_count() == 48);
  CHECK(shape.flatten_to_2d() == FixedShape<2>{{6, 5}});
  CHECK(shape.flatten_to_2d().pitch == 8);
  CHECK(shape.sub_shape() == FixedShape<2>{{3, 5}});
  CHECK(shape.sub_shape().pitch == 8);
  CHECK(shape.product(0, 2) == 6);
  CHECK(shape == FixedShape<3>::from_fastest_first({5, 3, 2}));
  CHECK(shape.fastest_first() == std::array<std::int64_t, 3>{5, 3, 2});
  CHECK_REFUSED(shape.product(2, 4), TB_ERROR_INDEX, "rank 3");
  CHECK_REFUSED((FixedShape<2>{{2, 5}, 4}.layout()), TB_ERROR_SHAPE, "pitch 4");

  const Tensor pitched = Tensor::empty_pitched({2, 3, 5}, DType::kFloat32, 16);
  CHECK(pitched.blob().layout() == shape.layout());
  CHECK(!pitched.is_contiguous());
  CHECK(pitched.flatten_to(2).strides() == Strides{8, 1});
  CHECK_REFUSED(pitched.flatten(), TB_ERROR_NEEDS_COPY, "axis 1");
  CHECK(reinterpret_cast<std::uintptr_t>(
            Tensor::empty_pitched({3, 5}, DType::kUInt8, 4096).select(0, 1).data()) %
            4096 ==
        0);
  CHECK_REFUSED(Tensor::empty_pitched({3, 5}, DType::kUInt8, 24), TB_ERROR_ARGUMENT, "power of 2");
}

TEST_CASE("strides in bytes and in elements", "[layout]") {
  const Tensor tensor = Tensor::empty({2, 3, 5}, DType::kFloat64);
  Strides bytes(3, 0);
  REQUIRE(tb_get_byte_strides(tensor.get(), bytes.data(), 3) == TB_OK);
  CHECK(bytes == Strides{120, 40, 8});
  CHECK(tb_get_byte_strides(tensor.get(), bytes.data(), 2) == TB_ERROR_SHAPE);
  CHECK(Layout::from_byte_strides({2, 3, 5}, bytes, 8).strides == Strides{15, 5, 1});
  CHECK_REFUSED(Layout::from_byte_strides({2, 3}, {24, 6}, 4), TB_ERROR_SHAPE, "6 bytes on axis 1");
}

TEST_CASE("describe names the axis that breaks contiguity", "[layout]") {
  const Tensor tensor = Tensor::empty({2, 3, 5}, DType::kFloat64).with_names("NCW");
  CHECK(tensor.slice(1, 0, 2).describe() ==
        "float64 tensor of shape (2, 2, 5) on cpu: 20 elements of 8 bytes.\n"
        "  axis 0 (N): extent 2, a step moves 15 elements (120 bytes)\n"
        "  axis 1 (C): extent 2, a step moves 5 elements (40 bytes)\n"
        "  axis 2 (W): extent 5, a step moves 1 element (8 bytes)\n"
        "Not contiguous in C (row-major) order: axis 0 (N) steps 15 elements where that order "
        "needs 10.");
  CHECK_THAT(tensor.describe(), ContainsSubstring("Contiguous in C"));
  CHECK_THAT(tensor.transpose().describe(), ContainsSubstring("Contiguous in F"));
  CHECK_THAT(tensor.permute({1, 0, 2}).describe(),
             ContainsSubstring("permuting its axes to (1, 0, 2)"));
  CHECK_THAT(tensor.flip(0).describe(), ContainsSubstring("runs backwards"));
}

}  // namespace
}  // namespace tblob::test
