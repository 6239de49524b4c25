// Computes the loop extents and strides of a fiber map's kernel, for one shape of slab.
#pragma once

#include "kernels/kernels.hpp"
#include "memory/arena.hpp"
#include "passes/jobs.hpp"

namespace tblob::core {

/// `operands` has the result and then the instruction's arguments, over the result's extents.
FiberMap compile_fiber_map(const Domain& operands, const Transfer& transfer, const Kernels& kernels,
                           Arena& arena);

}  // namespace tblob::core
