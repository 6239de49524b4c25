/// @file
/// Layouts that hold the same elements under another shape. Names are dropped.
#pragma once

#include <cstdint>
#include <optional>

#include "tblob/layout.hpp"

namespace tblob {
namespace detail {

/// Replaces a -1 in `shape` so that it holds `count` elements.
inline void resolve_shape(Shape& shape, std::int64_t count) {
  std::int64_t* unknown = std::find(shape.begin(), shape.end(), -1);
  if (unknown == shape.end()) {
    const std::int64_t wanted = element_count(shape);
    if (wanted != count) {
      fail(TB_ERROR_SHAPE, count, " elements cannot become the ", wanted, " of shape ", shape);
    }
    return;
  }
  if (std::find(unknown + 1, shape.end(), -1) != shape.end()) {
    fail(TB_ERROR_SHAPE, "shape ", shape, " has more than one -1");
  }
  *unknown = 1;
  const std::int64_t known = element_count(shape);
  *unknown = -1;
  if (known == 0) fail(TB_ERROR_SHAPE, "the -1 in shape ", shape, " could be any extent");
  if (count % known != 0) fail(TB_ERROR_SHAPE, count, " elements cannot become shape ", shape);
  *unknown = count / known;
}

/// The order in which a reshape counts elements; kAny is NumPy's "A".
inline Order counting_order(const Layout& layout, Order order) {
  if (order != Order::kAny) return order;
  return !layout.is_contiguous() && layout.is_contiguous(Order::kF) ? Order::kF : Order::kC;
}

/// Finds the strides of `to`, whose shape is set. Returns the axis of `from` that cannot merge with
/// the faster ones, or -1 on success.
inline int find_strides(const Layout& from, Layout& to, Order order) {
  to.strides.resize(to.shape.size());
  if (from.count() == 0) {
    to.canonicalize();
    return -1;
  }
  order = counting_order(from, order);
  const int direction = order == Order::kF ? 1 : -1;
  int source = order == Order::kF ? 0 : from.ndim() - 1;
  // The evenly spaced elements of `from` that no axis of `to` has used yet.
  std::int64_t left = 1;
  std::int64_t step = 1;
  for (int i = 0; i < to.ndim(); ++i) {
    const int axis = order == Order::kF ? i : to.ndim() - 1 - i;
    const std::int64_t extent = to.shape[axis];
    for (; left != extent && (left < extent || left % extent != 0); source += direction) {
      if (from.shape[source] == 1) continue;
      if (left == 1) step = from.strides[source];
      std::int64_t expected = 0;
      if (detail::multiply_overflows(step, left, expected) || from.strides[source] != expected) {
        return source;
      }
      left *= from.shape[source];
    }
    to.strides[axis] = step;
    left = left == extent ? 1 : left / extent;
    if (detail::multiply_overflows(step, extent, step)) step = 1;  // only when none is left
  }
  return -1;
}

inline std::pair<int, int> resolve_range(int first, int last, int ndim) {
  const int rank = std::max(ndim, 1);  // a scalar counts as one element on axis 0
  const int begin = resolve_axis(first, rank);
  const int end = resolve_axis(last, rank) + 1;
  if (begin >= end) fail(TB_ERROR_INDEX, "axis ", first, " comes after axis ", last);
  return {begin, std::min(end, ndim)};
}

/// The same bytes as elements of another size: the last axis, which must be contiguous, changes its
/// extent. Names stay.
inline Layout resize_elements(Layout layout, std::int64_t from_bytes, std::int64_t to_bytes) {
  if (from_bytes == to_bytes) return layout;
  if (layout.ndim() == 0) {
    fail(TB_ERROR_SHAPE, "a tensor of rank 0 cannot change its element size");
  }
  layout.canonicalize();
  if (layout.strides.back() != 1) {
    fail(TB_ERROR_NEEDS_COPY, "the element size changes only where the last axis has ",
         "stride 1, not ", layout.strides.back());
  }
  const auto rescale = [&](std::int64_t& count, const char* what) {
    const std::int64_t bytes = checked_multiply(count, from_bytes, what);
    if (bytes % to_bytes != 0) {
      fail(TB_ERROR_SHAPE, what, " of ", bytes, " bytes is not a whole number of ", to_bytes,
           "-byte elements");
    }
    count = bytes / to_bytes;
  };
  rescale(layout.shape.back(), "the last axis");
  rescale(layout.offset, "the offset");
  for (int axis = 0; axis + 1 < layout.ndim(); ++axis) {
    if (layout.shape[axis] > 1 && layout.shape.back() > 0)
      rescale(layout.strides[axis], "a stride");
  }
  layout.validate();
  return layout;
}

}  // namespace detail

/// As reshape(), but gives nothing where the strides allow no view.
inline std::optional<Layout> try_reshape(const Layout& layout, const Shape& shape,
                                         Order order = Order::kC) {
  Layout result{shape, {}, layout.offset};
  detail::resolve_shape(result.shape, layout.count());
  if (detail::find_strides(layout, result, order) >= 0) return std::nullopt;
  return result;
}

/// The same elements, counted in `order` as by tb_reshape_with(), under a shape in which one extent
/// may be -1. Throws #TB_ERROR_NEEDS_COPY where the strides allow no view.
inline Layout reshape(const Layout& layout, const Shape& shape, Order order = Order::kC) {
  Layout result{shape, {}, layout.offset};
  detail::resolve_shape(result.shape, layout.count());
  if (const int axis = detail::find_strides(layout, result, order); axis >= 0) {
    detail::fail(TB_ERROR_NEEDS_COPY, "shape ", layout.shape, " with strides ", layout.strides,
                 " cannot become ", result.shape, " without a copy: axis ", axis,
                 " does not merge with the faster axes");
  }
  return result;
}

/// Merges axes `first` to `last`, both included, into one.
inline Layout flatten(const Layout& layout, int first = 0, int last = -1) {
  const auto [begin, end] = detail::resolve_range(first, last, layout.ndim());
  const std::span<const std::int64_t> extents = layout.shape;
  Shape shape = extents.first(detail::to_size(begin));
  shape.push_back(detail::product(layout.shape, begin, end));
  shape.append(extents.subspan(detail::to_size(end)));
  return reshape(layout, shape);
}

/// A layout of rank `ndim`, made by merging the leading axes, or by adding leading axes of
/// extent 1.
inline Layout flatten_to(const Layout& layout, int ndim) {
  if (ndim < 1 || ndim > TB_MAX_NDIM) {
    detail::fail(TB_ERROR_SHAPE, "cannot flatten to rank ", ndim, ", which is not 1 to 64");
  }
  if (ndim <= layout.ndim()) return flatten(layout, 0, layout.ndim() - ndim);
  Shape shape(detail::to_size(ndim - layout.ndim()), 1);
  shape.append(layout.shape);
  return reshape(layout, shape);
}

/// Three axes: all before `first`, `first` to `last`, and all after `last`.
inline Layout flatten_around(const Layout& layout, int first, int last) {
  const auto [begin, end] = detail::resolve_range(first, last, layout.ndim());
  return reshape(
      layout, {detail::product(layout.shape, 0, begin), detail::product(layout.shape, begin, end),
               detail::product(layout.shape, end, layout.ndim())});
}

}  // namespace tblob
