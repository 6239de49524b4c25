// Replaces what depends on constants alone with its value, so that no call computes it again and
// later passes can see it.
//
//   a = constant float64 0.5        b = constant float32 0.5
//   b = cast float32 a         ->   c = multiply x b
//   c = multiply x b
#pragma once

#include "program/program.hpp"

namespace tblob::core {

/// The instructions that are no longer needed stay, for merge_common() to drop.
void fold_constants(Program& program, Evaluate evaluate);

}  // namespace tblob::core
