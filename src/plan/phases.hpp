// Groups a job's tasks into phases, and cuts each phase into slabs.
//
// A slab must hold whole segments of every level in its phase. So the maximum, the sum and the
// quotient of a softmax share a phase while a row fits the cache, and its input comes from main
// memory once. For longer rows they fall into three phases, each with slabs of a few segments.
#pragma once

#include <functional>
#include <vector>

#include "plan/slabs.hpp"
#include "plan/tasks.hpp"
#include "threads/shares.hpp"

namespace tblob::core {

/// The inputs of a larger slab would push those of the one before out of the cache. This is half of
/// Intel's second level. AMD's is smaller, but its third is fast enough.
inline constexpr double kMostPrefetchedSlab = kMiB;

struct PhasePlan {
  std::vector<const Task*> tasks;  ///< In the order in which they run on each slab.
  Shape slab;                      ///< Whole along the axes that are not cut.
  Axes order;                      ///< Of all axes, from the slowest to the fastest.
  Division division{};             ///< A share is a range of slabs.
  /// A single output, which plan.hpp cuts into tiles. It has no slabs.
  bool is_elementwise = false;
};

/// `team()` gives the threads that are available. It is called only if there is work for two.
std::vector<PhasePlan> plan_phases(const Tasks& tasks, const Shape& extents,
                                   const CacheSizes& caches, const std::function<int()>& team);

}  // namespace tblob::core
