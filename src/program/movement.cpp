#include "program/movement.hpp"

#include "program/promotion.hpp"

namespace tblob::core {
namespace {

Layout strided_view(const Layout& whole, std::span<const std::int64_t> numbers) {
  const std::size_t rank = numbers.size() / 2;
  Layout view{numbers.subspan(1, rank), numbers.subspan(1 + rank), numbers[0]};
  const Reach reach = view.validate();
  if (view.count() == 0) return Layout::contiguous(view.shape);
  if (view.offset < 0 || view.offset >= whole.count() || view.offset + reach.low < 0 ||
      reach.high >= whole.count() - view.offset) {
    detail::fail(TB_ERROR_INDEX, "shape ", view.shape, " with strides ", view.strides,
                 " and offset ", view.offset, " reaches outside the ", whole.count(), " elements");
  }
  view.canonicalize();
  return view;
}

}  // namespace

const char* Movement::name() const {
  constexpr std::array kNames{"slice",
                              "select",
                              "flip",
                              "broadcast_to",
                              "permute",
                              "permute_named",
                              "rearrange",
                              "reshape",
                              "with_names",
                              "expand_dims",
                              "expand_dims_named",
                              "squeeze",
                              "squeeze_named",
                              "combine_axes",
                              "as_strided",
                              "sliding_window_view",
                              "concat",
                              "stack",
                              "pad",
                              "roll",
                              "tile",
                              "repeat",
                              "arange",
                              "subscript"};
  static_assert(kNames.size() == static_cast<std::size_t>(Kind::kSubscript) + 1);
  return kNames[static_cast<std::size_t>(kind)];
}

Axes Movement::axes_in(const Layout& layout) const {
  Axes found = detail::find_axes(layout, names);
  for (const int axis : axes) found.push_back(detail::resolve_axis(axis, layout.ndim()));
  for (int axis = 0; !has_axes && axis < layout.ndim(); ++axis) found.push_back(axis);
  return found;
}

Layout Movement::view_of(const Layout& layout) const {
  switch (kind) {
    case Kind::kSlice: return slice(layout, axes[0], numbers[0], numbers[1], numbers[2]);
    case Kind::kSelect: return select(layout, axes[0], numbers[0]);
    case Kind::kFlip: {
      Layout flipped = layout;
      detail::axis_set(axes, layout.ndim());
      for (const int axis : axes_in(layout)) flipped = flip(flipped, axis);
      return flipped;
    }
    case Kind::kBroadcastTo: return broadcast_to(layout, numbers);
    case Kind::kPermute:
      return has_axes ? permute(layout, names.empty() ? axes : axes_in(layout)) : transpose(layout);
    case Kind::kPermuteNamed: return permute_named(layout, names);
    case Kind::kRearrange: return align_to(layout, names);
    case Kind::kReshape: return with_names(reshape(layout, numbers), names);
    case Kind::kWithNames: return with_names(layout, names);
    case Kind::kExpandDims: return expand_dims(layout, axes[0]);
    case Kind::kExpandDimsNamed: return expand_dims_named(layout, new_name, axes[0]);
    case Kind::kStrided: return strided_view(layout, numbers);
    case Kind::kWindows: return sliding_windows(layout, axes_in(layout), numbers);
    default: return has_axes ? squeeze(layout, axes_in(layout)) : squeeze(layout);
  }
}

std::int64_t require_count(std::int64_t count) {
  if (count < 0) detail::fail(TB_ERROR_SHAPE, "the repeat count ", count, " is negative");
  return count;
}

DType joined_dtype(std::span<const DType> pieces) {
  if (std::ranges::count(pieces, pieces[0]) == std::ssize(pieces)) return pieces[0];
  Promotion promotion;
  for (const DType dtype : pieces) promotion.add(dtype);
  return promotion.common();
}

JoinedLayout::JoinedLayout(const Layout& first, int axis, bool adds_axis)
    : first_(first),
      adds_axis_(adds_axis),
      axis_(detail::resolve_axis(axis, first.ndim() + (adds_axis ? 1 : 0))),
      shape_(first.shape) {
  if (adds_axis) shape_.insert(axis_, 0);
  if (!adds_axis) names_ = first.names;
  shape_[axis_] = 0;
}

std::int64_t JoinedLayout::add(const Layout& piece) {
  if (piece.is_named() != first_.is_named())
    detail::fail(TB_ERROR_NAME, "tensors with and without axis names do not mix");
  const Shape shape =
      piece.names == first_.names ? piece.shape : permute_named(piece, first_.names).shape;
  bool fits = shape.size() == first_.shape.size();
  for (int axis = 0; fits && axis < first_.ndim(); ++axis)
    fits = shape[axis] == first_.shape[axis] || (axis == axis_ && !adds_axis_);
  if (!fits) {
    detail::fail(TB_ERROR_SHAPE, "input ", count_, " of shape ", piece.shape,
                 " does not fit input 0 of shape ", first_.shape);
  }
  ++count_;
  return shape_[axis_] =
             detail::checked_add(shape_[axis_], adds_axis_ ? 1 : shape[axis_], "the joined extent");
}

Layout JoinedLayout::part_of(const Layout& piece) const {
  const Layout ordered = piece.is_named() ? permute_named(piece, first_.names) : piece;
  return adds_axis_ ? expand_dims(ordered, axis_) : ordered;
}

}  // namespace tblob::core
