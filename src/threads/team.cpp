#include "threads/team.hpp"

#include <bit>

#include "threads/board.hpp"
#include "threads/openmp.hpp"
#include "threads/spin.hpp"

namespace tblob::core {
namespace {

/// A helper spins for as long as it has worked since it woke, within these bounds. The least
/// bridges the phases of one call, and the most the steps of an interpreter between two calls.
constexpr Duration kLeastSpin = std::chrono::microseconds(10);
constexpr Duration kMostSpin = std::chrono::microseconds(60);
/// A move takes tens of microseconds from the caller, and is in vain if all cores are busy.
constexpr Duration kTimeBetweenMoves = std::chrono::milliseconds(5);
/// A wake-up is a system call, so nobody makes more than this many before it starts to work.
constexpr int kWakesPerThread = 2;

/// What a helper sleeps on: the number of its team, and this flag. A helper whose bed has got
/// another number leaves the region.
constexpr std::uint32_t kAsleep = 1;
constexpr std::uint32_t kOneTeam = 2;
/// For the leader, a team's number and size are one word.
constexpr int kSizeBits = std::bit_width(unsigned{kMaxThreads});

struct Team {
  std::atomic<int> size{0};  ///< The helpers that were asked for. OpenMP may have granted fewer.
  std::atomic<int> cpus{0};  ///< Those that they and their callers have.
  std::atomic<bool> is_changing{false};
  std::uint32_t number = 0;  ///< Only the thread that changes the team reads it.
  std::atomic<int> callers_cpu{-1};
  std::atomic<int> users{0};  ///< The living threads that have asked for it.
  /// The helpers that are awake, or have been told to wake, and have no work.
  alignas(kCacheLine) std::atomic<int> idle{0};
  alignas(kCacheLine) std::array<std::atomic<std::uint32_t>, kMaxThreads> beds{};
};

constinit Team team;

/// Sends the helpers away, and makes the beds for `size` new ones. The caller holds `is_changing`.
void dismiss_helpers(int size) {
  team.number += kOneTeam;
  for (int helper = 0; helper < size; ++helper) {
    if ((team.beds[helper].exchange(team.number) & kAsleep) == 0) continue;
    ++team.idle;
    team.beds[helper].notify_all();
  }
}

// The team ends with its last user. It would otherwise keep alive a process whose own threads have
// all ended.
void end_use(void* /*team*/) {
  if (--team.users > 0 || team.is_changing.exchange(true)) return;
  dismiss_helpers(team.size.exchange(0));
  team.is_changing = false;
}

constinit PerThread used_team(kEndsThreadsInPeace ? end_use : nullptr);

// A child has none of the helpers, and starts its own. Their leader is new to OpenMP, and so gets a
// new pool, where the thread that forked would wait for its old one for ever.
[[maybe_unused]] const bool kForgetsTeamOnFork = on_fork([] {
  std::construct_at(&team);
  team.users = used_team.get() != nullptr ? 1 : 0;
});

int helpers_with_a_core() {
  return team.cpus.load(std::memory_order_relaxed) - std::max(count_callers(), 1);
}

void wake(int count, bool needs_core) {
  int end = team.size.load(std::memory_order_relaxed);
  if (needs_core) end = std::min(end, helpers_with_a_core());
  count = std::min(count, kWakesPerThread);
  // The lowest first, so that the same helpers get the same seats.
  for (int helper = 0; helper < end && count > 0; ++helper) {
    std::atomic<std::uint32_t>& bed = team.beds[helper];
    if ((bed & kAsleep) == 0 || (bed.fetch_and(~kAsleep) & kAsleep) == 0) continue;
    ++team.idle;
    bed.notify_all();
    --count;
  }
}

class Helper {
 public:
  Helper(int number, std::uint32_t team_number)
      : number_(number), awake_(team_number), bed_(team.beds[number]) {}

