// Makes one job of a program, if the axes of its values fit one domain.
#pragma once

#include <optional>

#include "passes/jobs.hpp"

namespace tblob::core {

/// Elements that a job reads or writes.
struct Placed {
  Layout layout;  ///< Counted from the holder's first element, and without names.
  int holder;

  Location location(DType dtype) const { return {holder, layout.offset * itemsize(dtype)}; }
  bool operator==(const Placed&) const = default;
};

/// A part of a call's program, whose views only relabel, and the memory around it.
struct PlacedProgram {
  Program program;
  std::vector<Placed> outputs;
  std::vector<Placed> inputs;  ///< The table of each take is an input of its own.
  /// By the row of each instruction that combines: its Combination::order, in its own axes.
  std::vector<Axes> orders;
};

/// Nothing if one axis would need two places, as in `x - sum(x, axis=1)` on a square. A kPut has
/// only its positions and its values as arguments here: its table is the output.
std::optional<Job> make_job(PlacedProgram placed);

}  // namespace tblob::core
