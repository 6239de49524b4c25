#include "program/views.hpp"

#include "program/number.hpp"

namespace tblob::core {
namespace {

/// The index of an element with this row-major number.
Index unravel(std::int64_t number, const Shape& shape) {
  Index index(shape.size(), 0);
  for (std::size_t axis = shape.size(); axis-- > 0 && number != 0; number /= shape[axis])
    index[axis] = number % shape[axis];
  return index;
}

}  // namespace

void Box::include(const Box& other) {
  for (std::size_t axis = 0; axis < start.size(); ++axis) {
    const std::int64_t end =
        std::max(start[axis] + extents[axis], other.start[axis] + other.extents[axis]);
    start[axis] = std::min(start[axis], other.start[axis]);
    extents[axis] = end - start[axis];
  }
}

Layout Box::view_in(const Shape& shape) const {
  Layout view = Layout::contiguous(shape);
  for (std::size_t axis = 0; axis < start.size(); ++axis)
    view.offset += start[axis] * view.strides[axis];
  view.shape = extents;
  return view;
}

std::optional<Coordinates> Coordinates::of(const Layout& view, const Shape& shape) {
  Coordinates result;
  Index low = result.origin_ = unravel(view.offset, shape);
  Index high = low;
  for (int own = 0; own < view.ndim(); ++own) {
    const std::int64_t stride = view.shape[own] > 1 ? view.strides[own] : 0;
    const Index steps = unravel(std::abs(stride), shape);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const std::int64_t step = stride < 0 ? -steps[axis] : steps[axis];
      (step < 0 ? low : high)[axis] += step * (view.shape[own] - 1);
      if (low[axis] < 0 || high[axis] >= shape[axis]) return std::nullopt;
      result.steps_.push_back(step);
    }
  }
  for (std::size_t axis = 0; axis < shape.size(); ++axis) high[axis] += 1 - low[axis];
  result.bounds_ = {low, high};
  return result;
}

std::optional<int> Coordinates::only_mover(int axis) const {
  std::optional<int> found;
  for (int own = 0; own * origin_.size() < steps_.size(); ++own) {
    if (step(own, axis) != 0 && std::exchange(found, own)) return std::nullopt;
  }
  return found;
}

Box bounds_of(const Layout& view, const Shape& shape) {
  if (const std::optional<Coordinates> exact = Coordinates::of(view, shape)) return exact->bounds();
  const Reach reach = view.reach();
  const Index first = unravel(view.offset + reach.low, shape);
  const Index last = unravel(view.offset + reach.high, shape);
  Box box = Box::whole(shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    box.start[axis] = first[axis];
    if ((box.extents[axis] = last[axis] - first[axis] + 1) > 1) break;
  }
  return box;
}

Layout merge_axes(const Layout& layout) {
  Layout merged{{}, {}, layout.offset};
  for (int axis = 0; axis < layout.ndim(); ++axis) {
    if (layout.shape[axis] == 1) continue;
    if (merged.ndim() > 0 &&
        merged.strides.back() == Int128{layout.strides[axis]} * layout.shape[axis]) {
      merged.shape.back() *= layout.shape[axis];
      merged.strides.back() = layout.strides[axis];
    } else {
      merged.shape.push_back(layout.shape[axis]);
      merged.strides.push_back(layout.strides[axis]);
    }
  }
  return merged;
}

std::optional<Layout> compose(const Layout& view, const Layout& inner) {
  Layout result{view.shape, Strides(view.shape.size(), 0), 0, view.names};
  if (view.count() == 0) return result;
  const Layout merged = merge_axes(inner);
  const std::optional<Coordinates> coordinates = Coordinates::of(view, merged.shape);
  if (!coordinates) return std::nullopt;
  result.offset = merged.offset;
  for (int axis = 0; axis < merged.ndim(); ++axis) {
    result.offset += coordinates->origin()[axis] * merged.strides[axis];
    for (int own = 0; own < view.ndim(); ++own)
      result.strides[own] += coordinates->step(own, axis) * merged.strides[axis];
  }
  return result;
}

bool only_relabels(const Layout& view, const Shape& shape) {
  int unmatched = 0;
  for (int own = 0; own < view.ndim(); ++own)
    unmatched += view.shape[own] > 1 && view.strides[own] != 0 ? 1 : 0;
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
    if (shape[axis] == 1) continue;
    int own = 0;
    while (own < view.ndim() && (view.shape[own] != shape[axis] || view.strides[own] != stride))
      ++own;
    if (own == view.ndim()) return false;
    --unmatched;
  }
  return unmatched == 0;
}

std::optional<Split> find_rows(const Layout& view, const Shape& shape) {
  for (int own = 0; own < view.ndim() && view.ndim() < TB_MAX_NDIM; ++own) {
    const std::int64_t stride = std::abs(view.strides[own]);
    std::int64_t row = 1;
    for (std::size_t axis = shape.size(); stride != 0 && axis-- > 1;) {
      row *= shape[axis];
      const std::int64_t length = row / stride;
      if (row % stride == 0 && length > 1 && length < view.shape[own] &&
          view.shape[own] % length == 0)
        return Split{own, length, false};
    }
  }
  return std::nullopt;
}

Layout split_into_rows(Layout layout, const Split& split) {
  layout.shape[split.axis] /= split.length;
  layout.shape.insert(split.axis + 1, split.length);
  layout.strides.insert(split.axis, layout.strides[split.axis] * split.length);
  return layout;
}

}  // namespace tblob::core
