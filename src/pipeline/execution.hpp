#pragma once

#include <atomic>
#include <span>

#include "pipeline/worker.hpp"
#include "tensor/tensor.hpp"

namespace tblob::core {

/// A prepared call bound to memory. Making one may run out of memory, but writes to no tensor;
/// running it cannot fail.
class Execution {
 public:
  /// The tensors have the layouts for which the call was prepared, and overlap only exactly, or as
  /// it was prepared for. The call must outlive this.
  Execution(const PreparedCall& call, Tensors outputs, Tensors inputs, Callback callback = {});

  void run() noexcept;

 private:
  using Pointers = std::array<std::byte*, kMaxOperands>;

  /// Which of a slab's passes to run.
  enum class Steps : std::uint8_t { kTemporaries, kMain, kAll };

  void run_on_all_threads();
  void work(int thread);
  void run_tiles(const Workplace& place, int thread);
  void run_slabs(const Workplace& place, int thread);
  void run_round(const Workplace& place, int thread);
  void run_mirrored_slabs(const Workplace& place);
  void run_slab(const Workplace& place, std::int64_t slab, Steps steps, std::int64_t offset = 0);
  void find_temporaries(Pointers& data, std::byte* scratch) const;

  const PreparedCall& call_;
  Callback callback_;
  const Phase* phase_ = nullptr;
  std::atomic<std::int64_t> next_share_{0};
  std::int64_t round_ = 0;
  std::size_t tensors_ = 0;
  Pointers data_;
  Scratch scratch_;
};

/// Runs a call as an Execution does.
void execute(const PreparedCall& call, Tensors outputs, Tensors inputs, Callback callback);

}  // namespace tblob::core
