// Turns jobs into phases. A job gets phases of its own, unless all that read its output compute
// their parts of that a slab at a time.
#pragma once

#include "prepare/assembler.hpp"

namespace tblob::core {

/// For a job without levels that is not fed. `trailing` is among the call's tensors.
void add_plain_phase(const Job& job, Assembler& assembler, const OperandSet& trailing = {});

/// There is at least one. Returns PreparedCall::overwritable.
std::uint64_t schedule_jobs(Jobs& jobs, const Overwriting& overwriting, Assembler& assembler);

}  // namespace tblob::core
