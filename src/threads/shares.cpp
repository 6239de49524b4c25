#include "threads/shares.hpp"

#include <memory>

namespace tblob::core {
namespace {

/// With fewer shares for each thread, one that wakes late would find nothing left. More would not
/// shorten the wait for the last one by enough to pay for the claims.
constexpr std::int64_t kLeastSharesPerThread = 2;
constexpr std::int64_t kMostSharesPerThread = 64;
/// A claim waits for the thread's stores to end. With shares of one unit of work, that adds a tenth
/// to a transpose in the cache.
constexpr std::int64_t kWorkPerShare = 4;

}  // namespace

Division Division::of(std::int64_t work, int available, std::int64_t pieces) {
  const std::int64_t threads = std::min({work, std::int64_t{available}, pieces});
  if (threads < 2) return {work};
  const std::int64_t each =
      std::clamp(work / threads / kWorkPerShare, kLeastSharesPerThread, kMostSharesPerThread);
  // Shares of one piece and of two would be too uneven.
  const std::int64_t shares = pieces < 2 * threads * each ? pieces : threads * each;
  return {work, static_cast<int>(threads), static_cast<int>(shares)};
}

SharedWork::SharedWork(const Division& division, bool calls_host, Run run, void* context)
    : division_(division),
      calls_host_(calls_host),
      run_(run),
      context_(context),
      spacing_(std::min<int>(kCacheLine / sizeof(int), kMaxThreads / division.threads)),
      free_seats_(division.threads) {
  for (int lane = 0; lane < division.threads; ++lane)
    std::construct_at(&cursor(lane), division.start_of_lane(lane));
}

int SharedWork::take_seat(int preferred) {
  if (free_seats_.fetch_sub(1, std::memory_order_relaxed) <= 0) return -1;
  for (int seat = preferred % division_.threads;; seat = (seat + 1) % division_.threads) {
    const std::uint64_t bit = std::uint64_t{1} << seat % 64;
    if ((taken_seats_[seat / 64].fetch_or(bit, std::memory_order_relaxed) & bit) == 0) return seat;
  }
}

void SharedWork::run(Claims& claims) const {
  // Every thread is busy, so what the host's code asks of tblob runs where it is asked.
  const ThreadScope nested(calls_host_ ? 1 : 0, {});
  if (claims) run_(context_, claims);
}

Claims::Claims(SharedWork& work, int seat)
    : work_(&work), seat_(seat), lane_(seat), lane_end_(work.division_.start_of_lane(seat + 1)) {
  claim();
}

void Claims::claim() {
  const Division& division = work_->division_;
  do {
    // Reading first leaves the line of a finished lane in every cache.
    std::atomic<int>& cursor = work_->cursor(lane_);
    if (cursor.load(std::memory_order_relaxed) < lane_end_ &&
        (share_ = cursor.fetch_add(1, std::memory_order_relaxed)) < lane_end_) {
      ++count_;
      return;
    }
    lane_ = (lane_ + 1) % division.threads;
    lane_end_ = division.start_of_lane(lane_ + 1);
  } while (lane_ != seat_ && !work_->is_drained_.load(std::memory_order_relaxed));
  work_->is_drained_.store(true, std::memory_order_relaxed);
  share_ = -1;
}

}  // namespace tblob::core
