/// @file
/// Layouts that pick or reorder the elements of another. Names follow their axes.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tblob/layout.hpp"

namespace tblob {
namespace detail {

/// The layout of the listed axes alone, which are in range.
inline Layout pick_axes(const Layout& layout, const Axes& axes) {
  Layout result{{}, {}, layout.offset};
  for (const int axis : axes) {
    result.shape.push_back(layout.shape[axis]);
    result.strides.push_back(layout.strides[axis]);
    if (layout.is_named()) result.names.push_back(layout.names[axis]);
  }
  return result;
}

inline Layout keep_axes(const Layout& layout, std::uint64_t set) {
  Axes kept;
  for (int axis = 0; axis < layout.ndim(); ++axis) {
    if (has_axis(set, axis)) kept.push_back(axis);
  }
  return pick_axes(layout, kept);
}

/// An empty layout's strides are unchecked, so they must not reach any arithmetic.
inline std::int64_t safe_stride(const Layout& layout, int axis) {
  return layout.count() == 0 ? 0 : layout.strides[axis];
}

}  // namespace detail

/// Axis i of the result is axis `axes[i]`.
inline Layout permute(const Layout& layout, Axes axes) {
  if (axes.size() != layout.shape.size()) {
    detail::fail(TB_ERROR_SHAPE, "permutation ", axes, " does not have rank ", layout.ndim());
  }
  detail::axis_set(axes, layout.ndim());
  for (int& axis : axes) axis = detail::resolve_axis(axis, layout.ndim());
  return detail::pick_axes(layout, axes);
}

/// Reverses the order of the axes.
inline Layout transpose(const Layout& layout) {
  Axes axes;
  for (int axis = layout.ndim() - 1; axis >= 0; --axis) axes.push_back(axis);
  return detail::pick_axes(layout, axes);
}

/// Python's `start:stop:step` on one axis. `INT64_MAX` and `INT64_MIN` are the open ends.
inline Layout slice(Layout layout, int axis, std::int64_t start, std::int64_t stop,
                    std::int64_t step = 1) {
  axis = detail::resolve_axis(axis, layout.ndim());
  if (step == 0) detail::fail(TB_ERROR_ARGUMENT, "a slice's step cannot be 0");
  const std::int64_t extent = layout.shape[axis];
  const std::int64_t before = step < 0 ? -1 : 0;
  const auto clamp = [&](std::int64_t bound) {
    return std::clamp(bound < 0 ? bound + extent : bound, before, extent + before);
  };
  start = clamp(start);
  stop = clamp(stop);
  const bool any = step > 0 ? start < stop : start > stop;
  // A division would take a tenth of the time of the usual slice.
  std::int64_t length = any ? stop - start : 0;
  if (any && step != 1) length = (length + (step > 0 ? -1 : 1)) / step + 1;
  const std::int64_t stride = detail::safe_stride(layout, axis);
  if (length > 0) layout.offset += start * stride;
  if (length > 1) layout.strides[axis] = stride * step;
  layout.shape[axis] = length;
  return layout;
}

/// Reverses the elements along one axis.
inline Layout flip(const Layout& layout, int axis) {
  return slice(layout, axis, INT64_MAX, INT64_MIN, -1);
}

/// Fixes one axis at `index` and removes it.
inline Layout select(const Layout& layout, int axis, std::int64_t index) {
  axis = detail::resolve_axis(axis, layout.ndim());
  index = detail::resolve_index(index, layout.shape[axis], axis);
  Layout result = detail::keep_axes(layout, ~(std::uint64_t{1} << axis));
  result.offset += index * detail::safe_stride(layout, axis);
  return result;
}

/// Repeats the elements to `shape` by NumPy's rule. Names are dropped if the rank grows.
inline Layout broadcast_to(const Layout& layout, const Shape& shape) {
  element_count(shape);
  Layout result{shape, Strides(shape.size(), 0), layout.offset};
  const int added = result.ndim() - layout.ndim();
  for (int axis = 0; axis < layout.ndim(); ++axis) {
    if (added < 0 || (layout.shape[axis] != 1 && layout.shape[axis] != shape[added + axis])) {
      detail::fail(TB_ERROR_SHAPE, "shape ", layout.shape, " does not broadcast to ", shape);
    }
    if (layout.shape[axis] != 1) result.strides[added + axis] = layout.strides[axis];
  }
  if (added == 0) result.names = layout.names;
  return result;
}

/// The elements whose index on `axis2` is that on `axis1` plus `offset`, along a new last axis in
/// place of those two. Names are dropped.
inline Layout diagonal(const Layout& layout, std::int64_t offset = 0, int axis1 = 0,
                       int axis2 = 1) {
  const std::uint64_t both = detail::axis_set({axis1, axis2}, layout.ndim());
  const Layout corner =
      slice({layout.shape, layout.strides, layout.offset}, offset < 0 ? axis1 : axis2,
            offset < 0 ? -std::max(offset, -INT64_MAX) : offset, INT64_MAX);
  const Layout square = detail::keep_axes(corner, both);
  const std::int64_t length = std::min(square.shape[0], square.shape[1]);
  Layout result = detail::keep_axes(corner, ~both);
  result.shape.push_back(length);
  result.strides.push_back(length > 1 && layout.count() > 0 ? square.strides[0] + square.strides[1]
                                                            : 1);
  return result;
}

/// Every window of `lengths[i]` elements along `axes[i]`. Those axes then count the windows, and a
/// new last axis for each runs through one. Names are dropped.
inline Layout sliding_windows(const Layout& layout, const Axes& axes, const Shape& lengths) {
  detail::require_one_each(axes, lengths, "window lengths");
  Layout result{layout.shape, layout.strides, layout.offset};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const int axis = detail::resolve_axis(axes[i], layout.ndim());
    if (lengths[i] < 1 || lengths[i] > result.shape[axis]) {
      detail::fail(TB_ERROR_SHAPE, "a window of ", lengths[i], " does not fit axis ", axis,
                   " of extent ", result.shape[axis]);
    }
    result.shape[axis] -= lengths[i] - 1;
    result.shape.push_back(lengths[i]);
    result.strides.push_back(layout.strides[axis]);
  }
  element_count(result.shape);
  return result;
}

