#include "threads/board.hpp"

#include <bit>

#include "threads/spin.hpp"

namespace tblob::core {
namespace {

constexpr int kPlaces = 64;

// A place's state: the number of visitors, these flags, and how often the place has been used.
constexpr std::uint32_t kVisitors = (1 << 11) - 1;
constexpr std::uint32_t kOpen = 1 << 11;
constexpr std::uint32_t kForTeam = 1 << 12;
constexpr std::uint32_t kAwaited = 1 << 13;  ///< The caller sleeps until the visitors have left.
constexpr std::uint32_t kOneUse = 1 << 14;
constexpr std::uint32_t kUses = ~(kOneUse - 1);

/// The last share is seldom longer, and sleeping would add the time of a wake-up to the call.
constexpr Duration kCallersSpin = std::chrono::microseconds(100);

struct alignas(kCacheLine) Place {
  std::atomic<std::uint32_t> state{0};
  SharedWork* work = nullptr;
};

struct Board {
  std::array<Place, kPlaces> places{};
  /// Idle threads read this line all the time.
  alignas(kCacheLine) std::atomic<Postings> for_team{0};
  std::atomic<Postings> for_whole_team{0};
  alignas(kCacheLine) std::atomic<Postings> taken{0};
};

constinit Board board;

[[maybe_unused]] const bool kClearsBoardOnFork = on_fork([] { std::construct_at(&board); });

constexpr Postings bit_of(int place) { return Postings{1} << place; }

void stop_advertising(int place) {
  for (std::atomic<Postings>* const list : {&board.for_team, &board.for_whole_team}) {
    if ((list->load(std::memory_order_relaxed) & bit_of(place)) != 0) *list &= ~bit_of(place);
  }
}

}  // namespace

std::optional<Ticket> post(SharedWork& work, Audience audience) {
  Postings taken = board.taken.load(std::memory_order_relaxed);
  int number = 0;
  do {
    if ((number = std::countr_one(taken)) == kPlaces) return std::nullopt;
  } while (!board.taken.compare_exchange_weak(taken, taken | bit_of(number)));
  Place& place = board.places[number];
  place.work = &work;
  const std::uint32_t use = (place.state.load(std::memory_order_relaxed) & kUses) + kOneUse;
  place.state.store(use | kOpen | (audience != Audience::kTicket ? kForTeam : 0),
                    std::memory_order_release);
  if (audience != Audience::kTicket)
    (audience == Audience::kTeam ? board.for_team : board.for_whole_team) |= bit_of(number);
  return use | number;
}

void withdraw(Ticket ticket) {
  const int number = static_cast<int>(ticket % kPlaces);
  std::atomic<std::uint32_t>& state = board.places[number].state;
  stop_advertising(number);
  const auto is_empty = [&] { return (state.load(std::memory_order_acquire) & kVisitors) == 0; };
  if ((state.fetch_and(~kOpen) & kVisitors) != 0 && !spin_until(is_empty, kCallersSpin)) {
    for (std::uint32_t seen = state |= kAwaited; (seen & kVisitors) != 0; seen = state)
      state.wait(seen);
  }
  board.taken &= ~bit_of(number);
}

Postings open_postings(bool has_a_core) {
  return board.for_whole_team | (has_a_core ? board.for_team.load() : 0);
}

int count_callers() { return std::popcount(board.taken.load(std::memory_order_relaxed)); }

Visit::Visit(Ticket ticket) : place_(static_cast<int>(ticket % kPlaces)) {
  enter(kUses | kOpen, (ticket & kUses) | kOpen);
}

// Each helper starts to look at a place of its own, so that they spread over the callers.
Visit::Visit(Postings open, int helper)
    : place_((std::countr_zero(std::rotr(open, helper)) + helper) % kPlaces) {
  enter(kForTeam | kOpen, kForTeam | kOpen);
}

void Visit::enter(std::uint32_t mask, std::uint32_t wanted) {
  Place& place = board.places[place_];
  std::uint32_t seen = place.state.load(std::memory_order_relaxed);
  do {
    if ((seen & mask) != wanted) return;
  } while (!place.state.compare_exchange_weak(seen, seen + 1, std::memory_order_acquire,
                                              std::memory_order_relaxed));
  work_ = place.work;
}

int Visit::take_seat(int preferred) const {
  if (work_ == nullptr) return -1;
  const int seat = work_->take_seat(preferred);
  if (work_->free_seats() <= 0) stop_advertising(place_);
  return seat;
}

Visit::~Visit() {
  if (work_ == nullptr) return;
  stop_advertising(place_);  // a visitor leaves only when no share is left
  std::atomic<std::uint32_t>& state = board.places[place_].state;
  if ((state.fetch_sub(1) & (kAwaited | kVisitors)) == (kAwaited | 1)) state.notify_all();
}

}  // namespace tblob::core
