// The algebra of views. A *view* of a value is a Layout over the row-major numbering of that
// value's elements, as if it lay in memory without gaps. So slices, permutations, broadcasts,
// windows and reshapes are all one thing, which the functions of tblob/views.hpp make.
#pragma once

#include <optional>

#include "tblob/named.hpp"

namespace tblob::core {

/// A range of indices along each axis.
struct Box {
  Index start;
  Shape extents;

  static Box whole(const Shape& shape) { return {Index(shape.size(), 0), shape}; }
  /// Grows until it holds the other too.
  void include(const Box& other);
  /// As a view of a value of this shape.
  Layout view_in(const Shape& shape) const;
};

/// The index in a value of each element of a view: an origin, plus a step for each of its axes.
class Coordinates {
 public:
  /// Nothing if an axis of the view runs on past the end of one of the value's, as a flattened
  /// matrix does. The view has elements.
  static std::optional<Coordinates> of(const Layout& view, const Shape& shape);

  const Index& origin() const { return origin_; }
  std::int64_t step(int view_axis, int axis) const {
    return steps_[view_axis * origin_.size() + axis];
  }
  const Box& bounds() const { return bounds_; }
  /// The axis of the view that moves along the value's, if exactly one does.
  std::optional<int> only_mover(int axis) const;

 private:
  Index origin_;
  detail::SmallVector<std::int64_t, 4 * detail::kInlineRank> steps_;
  Box bounds_;
};

/// A box that holds all that the view shows. The view has elements.
Box bounds_of(const Layout& view, const Shape& shape);

/// Where the view's elements lie if the value's lie as `inner` says; nothing if no layout says
/// that. It has the view's shape and names, and stride 0 along axes of extent 1.
std::optional<Layout> compose(const Layout& view, const Layout& inner);

/// The layout with as few axes as give its elements in the same order.
Layout merge_axes(const Layout& layout);

/// Whether the view shows all elements, and only permutes, adds or drops axes.
bool only_relabels(const Layout& view, const Shape& shape);

/// A way to divide an axis.
struct Split {
  int axis;
  std::int64_t length;
  bool is_cut;  ///< Into two layouts, of which the first has `length`. Else into rows of `length`.
};

/// A split into rows that takes the view a step closer to having Coordinates.
std::optional<Split> find_rows(const Layout& view, const Shape& shape);
Layout split_into_rows(Layout layout, const Split& split);

}  // namespace tblob::core
