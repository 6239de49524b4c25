// Lists what a phase does on each slab: its goals, and before them the elementwise values that it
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

struct Task {
  const Goal* goal;     ///< Null unless it is a level.
  BufferList operands;  ///< Where the result goes, and then the level's or the program's inputs.
  Program program{};
};

/// Appends the temporaries that it wants to `goals.buffers`.
std::vector<Task> list_tasks(const Job& job, const PhasePlan& phase, Goals& goals,
                             std::int64_t scratch_bytes);

}  // namespace tblob::core
