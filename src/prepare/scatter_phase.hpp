// A put as a phase. Each element of its table is written by one share alone, and in the order of
// the list, so that the result is the same on any number of threads.
#pragma once

#include "plan/slabs.hpp"
#include "prepare/assembler.hpp"

namespace tblob::core {

class ScatterPhase {
 public:
  ScatterPhase(const Job& job, Assembler& assembler);

  /// The operands that are worth making a slab at a time.
  detail::SmallVector<int, 8> lists() const;
  /// Slabs in the order in which they must run. With a feed, they fit the cache.
  Slabs slabs(const Feed* feed) const;
  /// `feed` may have no values.
  void add(const Feed& feed) const;

 private:
  Gather loops_of(const Domain& operands) const;
  Step make_step(const Gather& loops, std::span<const Binding> operands) const;
  void add_by_entries(const Gather& loops) const;

  const Job& job_;
  Assembler& assembler_;
  Division wanted_;
  int shared_axis_ = -1;     ///< One along which the table changes, so that threads can divide it.
  std::int64_t pieces_ = 1;  ///< Into which it is worth cutting that.
  std::int64_t unit_;        ///< See Gather::unit.
};

}  // namespace tblob::core
