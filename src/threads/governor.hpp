// Decides whether a call asks the team for help, from what help has lately been worth.
//
// Beside other busy threads, the system sooner or later stops a helper in the middle of a share,
// and the caller then waits for a whole time slice. Once such losses outweigh the gains, callers
// work alone for a while.
#pragma once

#include <algorithm>
#include <atomic>

#include "threads/spin.hpp"

namespace tblob::core {

/// Callers share it without a lock. An update that is lost does no harm.
class Governor {
 public:
  bool allows_help(Clock::time_point now) const { return now >= get(paused_until_); }

  /// For `work` in units of kWorkPerThread. Short calls wake nobody, unless many come in a row.
  bool is_worth_waking(std::int64_t work, Clock::time_point now) {
    const bool is_streak = now - get(last_end_) < kLongestGap;
    if (is_streak && now - get(streak_start_) < kLeastStreak) return work >= kLeastWaking;
    set(streak_start_, now);
    return is_streak || work >= kLeastWaking;
  }

  /// `gain` is the time that help has saved a call which ends now, and negative for a loss.
  void record(Duration gain, Clock::time_point now) {
    const Duration balance =
        get(balance_) + (gain < Duration() ? std::max(kLossWeight * gain, -kMostCharge) : gain);
    set(balance_, std::clamp(balance, Duration(), kMostCredit));
    set(last_end_, now);
    if (balance < Duration())
      set(paused_until_, now + std::min(-kPausePerLoss * gain, kLongestPause));
  }

 private:
  /// A helper takes tens of microseconds to wake, in which the caller does about this much alone.
  static constexpr std::int64_t kLeastWaking = 24;
  static constexpr Duration kLongestGap = std::chrono::microseconds(50);
  static constexpr Duration kLeastStreak = std::chrono::microseconds(100);
  /// One slow call hurts a server more than several quick ones help it.
  static constexpr int kLossWeight = 4;
  /// Two stray interruptions on an idle machine stop nothing, however long they are.
  static constexpr Duration kMostCharge = std::chrono::milliseconds(10);
  static constexpr Duration kMostCredit = 2 * kMostCharge;
  /// Trying again then costs about 2% of the time.
  static constexpr int kPausePerLoss = 50;
  static constexpr Duration kLongestPause = std::chrono::milliseconds(250);

  template <class T>
  static T get(const std::atomic<T>& value) {
    return value.load(std::memory_order_relaxed);
  }
  template <class T>
  static void set(std::atomic<T>& value, T given) {
    value.store(given, std::memory_order_relaxed);
  }

  std::atomic<Duration> balance_{kMostCharge};
  std::atomic<Clock::time_point> paused_until_{};
  std::atomic<Clock::time_point> last_end_{};
  std::atomic<Clock::time_point> streak_start_{};
};

}  // namespace tblob::core
