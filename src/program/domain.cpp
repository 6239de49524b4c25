#include "program/domain.hpp"

namespace tblob::core {

std::int64_t Domain::count(AxisSet axes) const {
  std::int64_t product = 1;
  for (int axis = 0; axis < rank(); ++axis)
    product *= detail::has_axis(axes, axis) ? extents[axis] : 1;
  return product;
}

AxisSet Domain::axes_of(int operand) const {
  AxisSet axes = 0;
  for (int axis = 0; axis < rank(); ++axis) {
    if (extents[axis] > 1 && stride(axis, operand) != 0) axes |= AxisSet{1} << axis;
  }
  return axes;
}

Axes Domain::memory_order() const { return Layout{extents, strides_of(0)}.memory_order(); }

void Domain::add(const Layout& layout, DType dtype) {
  for (int own = layout.ndim() - rank(); own < layout.ndim(); ++own)
    strides.push_back(own < 0 || layout.shape[own] == 1 ? 0
                                                        : layout.strides[own] * itemsize(dtype));
  dtypes.push_back(dtype);
}

void Domain::add(std::span<const std::int64_t> byte_strides, DType dtype) {
  strides.append(byte_strides);
  dtypes.push_back(dtype);
}

}  // namespace tblob::core
