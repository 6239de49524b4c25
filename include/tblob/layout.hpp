/// @file
/// A layout, and what can be asked of one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>

#include "tblob/names.hpp"
#include "tblob/shape.hpp"

namespace tblob {

/// An order of elements in memory.
enum class Order : tb_order {
  kAny = TB_ORDER_ANY,  ///< The memory order of the call's input, or C if it has none.
  kC = TB_ORDER_C,      ///< The last axis is the fastest.
  kF = TB_ORDER_F,      ///< The first axis is the fastest.
};

/// The lowest and highest offsets of a layout's elements.
struct Reach {
  std::int64_t low = 0;   ///< At most 0.
  std::int64_t high = 0;  ///< At least 0.
};

/// Maps an index to `offset + sum(index[i] * strides[i])`, in elements.
///
/// A stride may be negative or 0, and means nothing on an axis of extent 1. The functions that take
/// a layout expect one that passes validate(), and then return only such layouts.
struct Layout {
  Shape shape;              ///< The extents.
  Strides strides;          ///< A step per axis.
  std::int64_t offset = 0;  ///< The position of the element whose indices are all 0.
  Names names{};            ///< A name per axis, or none.

  /// The layout without gaps in this order.
  static Layout contiguous(const Shape& shape, Order order = Order::kC) {
    element_count(shape);
    Layout layout{shape, shape};
    std::int64_t step = 1;
    for (int i = 0; i < layout.ndim(); ++i) {
      const int axis = layout.nth_fastest(i, order);
      layout.strides[axis] = step;
      step *= std::max<std::int64_t>(shape[axis], 1);
    }
    return layout;
  }

  /// The row-major layout whose rows start on multiples of `row_alignment` bytes, a power of 2.
  static Layout pitched(const Shape& shape, std::int64_t itemsize, std::int64_t row_alignment) {
    if (row_alignment <= 0 || !std::has_single_bit(static_cast<std::uint64_t>(row_alignment))) {
      detail::fail(TB_ERROR_ARGUMENT, "row alignment ", row_alignment, " is not a power of 2");
    }
    element_count(shape);
    Shape padded = shape;
    if (shape.size() > 1) {
      const std::int64_t unit = std::max<std::int64_t>(row_alignment / (itemsize & -itemsize), 1);
      padded.back() = detail::checked_add(shape.back(), unit - 1, "the pitch") / unit * unit;
    }
    return {shape, contiguous(padded).strides};
  }

  /// The layout with these strides in bytes. Throws unless they are whole elements.
  static Layout from_byte_strides(const Shape& shape, Strides byte_strides, std::int64_t itemsize) {
    Layout layout{shape, std::move(byte_strides)};
    layout.validate();
    for (int axis = 0; axis < layout.ndim(); ++axis) {
      if (layout.strides[axis] % itemsize != 0 && shape[axis] > 1 && layout.count() > 0) {
        detail::fail(TB_ERROR_SHAPE, "the stride of ", layout.strides[axis], " bytes on axis ",
                     axis, " is not a whole number of ", itemsize, "-byte elements");
      }
      layout.strides[axis] /= itemsize;
    }
    return layout;
  }

  /// Throws unless the ranks agree and the element count and reach fit in 64 bits.
  /// Returns that reach.
  Reach validate() const {
    if (strides.size() != shape.size()) {
      detail::fail(TB_ERROR_SHAPE, "shape ", shape, " and strides ", strides, " differ in rank");
    }
    if (!names.empty() && names.size() != ndim()) {
      detail::fail(TB_ERROR_NAME, names.size(), " names (", names, ") cannot name ", ndim(),
                   " axes");
    }
    element_count(shape);
    return reach();
  }

  /// The number of axes.
  int ndim() const { return static_cast<int>(shape.size()); }
  /// The number of elements.
  std::int64_t count() const { return detail::product(shape, 0, ndim()); }
  /// Whether the axes have names.
  bool is_named() const { return !names.empty(); }

  /// The position of a named axis. Throws if there is none.
  int axis(std::string_view name) const {
    const std::optional<int> found = names.find(name);
    if (!found) {
      detail::fail(TB_ERROR_NAME, "no axis is called ", name, ": the axes are ",
                   is_named() ? to_string(names) : "unnamed");
    }
    return *found;
  }

