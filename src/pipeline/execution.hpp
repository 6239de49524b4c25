#pragma once

#include <atomic>
#include <span>

#include "pipeline/worker.hpp"

namespace tblob::core {

/// A plan bound to memory, with all its tables and scratch. Making one may run out of memory, but
/// writes to no tensor; running it cannot fail.
class Execution {
 public:
  /// `data` has each operand's first element. The program and the plan must outlive this.
  Execution(const Program& program, const Plan& plan, const Kernels& kernels,
            std::span<std::byte* const> data);

  /// Once. `team` is the number of threads that were available to the planner.
  void run(int team) noexcept;

 private:
  void work(int number);

  Arena arena_;
  Schedule schedule_;
  Job job_;
  std::span<Worker*> workers_;
  std::int64_t tiles_;
  std::int64_t shares_;
  std::atomic<std::int64_t> next_share_;
};

}  // namespace tblob::core
