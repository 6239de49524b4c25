// Decides which values go through memory, and so cuts a program into jobs.
//
// It goes backward from the outputs, and asks each value for the views of it that its readers need.
// A view of an elementwise value becomes views of its arguments, until it reaches the inputs and
// costs nothing. Where that would compute too much twice, or cannot be done, the box that the
// readers need is stored by a job of its own:
//
//   d = tanh(x[1:] - x[:-1])          job 0, over 999:   t = tanh(x[1:] - x[:-1])
//   y = d[1:] - d[:-1]          ->    job 1, over 998:   y = t[1:] - t[:-1]
//
// A join is written piece by piece, each by a job. plan/feed.hpp later keeps such intermediates
// to the size of a slab.
#pragma once

#include "passes/job_maker.hpp"
#include "program/shapes.hpp"

namespace tblob::core {

/// A call's tensors, as far as they decide its jobs.
struct CallLayouts {
  std::span<const Layout> outputs;  ///< With their axes in the order of the results.
  Layouts inputs;
  /// If the first input is a part of the only output: how many elements into it that starts.
  std::optional<std::int64_t> first_input_at{};
  /// Other inputs may share memory with the outputs, which are then written last.
  bool overlaps = false;
};

/// A call that touches more than `cached_bytes` waits for main memory. Outputs with no elements
/// appear in no job.
Jobs materialize(const Program& program, const CallLayouts& call, std::int64_t cached_bytes);

}  // namespace tblob::core
