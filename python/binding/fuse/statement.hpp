// Runs recorded values as one expression of the library, which then decides what to fuse, store or
// recompute. Each thread keeps the parsed expressions by the structure of their nodes.
#pragma once

#include "fuse/values.hpp"

namespace tblob::python::fuse {

inline constexpr int kMostOutputs = 16;

struct Output {
  Node* value;
  std::byte* base;
  const View* view;
};

/// Whether the nodes, a whole walk, are within the limits.
bool fits_a_statement(std::span<Node* const> nodes);

/// Computes the outputs, of which `nodes` is the walk. Returns the text that ran, which lasts until
/// the thread's next statement. Null, with nothing done, if it would have too many inputs.
const std::string* run_statement(std::span<Node* const> nodes, std::span<const Output> outputs);

}  // namespace tblob::python::fuse
