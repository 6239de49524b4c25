// The programs of a call's jobs, while passes/materialize.cpp writes them from their results back.
#pragma once

#include <deque>

#include "passes/job_maker.hpp"

namespace tblob::core {

/// Some view of a value, in one job. It is made when a reader asks for it, and gets its instruction
/// later.
struct Demand {
  enum class Storage : std::uint8_t {
    kAny,
    kList,       ///< A scatter loads it from somewhere, though only a slab at a time.
    kMemory,     ///< It must be loaded from somewhere, as the table of a take is.
    kOwnMemory,  ///< And that must be an intermediate.
  };

  int job;
  Layout view;
  Storage storage = Storage::kAny;
  /// It has the view's whole shape. Otherwise it may lack the axes along which that repeats.
  bool is_full = false;

  /// Its slots are other demands. A kView has its layout in `view`.
  std::optional<Instruction> instruction{};
  int holder = 0;    ///< For a kInput, whose layout is then in `view`.
  int same_as = -1;  ///< Without an instruction.
  Axes order{};      ///< For one that combines: see PlacedProgram::orders.
};

class Demands {
 public:
  Demand& operator[](int demand) { return list_[demand]; }
  int add(const Demand& demand);
  /// Another demand, repeated to the whole shape of a view. It is settled at once.
  int add_full(int job, const Layout& view, int demand);

  int add_job();
  void add_result(int job, int demand, const Placed& output);
  bool is_only_result(int demand) const;
  /// How many of the job's demands are loads, or may still become some.
  int operands(int job) const { return jobs_[job].operands; }

  /// Each demand is settled once, and before those that it then reads.
  void settle(int demand, const Instruction& instruction);
  void settle_as(int demand, int other);
  /// As a view of another demand that only relabels it.
  void relabel(int demand, const Layout& view, int other, DType dtype);
  void settle_as_load(int demand, DType dtype, const Placed& from);

  /// In the order in which they must run. Jobs without results are left out.
  std::vector<PlacedProgram> finish() const;

 private:
  struct JobParts {
    std::vector<int> settled;
    std::vector<int> results;
    std::vector<Placed> outputs;
    int operands = 0;
  };

  PlacedProgram write_out(const JobParts& job, std::vector<Value>& values) const;

  std::deque<Demand> list_;
  std::vector<JobParts> jobs_;
};

}  // namespace tblob::core
