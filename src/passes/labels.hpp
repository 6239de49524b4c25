// Finds which axes of a program's values are the same axis, as the letters of an einsum say.
#pragma once

#include <optional>
#include <vector>

#include "program/shapes.hpp"

namespace tblob::core {

struct Labels {
  Shape extents;  ///< Of each label. Packed values have a half of it.
  /// For each value, the label of each of its axes; -1 for those of fewer than 2 elements.
  std::vector<Axes> of_value;
};

/// Nothing if a value would have a label twice, if there would be more than TB_MAX_NDIM, or if
/// packed values are combined or come in single pairs.
std::optional<Labels> label_axes(const Program& program, Shapes& shapes);

}  // namespace tblob::core
