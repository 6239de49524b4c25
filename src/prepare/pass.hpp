// From one program and its domain to a pass: lower, plan, fill in tables, and lay out scratch.
#pragma once

#include "kernels/machine.hpp"
#include "lower/schedule.hpp"
#include "pipeline/prepared_call.hpp"

namespace tblob::core {

class PassMaker {
 public:
  /// The program's inputs are those of the domain, and nothing else is in it.
  /// With a caller's kernel, `program` makes its inputs and `after_callback` casts its result.
  PassMaker(const Program& program, const Program* after_callback, const Domain& domain,
            const Machine& machine, Arena& arena);

  /// Whether more than one thread would have enough to do.
  bool is_large() const { return amount_of_work(space_, work_) > 1; }

  /// For an output that only this reduction along its rows reads. If the pass can do the trees, it
  /// will, and make() then sets Fold::has_trees.
  void feed(Fold& fold);

  /// The pass's regions are added to `scratch`.
  Pass& make(const Target& target, ScratchLayout& scratch);

 private:
  void lower_program();
  bool plan_stages(Pass& pass, Space space, const Target& target);
  bool has_whole_groups(const Pass& pass) const;
  void add_routines(Pass& pass) const;
  void lay_out_scratch(Pass& pass, ScratchLayout& scratch) const;

  const Program& program_;
  const Program* after_callback_;
  const Domain& domain_;
  const Machine& machine_;
  Arena& arena_;
  Space space_;
  Work work_;
  Lowered lowered_;
  detail::SmallVector<InputAccess, 8> inputs_;
  Fold* fed_ = nullptr;
};

}  // namespace tblob::core
