// Finishes a list of stages: joins neighbours that can share one, bounds the depth of calls, and
// ends the list.
//
//   multiply x          multiply x, then add c
//   add c               multiply z d, then add the registers
//   spill        ->     store y
//   load z              end
//   multiply d
//   add the spill
//   store y
#pragma once

#include "kernels/machine.hpp"
#include "memory/arena.hpp"

namespace tblob::core {

/// An empty list stays empty.
std::span<const Stage> link(std::span<const Stage> stages, const Machine& machine, Arena& arena);

}  // namespace tblob::core
