#include "plan/space.hpp"

#include <algorithm>

namespace tblob::core {

Space Space::of(const Domain& domain) {
  Space space;
  space.operands = domain.operands();
  space.outputs = domain.outputs;
  for (const DType dtype : domain.dtypes) space.itemsizes.push_back(itemsize(dtype));
  space.origins.resize(space.operands);

  const Axes order = domain.memory_order();
  for (int i = domain.rank() - 1; i >= 0; --i) {
    const int axis = order[i];
    const std::int64_t extent = domain.extents[axis];
    if (extent == 1) continue;
    const int inner = space.rank() - 1;
    bool merges = inner >= 0;
    for (int operand = 0; operand < space.operands; ++operand) {
      std::int64_t stride = domain.stride(axis, operand);
      if (domain.stride(axis, 0) < 0) {
        space.origins[operand] += (extent - 1) * stride;
        stride = -stride;
      }
      merges = merges && stride == space.stride(inner, operand) * space.extents[inner];
      space.strides.push_back(stride);
    }
    if (merges) {
      space.extents[inner] *= extent;
      space.strides.resize(space.strides.size() - space.operands);
    } else {
      space.extents.push_back(extent);
    }
  }
  if (space.extents.empty()) {
    space.extents.push_back(1);
    space.strides = std::span<const std::int64_t>(space.itemsizes).first(space.outputs);
    space.strides.resize(space.operands);
  }
  return space;
}

void Space::split_first_axis(std::int64_t extent) {
  if (extent == extents[0]) return;
  extents.insert(1, std::exchange(extents[0], extent) / extent);
  for (int operand = 0; operand < operands; ++operand)
    strides.insert(operands + operand, stride(0, operand) * extent);
}

Axes Space::fastest_axes(int operand) const {
  Axes axes;
  for (int axis = 0; axis < rank(); ++axis) {
    if (stride(axis, operand) != 0)
      insert_sorted(axes, axis, [&](int own) { return std::abs(stride(own, operand)); });
  }
  return axes;
}

std::int64_t Space::footprint(int operand) const {
  if (trailing[operand]) return 0;
  std::int64_t elements = 1;
  std::int64_t span = itemsizes[operand];
  for (int axis = 0; axis < rank(); ++axis) {
    if (stride(axis, operand) != 0) elements *= extents[axis];
    span += (extents[axis] - 1) * std::abs(stride(axis, operand));
  }
  const std::int64_t each = std::max(itemsizes[operand], kCacheLine);
  return elements <= span / kCacheLine ? elements * each : span;
}

}  // namespace tblob::core
