// Lists what a phase does on each slab: its tasks, and before them the elementwise values that it
// keeps in temporaries. For a softmax over rows:
//
//   m = max x          a level
//   e = exp(x - m)     kept, since the next level needs it in memory
//   s = sum e          a level
//   y = e / s          an output, which reads e and does not compute it again
#pragma once

#include <vector>

#include "plan/phases.hpp"

namespace tblob::core {

/// Gives each elementwise task its program, and appends the temporaries that it wants to
/// `tasks.buffers`.
std::vector<Task> list_tasks(const Job& job, const PhasePlan& phase, Tasks& tasks,
                             std::int64_t scratch_bytes);

}  // namespace tblob::core
