// Parallel work is cut into *shares*, which threads claim one at a time. Any one thread that comes
// can do them all, so nobody waits for a thread that has not started, and a slow one holds up a
// single share.
//
// A thread takes a *seat*, whose number picks its scratch. Each seat has a *lane* of neighbouring
// shares, which its thread goes through in order before it helps with the other lanes. So repeated
// calls find their part in that core's cache.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "platform/platform.hpp"
#include "threads/settings.hpp"

namespace tblob::core {

/// The bytes that an addition reads and writes in the few microseconds that make it worth a second
/// thread which is awake. Work is counted in this unit.
inline constexpr std::int64_t kWorkPerThread = 96 * kKiB;

/// Where part number `part` starts, if `count` items are cut into `parts` that differ by at most 1.
constexpr std::int64_t start_of_part(std::int64_t count, std::int64_t parts, std::int64_t part) {
  return count / parts * part + std::min(part, count % parts);
}

/// How some work is divided.
struct Division {
  std::int64_t work = 0;  ///< In units of kWorkPerThread.
  int threads = 1;
  int shares = 1;

  /// Among at most `available` threads, for work that can be cut into at most `pieces`.
  static Division of(std::int64_t work, int available, std::int64_t pieces = INT64_MAX);

  /// Where a share starts among `count` items.
  std::int64_t start(std::int64_t count, int share) const {
    return start_of_part(count, shares, share);
  }
  int start_of_lane(int lane) const {
    return static_cast<int>(start_of_part(shares, threads, lane));
  }
};

class Claims;

/// Some work while it runs. It lies on its caller's stack.
class SharedWork {
 public:
  using Run = void (*)(void* context, Claims& claims);

  /// `calls_host` says that the work runs the host's code, which may block or call tblob.
  SharedWork(const Division& division, bool calls_host, Run run, void* context);

  const Division& division() const { return division_; }
  bool calls_host() const { return calls_host_; }
  int free_seats() const { return free_seats_.load(std::memory_order_relaxed); }

  /// The preferred one if that is free; -1 if none is.
  int take_seat(int preferred);
  void run(Claims& claims) const;

 private:
  friend class Claims;

  /// Only those in use are made, since zeroing all would take longer than a claim.
  union Cursor {
    Cursor() {}  // NOLINT(modernize-use-equals-default): that would be deleted
    std::atomic<int> next_share;
  };

  std::atomic<int>& cursor(int lane) { return cursors_[lane * spacing_].next_share; }

  Division division_;
  bool calls_host_;
  Run run_;
  void* context_;
  int spacing_;  ///< Of the cursors. Up to 64 have a cache line each.
  std::atomic<int> free_seats_;
  std::atomic<bool> is_drained_{false};
  std::array<std::atomic<std::uint64_t>, kMaxThreads / 64> taken_seats_{};
  alignas(kCacheLine) std::array<Cursor, kMaxThreads> cursors_;
};

/// One thread's way through the shares. It claims its first when it is made.
class Claims {
 public:
  Claims(SharedWork& work, int seat);
  /// The only share of work that is not divided.
  Claims() = default;

  int seat() const { return seat_; }
  /// False once none is left.
  explicit operator bool() const { return share_ >= 0; }
  int share() const { return share_; }
  void next() { work_ != nullptr ? claim() : void(share_ = -1); }
  /// How many it has claimed.
  int count() const { return count_; }

 private:
  void claim();

  SharedWork* work_ = nullptr;
  int seat_ = 0;
  int lane_ = 0;
  int lane_end_ = 0;
  int share_ = 0;
  int count_ = 0;
};

}  // namespace tblob::core
