#pragma once

#include "platform/platform.hpp"
#include "program/domain.hpp"

namespace tblob::core {

/// Which elements a value has, and how they lie.
struct Grid {
  /// For each axis of the domain, how many indices share one element; 0 if all do.
  Shape grain;
  Axes order;  ///< The axes whose grain is not 0, from the slowest to the fastest.

  std::int64_t extent(int axis, const Shape& box) const {
    return grain[axis] == 0 ? 1 : ceil_div(box[axis], grain[axis]);
  }
  Shape extents(const Shape& box) const;
  AxisSet axes() const;
  /// In bytes, if the elements of a box lie without gaps.
  Strides dense_strides(const Shape& box, std::int64_t itemsize) const;

  bool operator==(const Grid&) const = default;
};

}  // namespace tblob::core
