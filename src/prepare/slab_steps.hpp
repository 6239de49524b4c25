// The steps that run on one kind of slab, and what they prefetch for the next.
#pragma once

#include "plan/lines.hpp"
#include "prepare/assembler.hpp"

namespace tblob::core {

class SlabSteps {
 public:
  SlabSteps(const Machine& machine, Arena& arena)
      : machine_(machine), arena_(arena), lister_(arena) {}

  /// `elements` are those of the box that it runs over.
  void add(const Step& step, std::int64_t elements);
  /// The strides are in bytes.
  void prefetch(const Binding& operand, DType dtype, const Shape& extents, const Strides& strides);
  /// Divides the prefetches among the steps, by the time that each takes. With `is_steady`, whole
  /// runs are left to the hardware.
  SlabKind finish(bool is_steady = false);

 private:
  const Machine& machine_;
  Arena& arena_;
  LineLister lister_;
  detail::SmallVector<Step, 8> steps_;
  detail::SmallVector<double, 8> times_;
  detail::SmallVector<Binding, 8> prefetched_;
};

/// The jobs that run on each slab before the one that they feed: see plan/feed.hpp.
class Feeders {
 public:
  /// Takes the local temporaries. `is_saving` says that the values are inputs which the fed job
  /// will overwrite.
  Feeders(const Feed& feed, const Slabs& slabs, Assembler& assembler, bool is_saving = false);

  /// The calls below are for this kind of slab.
  void select(int kind);
  void add_steps(SlabSteps& steps);

  // For an operand of the job that is fed.
  bool feeds(int operand) const { return feed_.members()[0].use_of(operand) != nullptr; }
  Binding bind(int operand) const { return bind(feed_.members()[0], operand); }
  Strides strides(int operand) const { return strides(feed_.members()[0], operand); }
  /// That job as one step, if it is elementwise.
  Step make_step(const Target& target) const { return make_step(feed_.members()[0], target); }

 private:
  struct Local {
    Binding home;
    Strides strides;  ///< In bytes.
  };

  Step make_step(const Feed::Member& member, const Target& target) const;
  Binding bind(const Feed::Member& member, int operand) const;
  Strides strides(const Feed::Member& member, int operand) const;
  /// From the start of its holder, or of its local temporary.
  std::int64_t offset(const Feed::Parts& parts, const Feed::Member& member, int operand) const;
  bool prefetch_inputs(SlabSteps& steps) const;

  const Feed& feed_;
  const Slabs& slabs_;
  Assembler& assembler_;
  bool is_saving_;
  std::vector<Local> locals_;  ///< For each fed value.
  Index first_;                ///< The numbers of the kind's first slab.
  Feed::Parts parts_;          ///< Of that slab.
  /// For each cut, those of the next slab along it; none if that is of another kind.
  std::vector<Feed::Parts> next_;
};

}  // namespace tblob::core
