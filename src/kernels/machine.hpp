#pragma once

#include <atomic>
#include <span>

#include "kernels/kernels.hpp"
#include "platform/platform.hpp"

namespace tblob::core {

/// What programs are built and planned for.
struct Machine {
  const Kernels* kernels;
  CacheSizes caches;
  /// Tests turn this off, and compare the bits: no pass then runs that is there only for speed.
  bool optimize = true;

  bool operator==(const Machine&) const = default;
};

/// The tables that this CPU can run, from the baseline up.
std::span<const Kernels* const> supported_kernels();

namespace detection {
extern constinit std::atomic<bool> is_done;
extern constinit Machine result;
void run();
}  // namespace detection

/// This CPU, with its best instruction set or the lower one that TBLOB_ISA names. Only tests assign
/// to it, to reach every instruction set, and the paths of large tensors with small ones.
inline Machine& machine() {
  if (!detection::is_done.load(std::memory_order_acquire)) detection::run();
  return detection::result;
}

}  // namespace tblob::core
