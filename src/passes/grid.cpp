#include "passes/grid.hpp"

namespace tblob::core {

Shape Grid::extents(const Shape& box) const {
  Shape result(box.size(), 1);
  for (const int axis : order) result[axis] = extent(axis, box);
  return result;
}

AxisSet Grid::axes() const {
  AxisSet set = 0;
  for (const int axis : order) set |= AxisSet{1} << axis;
  return set;
}

Strides Grid::dense_strides(const Shape& box, std::int64_t itemsize) const {
  Strides strides(box.size(), 0);
  for (std::size_t i = order.size(); i-- > 0; itemsize *= extent(order[i], box))
    strides[order[i]] = itemsize;
  return strides;
}

}  // namespace tblob::core
