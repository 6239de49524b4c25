// Picks the operation that has a stage, or a cheaper stage, for what an instruction means.
//
//   greater a b                        ->   less b a
//   clip x 0 255                       ->   at_most (relu x) 255
//   cast float32 (cast bfloat16 x)     ->   round_trip x
#pragma once

#include "program/program.hpp"

namespace tblob::core {

/// Without `optimize`, it changes only what has no stage.
Program select_operations(const Program& program, bool optimize);

}  // namespace tblob::core
