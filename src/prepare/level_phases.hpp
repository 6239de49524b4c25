// The phases of a job that reduces, scans, takes or regroups.
#pragma once

#include "plan/kept_values.hpp"
#include "prepare/assembler.hpp"

namespace tblob::core {

class LevelPhases {
 public:
  /// Breaks the job's program into levels, and groups those into phases.
  LevelPhases(Job& job, Assembler& assembler);

  const std::vector<PhasePlan>& phases() const { return phases_; }
  /// The operands of the job that a phase reads.
  BufferList inputs_of(const PhasePlan& phase) const;
  /// The bytes of the phase's own temporaries, for one slab.
  std::int64_t local_bytes(const PhasePlan& phase) const;
  /// Whether an elementwise step writes the only output, after all else has been read.
  bool ends_elementwise() const;

  /// The phases are added in order. `feed` may be null.
  void add_phase(const PhasePlan& phase, const Feed* feed);

 private:
  Job& job_;
  Assembler& assembler_;
  std::vector<Level> levels_;
  Tasks tasks_;
  std::vector<PhasePlan> phases_;
  std::vector<Binding> homes_;  ///< For each buffer that is no operand.
  std::vector<bool> is_kept_;   ///< For each buffer: a later phase reads it.
};

}  // namespace tblob::core
