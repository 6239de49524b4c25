// Puts a prepared call together from its phases, and lays out its temporaries and scratch.
#pragma once

#include <vector>

#include "call/pass.hpp"

namespace tblob::core {

/// How a phase cuts a domain.
struct Slabs {
  /// For the axes of `order`, which lists them from the slowest on, along which `slab` is shorter.
  Slabs(const Shape& extents, const Shape& slab, const Axes& order);

  Axes axes;  ///< The fastest is first.
  detail::SmallVector<SlabAxis, 4> cuts;
  std::vector<Shape> boxes;  ///< See Phase::shapes.
  std::int64_t count = 1;
};

class Assembler {
 public:
  /// `call` is new.
  Assembler(PreparedCall& call, const Machine& machine, bool calls_host = false);

  /// The threads to divide work for. After this, the call serves no other number.
  int team();
  Binding add_shared(std::int64_t bytes);
  /// All of a phase's come before its passes are made.
  Binding add_local(std::int64_t bytes);
  /// Makes room for a second set of the local temporaries, and returns how far on it lies.
  std::int64_t double_locals() { return std::exchange(locals_.bytes, 2 * locals_.bytes); }

  /// With `may_share`, the pass may be planned for several threads. See PassMaker for the rest.
  const Pass& make_pass(const Program& program, const Domain& domain, Target target, bool may_share,
                        const Program* after_callback = nullptr, Fold* fed = nullptr);
  void add_phase(const Phase& phase);
  /// A phase without slabs.
  void add_phase(const Step& step);
  void finish();

 private:
  Region add_scratch(std::int64_t bytes);

  PreparedCall& call_;
  const Machine& machine_;
  bool calls_host_;
  int temporaries_ = 0;
  ScratchLayout shared_;
  ScratchLayout locals_;
  detail::SmallVector<Phase, 2> phases_;
};

/// Runs the passes that need nothing but the program.
void optimize(Program& program, const Machine& machine);

}  // namespace tblob::core
