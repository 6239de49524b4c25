/// @file
/// Shapes of any rank.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tblob/detail/small_vector.hpp"
#include "tblob/error.hpp"

namespace tblob {

namespace detail {

/// Shapes, strides and names up to this rank need no heap.
inline constexpr std::size_t kInlineRank = 8;

}  // namespace detail

/// Extents, slowest axis first. Like the three lists below, it is made from braces, a
/// `std::span` or a `std::vector` of any integers, prints with `<<`, and has `==` and
/// `std::vector`'s size, empty, data, begin, end, `[]`, back, push_back and resize.
using Shape = detail::SmallVector<std::int64_t, detail::kInlineRank>;
using Strides = Shape;                                                ///< A step per axis.
using Index = Shape;                                                  ///< A position on each axis.
using Axes = detail::SmallVector<std::int32_t, detail::kInlineRank>;  ///< A list of axes.

/// The number of elements. Throws on a negative extent, too high a rank or overflow.
inline std::int64_t element_count(const Shape& shape) {
  if (shape.size() > TB_MAX_NDIM) {
    detail::fail(TB_ERROR_SHAPE, "rank ", shape.size(), " is above the limit of 64");
  }
  // An empty shape's other extents must multiply too, for its strides' sake.
  std::int64_t count = 1;
  bool empty = false;
  for (const std::int64_t extent : shape) {
    if (extent < 0) detail::fail(TB_ERROR_SHAPE, "shape ", shape, " has a negative extent");
    empty |= extent == 0;
    if (extent != 0 && detail::multiply_overflows(count, extent, count)) {
      detail::fail(TB_ERROR_OVERFLOW, "the element count of shape ", shape, " overflows 64 bits");
    }
  }
  return empty ? 0 : count;
}

/// The shape to which both broadcast by NumPy's rule. Throws if there is none.
inline Shape broadcast_shapes(const Shape& a, const Shape& b) {
  Shape result = a.size() >= b.size() ? a : b;
  const Shape& shorter = a.size() >= b.size() ? b : a;
  std::int64_t* extent = result.end() - shorter.size();
  for (const std::int64_t other : shorter) {
    if (*extent == 1) *extent = other;
    if (other != 1 && other != *extent) {
      detail::fail(TB_ERROR_SHAPE, "shapes ", a, " and ", b, " do not broadcast");
    }
    ++extent;
  }
  return result;
}

namespace detail {

/// Counts a negative axis from the end.
inline int resolve_axis(int axis, int ndim) {
  if (axis < -ndim || axis >= ndim) {
    fail(TB_ERROR_INDEX, "axis ", axis, " is out of range for rank ", ndim);
  }
  return axis < 0 ? axis + ndim : axis;
}

inline std::int64_t resolve_index(std::int64_t index, std::int64_t extent, int axis) {
  if (index < -extent || index >= extent) {
    fail(TB_ERROR_INDEX, "index ", index, " is out of range for axis ", axis, " of extent ",
         extent);
  }
  return index < 0 ? index + extent : index;
}

/// A bit for each of `axes`, which must be distinct.
inline std::uint64_t axis_set(const Axes& axes, int ndim) {
  std::uint64_t set = 0;
  for (const int axis : axes) {
    const std::uint64_t bit = std::uint64_t{1} << resolve_axis(axis, ndim);
    if ((set & bit) != 0) fail(TB_ERROR_INDEX, "axis ", axis, " is repeated in ", axes);
    set |= bit;
  }
  return set;
}

inline void require_one_each(const Axes& axes, const Shape& numbers, const char* what) {
  if (axes.size() != numbers.size())
    fail(TB_ERROR_SHAPE, "the axes ", axes, " and the ", what, " ", numbers, " differ in number");
}

inline bool has_axis(std::uint64_t set, int axis) { return (set >> axis & 1) != 0; }

inline std::int64_t product(const Shape& shape, int begin, int end) {
  std::int64_t result = 1;
  for (int axis = begin; axis < end; ++axis) result *= shape[axis];
  return result;
}

}  // namespace detail
}  // namespace tblob
