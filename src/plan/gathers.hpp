// Works out the loops of a gather or a scatter over a box. The domain's operands are the list, the
// positions and the table.
#pragma once

#include "kernels/machine.hpp"
#include "memory/arena.hpp"
#include "passes/jobs.hpp"
#include "plan/plan.hpp"

namespace tblob::core {

/// The loops follow `order`, which starts with the slowest axis, except where a change cannot
/// decide which of two writes to the table comes last.
Gather gather_loops(const Domain& operands, const Axes& order, std::int64_t entries,
                    std::int64_t stride, Arena& arena);

/// For a kTake or a kSearch. It also chooses how to prefetch, look up and store.
Gather compile_gather(Opcode opcode, const Domain& operands, const Transfer& transfer,
                      const Target& target, const Machine& machine, Arena& arena);

}  // namespace tblob::core
