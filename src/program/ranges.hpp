// Bounds on an integer value, whatever the inputs hold. Indices that are known to be in range, as
// those in `take(table, x & 15)` are, need no check.
#pragma once

#include "program/shapes.hpp"

namespace tblob::core {

struct Range {
  Int128 low;
  Int128 high;

  bool is_within(Int128 least, Int128 most) const { return low >= least && high <= most; }
};

/// For an integer or bool value. Reads are safe only because this never errs on the narrow side.
Range range_of(const Program& program, Shapes& shapes, Value value);

}  // namespace tblob::core
