#pragma once

#include <span>

#include "pipeline/worker.hpp"
#include "tensor/tensor.hpp"

namespace tblob::core {

/// A prepared call bound to memory. Making one may run out of memory, but writes to no tensor;
/// once it has written to one, it cannot fail.
class Execution {
 public:
  /// The operands have the layouts for which the call was prepared, and overlap only exactly, or as
  /// it was prepared for. The outputs are given by their first elements. The call and the scratch,
  /// which has room for it, must outlive this.
  Execution(const PreparedCall& call, Scratch& scratch, std::span<std::byte* const> outputs,
            Tensors inputs, Callback callback = {});

  /// False if it has stopped, with nothing written: see PreparedCall::stops_at_bad_bins.
  bool run() noexcept;

 private:
  using Pointers = std::array<std::byte*, kMaxOperands>;

  /// Which of a slab's steps to run.
  enum class Steps : std::uint8_t { kTemporaries, kMain, kAll };

  struct Slab {
    const SlabKind* kind;
    std::array<std::int64_t, TB_MAX_NDIM> index;  ///< Along each of the phase's axes.
    std::byte* local;                             ///< Where the regions of its temporaries start.
  };

  void work(Claims& claims);
  template <class Work>
  void at_workplace(int seat, const Work& work);
  void run_tiles(const Workplace& place, Claims& claims);
  void run_slabs(const Workplace& place, Claims& claims);
  void run_round(const Workplace& place, int share);
  void run_mirrored_slabs(const Workplace& place, Claims& claims);
  void run_slab(const Workplace& place, std::int64_t number, Steps steps, std::int64_t offset = 0);
  void run_step(const Workplace& place, const Step& step, const Slab& slab,
                const Prefetcher& ahead = {});
  void find_slab(std::int64_t number, Slab& slab) const;
  void find_operands(std::span<const Binding> operands, const Slab& slab, Pointers& data) const;

  const PreparedCall& call_;
  Callback callback_;
  const Phase* phase_ = nullptr;
  std::int64_t round_ = 0;
  Pointers tensors_;
  Scratch& scratch_;
  Storage large_shared_;
  std::byte* shared_ = nullptr;
  std::atomic<bool> has_bad_bin_{false};
};

/// Runs a call as an Execution does.
bool execute(const PreparedCall& call, Tensors outputs, Tensors inputs, Callback callback);

}  // namespace tblob::core
