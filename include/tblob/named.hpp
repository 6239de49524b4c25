/// @file
/// Layouts made by naming axes in place of counting them.
#pragma once

#include <span>
#include <string_view>

#include "tblob/reshape.hpp"
#include "tblob/views.hpp"

namespace tblob {
namespace detail {

inline Axes find_axes(const Layout& layout, const Names& names) {
  Axes axes;
  for (int i = 0; i < names.size(); ++i) axes.push_back(layout.axis(names[i]));
  return axes;
}

inline void require_names(const Layout& layout) {
  if (!layout.is_named() && layout.ndim() > 0) fail(TB_ERROR_NAME, "the axes have no names");
}

/// combine_axes() as a permutation and a reshape, for callers that may copy between the two.
struct Combination {
  Axes permutation;
  Shape shape;
  Names names;
};

inline Combination plan_combination(const Layout& layout, const Names& names,
                                    std::string_view name) {
  const Axes block = find_axes(layout, names);
  if (block.empty()) fail(TB_ERROR_NAME, "no axes to combine are named");
  const int first = *std::min_element(block.begin(), block.end());
  const int end = first + names.size();
  if (*std::max_element(block.begin(), block.end()) >= end) {
    fail(TB_ERROR_SHAPE, "axes ", names, " are not adjacent in ", layout.names);
  }
  Combination result;
  for (int axis = 0; axis < layout.ndim(); ++axis) {
    const bool inside = axis >= first && axis < end;
    result.permutation.push_back(inside ? block[axis - first] : axis);
    if (inside && axis > first) continue;
    result.shape.push_back(inside ? product(layout.shape, first, end) : layout.shape[axis]);
    result.names.push_back(inside ? name : layout.names[axis]);
  }
  return result;
}

}  // namespace detail

/// Names the axes by position. An empty list removes the names.
inline Layout with_names(Layout layout, const Names& names) {
  layout.names = names;
  layout.validate();
  return layout;
}

/// The same axes in the order of `names`.
inline Layout permute_named(const Layout& layout, const Names& names) {
  const Axes axes = detail::find_axes(layout, names);
  if (names.size() != layout.ndim()) {
    detail::fail(TB_ERROR_NAME, "order \"", names, "\" does not name all ", layout.ndim(), " axes");
  }
  return detail::pick_axes(layout, axes);
}

/// Removes the named axes, which must have extent 1.
inline Layout squeeze_named(const Layout& layout, const Names& names) {
  return squeeze(layout, detail::find_axes(layout, names));
}

/// Adds an axis of extent 1 called `name`, which is axis `axis` of the result.
inline Layout expand_dims_named(const Layout& layout, std::string_view name, int axis = -1) {
  detail::require_names(layout);
  Layout result = expand_dims(layout, axis);
  result.names = layout.names;
  result.names.insert(detail::resolve_axis(axis, result.ndim()), name);
  return result;
}

/// As permute_named(), but new names get extent 1, and axes of extent 1 may be left out.
inline Layout align_to(const Layout& layout, const Names& names) {
  detail::require_names(layout);
  Axes dropped;
  for (int axis = 0; axis < layout.ndim(); ++axis) {
    if (!names.find(layout.names[axis])) dropped.push_back(axis);
  }
  Layout result = squeeze(layout, dropped);
  for (int i = 0; i < names.size(); ++i) {
    if (!result.names.find(names[i])) result = expand_dims_named(result, names[i]);
  }
  return permute_named(result, names);
}

/// Merges adjacent axes, the first listed being the slowest, into one called `name`. Throws
/// #TB_ERROR_NEEDS_COPY where the strides allow no view.
inline Layout combine_axes(const Layout& layout, const Names& names, std::string_view name) {
  const detail::Combination plan = detail::plan_combination(layout, names, name);
  return with_names(reshape(permute(layout, plan.permutation), plan.shape), plan.names);
}

/// The contiguous layout of an elementwise result on these operands.
///
/// Named operands align by name: the result takes names as first seen, from the operand of highest
/// rank down. Unnamed ones broadcast by position. Only operands of rank 0 mix with both.
inline Layout result_layout(std::span<const Layout* const> operands) {
  int highest = 0;
  bool named = false;
  for (const Layout* operand : operands) {
    highest = std::max(highest, operand->ndim());
    named |= operand->is_named();
  }
  Shape shape;
  Names names;
  for (int rank = highest; rank > 0; --rank) {
    for (const Layout* operand : operands) {
      if (operand->ndim() != rank) continue;
      if (operand->is_named() != named) {
        detail::fail(TB_ERROR_NAME, "operands with and without axis names do not mix");
      }
      if (!named) shape = broadcast_shapes(shape, operand->shape);
      for (int axis = 0; axis < operand->names.size(); ++axis) {
        const std::int64_t extent = operand->shape[axis];
        const int at = names.find(operand->names[axis]).value_or(names.size());
        if (at == names.size()) {
          names.push_back(operand->names[axis]);
          shape.push_back(1);
        }
        if (shape[at] == 1) shape[at] = extent;
        if (extent != 1 && extent != shape[at]) {
          detail::fail(TB_ERROR_SHAPE, "axis ", names[at], " has extents ", shape[at], " and ",
                       extent);
        }
      }
    }
  }
  Layout result = Layout::contiguous(shape);
  result.names = names;
  return result;
}

}  // namespace tblob
