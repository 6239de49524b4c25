// How the inputs behind a value lie in memory, which decides the order in which a reduction
// combines its elements. That follows from the value's own formula alone. So the bits of a result
// depend neither on the rest of the program, nor on which values were stored on the way.
#pragma once

#include <vector>

#include "program/domain.hpp"
#include "program/shapes.hpp"

namespace tblob::core {

/// Its axes are the value's own.
struct Arrangement {
  AxisSet changing = 0;  ///< Along the others, all elements are the same.
  AxisSet sliding = 0;   ///< Those that run through overlapping windows of some value.
  /// For each axis, the axes whose stride is no larger in some input that has both.
  detail::SmallVector<AxisSet, detail::kInlineRank> outside;

  /// Of a value that is the same everywhere.
  explicit Arrangement(int rank) : outside(rank, 0) {}
  static Arrangement of(const Layout& input);

  /// The changing axes and those of `also`, from the slowest to the fastest. Where the inputs
  /// disagree or do not say, they keep their logical order.
  Axes order(AxisSet also = 0) const;
  /// A layout without gaps in that order.
  Layout dense(const Shape& shape) const;
};

/// For each value.
std::vector<Arrangement> find_arrangements(const Program& program, Shapes& shapes);

}  // namespace tblob::core
