// Decides whether a stage can load an input that would otherwise be moved, and compiles its
// tables.
#pragma once

#include "kernels/kernels.hpp"
#include "memory/arena.hpp"
#include "plan/plan.hpp"

namespace tblob::core {

/// Whether a copy should become a routine that loads it and stores it.
bool should_copy_by_stages(const Plan& copy, ShuffleTraits traits);

/// Null where staging is the better way. `block` is that of the routine, in elements. With
/// `wants_floats`, the input is an unsigned integer that is read only by a cast to float32, which
/// the load may take over.
const ShuffledLoad* compile_shuffled_load(const Plan& plan, int operand, std::int64_t block,
                                          bool wants_floats, const Kernels& kernels, Arena& arena);

}  // namespace tblob::core