  void serve() {
    ++team.idle;
    Duration worked{};
    while (bed_.load(std::memory_order_relaxed) == awake_) {
      const bool has_core = number_ < helpers_with_a_core() && !is_in_the_way();
      Postings open = 0;
      const auto finds_work = [&] { return (open = open_postings(has_core)) != 0; };
      if (has_core ? spin_until(finds_work, std::clamp(worked, kLeastSpin, kMostSpin))
                   : finds_work()) {
        const Clock::time_point start = Clock::now();
        help(open);
        worked += Clock::now() - start;
      } else {
        sleep(has_core);
        worked = {};
      }
    }
    --team.idle;
  }

 private:
  static bool is_on_callers_cpu() {
    const int cpu = current_cpu();
    return cpu >= 0 && cpu == team.callers_cpu.load(std::memory_order_relaxed);
  }

  /// On the caller's own core it could only take turns. Linux tends to wake a thread where it last
  /// ran, even beside an idle core, so it would stay there unless it moved.
  bool is_in_the_way() {
    if (!is_on_callers_cpu()) return false;
    if (const Clock::time_point now = Clock::now(); now >= next_move_) {
      next_move_ = now + kTimeBetweenMoves;
      leave_current_cpu();
    }
    return is_on_callers_cpu();
  }

  void help(Postings open) const {
    const Visit visit(open, number_);
    const int seat = visit.take_seat(number_ + 1);
    if (seat < 0) return;
    SharedWork& work = *visit.work();
    Claims claims(work, seat);
    const int idle = --team.idle;
    // Two callers may have counted on this helper.
    const int others = open_postings(true) != 0 ? 1 : 0;
    if (claims) wake(std::max(work.free_seats(), others) - idle, !work.calls_host());
    work.run(claims);
    ++team.idle;
  }

  // A caller posts, and then looks for idle helpers. This does the reverse, so one sees the other.
  void sleep(bool has_core) {
    std::uint32_t expected = awake_;
    if (!bed_.compare_exchange_strong(expected, awake_ | kAsleep)) return;
    --team.idle;
    if (expected = awake_ | kAsleep;
        open_postings(has_core) != 0 && bed_.compare_exchange_strong(expected, awake_)) {
      ++team.idle;
    } else {
      bed_.wait(awake_ | kAsleep);
    }
  }

  int number_;
  std::uint32_t awake_;  ///< Its bed, while it is awake and wanted.
  std::atomic<std::uint32_t>& bed_;
  Clock::time_point next_move_{};
};

void* lead(void* argument) {
  struct Region {
    std::uint32_t team_number;
    /// Bound to places, thread 0 would share the core of the program's first thread.
    int absent;
  };
  const auto word = std::bit_cast<std::uintptr_t>(argument);
  Region region{static_cast<std::uint32_t>(word >> kSizeBits), openmp::binds() ? 1 : 0};
  openmp::run_region(
      static_cast<int>(word % (1 << kSizeBits)) + region.absent,
      [](int number, void* context) {
        const auto [team_number, absent] = *static_cast<const Region*>(context);
        if (number >= absent) Helper(number - absent, team_number).serve();
      },
      &region);
  return nullptr;
}

}  // namespace

// New threads take the affinity of the one that starts them. So the team is replaced, and not
// extended, for a caller that wants more threads or has more CPUs.
void gather_team(int threads, int cpus) {
  if (used_team.get() == nullptr && used_team.set(&team)) ++team.users;
  team.callers_cpu.store(current_cpu(), std::memory_order_relaxed);
  const auto is_enough = [&] { return team.size >= threads - 1 && team.cpus >= cpus; };
  if (is_enough() || team.is_changing.exchange(true)) return;
  if (!is_enough()) {
    const int size = std::max(team.size.load(), threads - 1);
    dismiss_helpers(size);
    const std::uintptr_t word = std::uintptr_t{team.number} << kSizeBits | size;
    const bool has_started = start_thread(lead, std::bit_cast<void*>(word));
    team.cpus = std::max(usable_cpus(kMaxThreads), cpus);
    team.size = has_started ? size : 0;
  }
  team.is_changing = false;
}

bool has_spare_core() { return count_callers() + 1 < team.cpus.load(std::memory_order_relaxed); }

void wake_helpers(int wanted, bool needs_core) { wake(wanted - team.idle, needs_core); }

}  // namespace tblob::core
