// From a typed program whose values have shapes of their own to a prepared call: jobs, levels,
// phases, tasks and steps.
#pragma once

#include "kernels/machine.hpp"
#include "pipeline/prepared_call.hpp"
#include "program/shapes.hpp"

namespace tblob::core {

/// `outputs` are the layouts of the call's, with their axes in the order of the results. `call` is
/// new.
void prepare_jobs(const Program& program, std::span<const Layout> outputs, Layouts inputs,
                  std::span<const std::uintptr_t> output_addresses, const Machine& machine,
                  PreparedCall& call);

}  // namespace tblob::core
