// Puts a prepared call together from its phases, and lays out its temporaries and scratch.
#pragma once

#include <vector>

#include "prepare/loop_nest.hpp"

namespace tblob::core {

class Assembler {
 public:
  /// `call` is new. It is right for outputs at any address, and fastest for `output_addresses`.
  Assembler(PreparedCall& call, const Machine& machine, const Jobs& jobs,
            std::span<const std::uintptr_t> output_addresses, bool calls_host);

  const Machine& machine() const { return machine_; }
  Arena& arena() const { return call_.arena; }

  /// The threads to divide work for. After this, the call serves no other number.
  int team();
  /// For work that takes as long as adding so many bytes.
  Division divide(double bytes);

  /// An intermediate is a shared temporary from its first use, until it is released.
  Binding bind(const Location& location);
  void release(int holder);
  Binding add_shared(std::int64_t bytes);
  /// All of a phase's come before its steps are made.
  Binding add_local(std::int64_t bytes);
  /// Makes room for a second set of the local temporaries, and returns how far on it lies.
  std::int64_t double_locals() { return std::exchange(locals_.bytes, 2 * locals_.bytes); }

  /// For a step that writes there, and runs `repeats` times.
  Target target_for(const Binding& output, std::int64_t repeats) const;
  /// With `may_share`, the loop nest may be planned for several threads. See LoopNestMaker for the
  /// rest.
  const LoopNest& make_nest(const Program& program, const Domain& domain, Target target,
                            bool may_share, const Program* after_callback = nullptr,
                            const Reducer* fed = nullptr);
  /// For an elementwise job, a gather or an iota, over some part of its domain.
  Step make_step(const Job& job, const Domain& domain, std::span<const Binding> operands,
                 const Target& target, bool may_share);

  std::span<SlabAxis> axes_of(const Slabs& slabs) const;
  void add_phase(const Phase& phase);
  /// A phase without slabs.
  void add_phase(const Step& step);
  void finish();

 private:
  Region add_scratch(std::int64_t bytes);

  PreparedCall& call_;
  const Machine& machine_;
  const Jobs& jobs_;
  std::span<const std::uintptr_t> output_addresses_;
  bool calls_host_;
  int temporaries_ = 0;
  std::vector<std::optional<Binding>> intermediates_;
  std::vector<Region> released_;
  ScratchLayout shared_;
  ScratchLayout locals_;
  detail::SmallVector<Phase, 2> phases_;
};

}  // namespace tblob::core
