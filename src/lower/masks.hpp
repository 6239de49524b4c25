// Replaces bool with masks: integers of all ones or all zeros, as wide as the values that they come
// from or choose between. A comparison then feeds `where` or another condition with no packing.
//
//   c = less bool a b           c = less int32 a b
//   y = where float32 c a b  -> y = where float32 c a b
//   z = cast float32 c          z = bitwise_and c 1.0
#pragma once

#include "program/program.hpp"

namespace tblob::core {

/// Afterwards no value is bool. A result that was is a byte of 0 or 1.
Program use_masks(const Program& program);

}  // namespace tblob::core
