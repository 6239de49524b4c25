// Takes that need no gather of their own, and so no temporary.
#pragma once

#include "kernels/machine.hpp"
#include "plan/levels.hpp"

namespace tblob::core {

/// Turns takes from small tables into loads of a routine, whose time overlaps with its stores:
///
///   t = take positions, table          p = minimum positions, entries - 1
///   y = multiply t, w            ->    t = look up p, table
///                                      y = multiply t, w
///
/// A take stays if it needs prefetches, if permutes do it faster, or if it is only stored.
void use_lookups(Job& job, const Machine& machine);

/// Lets a reduction across taken rows, such as a bag of embeddings, read them in the table:
///
///   t = take positions, table    ->    y = reduce positions, table
///   y = reduce t
void reduce_through_positions(Job& job, std::vector<Level>& levels);

}  // namespace tblob::core
