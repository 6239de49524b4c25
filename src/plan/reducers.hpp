// Computes the loop extents and strides of a level's kernel, for one shape of slab.
#pragma once

#include "kernels/kernels.hpp"
#include "memory/arena.hpp"
#include "plan/levels.hpp"

namespace tblob::core {

/// `operands` has the result and then the instruction's arguments, over the source's extents.
Reducer compile_reducer(Opcode opcode, const Level& level, const Domain& operands,
                        const Kernels& kernels, Arena& arena);

}  // namespace tblob::core