/// Removes the listed axes, which must have extent 1.
inline Layout squeeze(const Layout& layout, const Axes& axes) {
  const std::uint64_t set = detail::axis_set(axes, layout.ndim());
  for (int axis = 0; axis < layout.ndim(); ++axis) {
    if (detail::has_axis(set, axis) && layout.shape[axis] != 1) {
      detail::fail(TB_ERROR_SHAPE, "cannot drop axis ",
                   layout.is_named() ? std::string(layout.names[axis]) : std::to_string(axis),
                   ", whose extent is ", layout.shape[axis], " and not 1");
    }
  }
  return detail::keep_axes(layout, ~set);
}

/// Removes every axis of extent 1.
inline Layout squeeze(const Layout& layout) {
  Axes kept;
  for (int axis = 0; axis < layout.ndim(); ++axis) {
    if (layout.shape[axis] != 1) kept.push_back(axis);
  }
  return detail::pick_axes(layout, kept);
}

/// Adds an axis of extent 1, which is axis `axis` of the result. Names are dropped.
inline Layout expand_dims(const Layout& layout, int axis) {
  axis = detail::resolve_axis(axis, layout.ndim() + 1);
  Layout result{layout.shape, layout.strides, layout.offset};
  result.shape.insert(detail::to_size(axis), 1);
  result.strides.insert(detail::to_size(axis), 1);
  element_count(result.shape);
  return result;
}

/// How many sub-tensors keep the listed axes.
inline std::int64_t count_along(const Layout& layout, const Axes& axes) {
  return detail::keep_axes(layout, ~detail::axis_set(axes, layout.ndim())).count();
}

/// The sub-tensor that keeps the listed axes, in their original order, and fixes the others.
/// `index` numbers the positions on those other axes in row-major order.
inline Layout along(const Layout& layout, const Axes& axes, std::int64_t index) {
  const std::int64_t count = count_along(layout, axes);
  if (index < -count || index >= count) {
    detail::fail(TB_ERROR_INDEX, "index ", index, " is out of range for the ", count,
                 " sub-tensors along ", axes);
  }
  if (index < 0) index += count;
  const std::uint64_t kept = detail::axis_set(axes, layout.ndim());
  Layout result = detail::keep_axes(layout, kept);
  for (int axis = layout.ndim() - 1; axis >= 0; --axis) {
    if (detail::has_axis(kept, axis)) continue;
    result.offset += index % layout.shape[axis] * detail::safe_stride(layout, axis);
    index /= layout.shape[axis];
  }
  return result;
}

}  // namespace tblob
