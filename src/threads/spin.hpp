#pragma once

#include <chrono>

namespace tblob::core {

using Clock = std::chrono::steady_clock;
using Duration = Clock::duration;

/// Keeps the core until `is_done()`, but no longer than `limit`. Returns whether it was done.
template <class IsDone>
bool spin_until(const IsDone& is_done, Duration limit) {
  constexpr int kTurnsPerReading = 8;
  if (is_done()) return true;
  const Clock::time_point end = Clock::now() + limit;
  do {
    for (int turn = 0; turn < kTurnsPerReading; ++turn) {
#if defined(__x86_64__)
      __builtin_ia32_pause();
#elif defined(__aarch64__)
      asm volatile("yield");
#endif
      if (is_done()) return true;
    }
  } while (Clock::now() < end);
  return false;
}

}  // namespace tblob::core
