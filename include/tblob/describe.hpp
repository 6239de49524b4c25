/// @file
/// A layout in words.
#pragma once

#include "tblob/detail/standard.hpp"
#ifdef TBLOB_CXX20

#include <string>

#include "tblob/blob.hpp"

namespace tblob {
namespace detail {

inline std::string counted(std::int64_t count, const char* noun) {
  return concat(count, " ", noun, count == 1 || count == -1 ? "" : "s");
}

inline std::string axis_label(const Layout& layout, int axis) {
  return layout.is_named() ? concat("axis ", axis, " (", layout.names[axis], ")")
                           : concat("axis ", axis);
}

inline std::string describe_order(const Layout& layout) {
  const bool column_major = layout.is_contiguous(Order::kF);
  if (layout.is_contiguous()) {
    return column_major ? "Contiguous in both C (row-major) and F (column-major) order."
                        : "Contiguous in C (row-major) order: the last axis is the fastest.";
  }
  const Strides needed = Layout::contiguous(layout.shape).strides;
  int axis = layout.ndim() - 1;
  while (layout.shape[axis] == 1 || layout.strides[axis] == needed[axis]) --axis;
  std::string reason = concat("Not contiguous in C (row-major) order: ", axis_label(layout, axis),
                              " steps ", counted(layout.strides[axis], "element"),
                              " where that order needs ", needed[axis], ".");
  if (column_major)
    return reason + "\nContiguous in F (column-major) order: the first axis is the fastest.";
  if (!layout.is_dense()) return reason;
  return concat(reason, "\nIt has no gaps: permuting its axes to ", layout.memory_order(),
                " makes it contiguous.");
}

}  // namespace detail

/// Explains each axis's step, the order, and which axis keeps the layout from being contiguous.
inline std::string describe(const Blob& blob) {
  using detail::concat;
  using detail::counted;
  const Layout& layout = blob.layout();
  std::string text =
      concat(blob.dtype(), " tensor of shape ", blob.shape(), " on ", blob.device(), ": ",
             counted(blob.count(), "element"), " of ", counted(blob.itemsize(), "byte"), ".\n");
  for (int axis = 0; axis < blob.ndim(); ++axis) {
    const std::int64_t stride = layout.strides[axis];
    text += concat("  ", detail::axis_label(layout, axis), ": extent ", layout.shape[axis]);
    if (layout.shape[axis] == 1 || blob.count() == 0) {
      text += ", never stepped along\n";
      continue;
    }
    text += concat(", a step moves ", counted(stride, "element"), " (",
                   counted(stride * blob.itemsize(), "byte"), ")");
    if (stride <= 0) text += stride == 0 ? ", so the same values repeat" : ", so it runs backwards";
    text += '\n';
  }
  return text + detail::describe_order(layout);
}

}  // namespace tblob

#endif