  /// How far the elements lie from the first. Throws if that overflows.
  Reach reach() const {
    Reach result;
    if (count() == 0) return result;
    std::int64_t width = 0;
    for (int axis = 0; axis < ndim(); ++axis) {
      std::int64_t span = 0;
      if (detail::multiply_overflows(shape[axis] - 1, strides[axis], span) || span == INT64_MIN ||
          detail::add_overflows(width, std::abs(span), width)) {
        detail::fail(TB_ERROR_OVERFLOW, "the span of shape ", shape, " with strides ", strides,
                     " overflows 64 bits");
      }
      (span < 0 ? result.low : result.high) += span;
    }
    return result;
  }

  /// The position of one element. Throws if the index has the wrong rank or is out of range.
  std::int64_t offset_of(const Index& index) const {
    if (index.size() != shape.size()) {
      detail::fail(TB_ERROR_INDEX, "index ", index, " does not have rank ", ndim());
    }
    std::int64_t result = offset;
    const bool empty = count() == 0;  // then some index is refused, and strides may be anything
    for (int axis = 0; axis < ndim(); ++axis) {
      result += detail::resolve_index(index[axis], shape[axis], axis) * (empty ? 0 : strides[axis]);
    }
    return result;
  }

  /// The one stride that visits all elements in this order, or with kAny in either, if there is
  /// one.
  std::optional<std::int64_t> element_step(Order order = Order::kC) const {
    if (order == Order::kAny && !element_step(Order::kC)) order = Order::kF;
    if (count() <= 1) return 1;
    std::int64_t step = 0;
    std::int64_t inner = 1;
    for (int i = 0; i < ndim(); ++i) {
      const int axis = nth_fastest(i, order);
      if (shape[axis] == 1) continue;
      if (inner == 1) step = strides[axis];
      std::int64_t expected = 0;
      if (detail::multiply_overflows(step, inner, expected) || strides[axis] != expected) return {};
      inner *= shape[axis];
    }
    return step;
  }

  /// Whether the elements are adjacent in this order, or with kAny in either.
  bool is_contiguous(Order order = Order::kC) const { return element_step(order) == 1; }

  /// The axes from the largest stride to the smallest, ignoring signs. Axes of extent 1 or stride 0
  /// keep their places.
  Axes memory_order() const {
    Axes order;
    for (int axis = 0; axis < ndim(); ++axis) order.push_back(axis);
    if (count() == 0) return order;
    for (int i = 1; i < ndim(); ++i) {
      if (!steps(i)) continue;
      for (int at = i, before = i - 1; before >= 0; --before) {
        if (!steps(before)) continue;
        if (std::abs(strides[order[before]]) >= std::abs(strides[order[at]])) break;
        std::swap(order[before], order[at]);
        at = before;
      }
    }
    return order;
  }

  /// Whether this is a permutation of a contiguous layout.
  bool is_dense() const {
    const Layout dense = dense_like();
    for (int axis = 0; axis < ndim(); ++axis) {
      if (shape[axis] > 1 && strides[axis] != dense.strides[axis]) return count() == 0;
    }
    return true;
  }

  /// False only if every index has an element of its own. Axes that interleave count as overlap.
  bool may_overlap_itself() const {
    if (count() == 0) return false;
    const Axes order = memory_order();
    std::int64_t inner_reach = 0;
    for (int i = ndim() - 1; i >= 0; --i) {
      if (shape[order[i]] == 1) continue;
      const std::int64_t step = std::abs(strides[order[i]]);
      if (step <= inner_reach) return true;
      inner_reach += step * (shape[order[i]] - 1);
    }
    return false;
  }

  /// A layout without gaps for the same shape and names.
  Layout dense_like(Order order = Order::kAny) const {
    Layout dense = contiguous(shape, order);
    dense.names = names;
    if (order != Order::kAny) return dense;
    const Axes axes = memory_order();
    std::int64_t step = 1;
    for (int i = ndim() - 1; i >= 0; --i) {
      dense.strides[axes[i]] = step;
      step *= std::max<std::int64_t>(shape[axes[i]], 1);
    }
    return dense;
  }

  /// Gives row-major values to the unused strides: those of axes of extent 1, and all of an empty
  /// layout.
  void canonicalize() {
    const bool empty = count() == 0;
    std::int64_t step = 1;
    for (int axis = ndim() - 1; axis >= 0; --axis) {
      if (empty || shape[axis] == 1) strides[axis] = step;
      step *= std::max<std::int64_t>(shape[axis], 1);
    }
  }

  /// Compares every field.
  bool operator==(const Layout&) const = default;

 private:
  int nth_fastest(int n, Order order) const { return order == Order::kF ? n : ndim() - 1 - n; }
  bool steps(int axis) const { return shape[axis] > 1 && strides[axis] != 0; }
};

}  // namespace tblob
