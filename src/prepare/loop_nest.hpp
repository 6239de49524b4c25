// From one program and its domain to a loop nest: lower, plan, fill in tables, and lay out scratch.
#pragma once

#include "kernels/machine.hpp"
#include "lower/schedule.hpp"
#include "pipeline/prepared_call.hpp"

namespace tblob::core {

class LoopNestMaker {
 public:
  /// The program's inputs are those of the domain, and nothing else is in it.
  /// With a caller's kernel, `program` makes its inputs and `after_callback` casts its result.
  LoopNestMaker(const Program& program, const Program* after_callback, const Domain& domain,
                const Machine& machine, Arena& arena);

  /// Whether more than one thread would have enough to do.
  bool is_large() const { return amount_of_work(space_, work_) > 1; }

  /// For an output that only this reduction along its rows reads. If the loop nest can do the
  /// trees, it will: see LoopNest::stores_trees.
  void feed(const Reducer& reducer);

  /// The loop nest's regions are added to `scratch`.
  LoopNest& make(const Target& target, ScratchLayout& scratch);

 private:
  void lower_program();
  bool plan_stages(LoopNest& nest, Space space, const Target& target);
  bool has_whole_groups(const LoopNest& nest) const;
  void add_routines(LoopNest& nest) const;
  void lay_out_scratch(LoopNest& nest, ScratchLayout& scratch) const;

  const Program& program_;
  const Program* after_callback_;
  const Domain& domain_;
  const Machine& machine_;
  Arena& arena_;
  Space space_;
  Work work_;
  Lowered lowered_;
  detail::SmallVector<InputAccess, 8> inputs_;
  const Reducer* fed_ = nullptr;
};

}  // namespace tblob::core
