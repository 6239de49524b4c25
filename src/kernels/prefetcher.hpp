#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "platform/platform.hpp"

namespace tblob::core {

/// A cache line that a tile will touch, as an operand and a byte offset from the tile's start in
/// it.
struct Line {
  std::uint64_t operand : 8;
  std::int64_t offset : 56;
};

struct Lines {
  static constexpr int kGroupShift = 2;
  static constexpr std::int64_t kGroup = 1 << kGroupShift;

  std::span<const Line> entries{};
  /// Each entry stands for kGroup adjacent lines, which halves the instructions for each.
  bool are_groups = false;

  std::int64_t count() const { return std::ssize(entries) * (are_groups ? kGroup : 1); }
};

/// Lines of the next tile, of which a loop fetches a few on each turn.
///
/// A core has only a dozen misses in flight, so a burst of prefetches stalls it, and a stretch of
/// pure computing leaves memory idle. Spread through every loop, they make the two overlap.
class Prefetcher {
 public:
  /// How far to go on each turn. It may be a fraction of a line.
  struct Pace {
    std::int64_t steps = 0;

    Pace operator*(std::int64_t turns) const { return {steps * turns}; }
  };

  Prefetcher() = default;
  /// `tile` has its start in each operand.
  Prefetcher(const Lines& lines, std::byte* const* tile)
      : table_(lines.entries.data()),
        tile_(tile),
        end_(static_cast<std::int32_t>(lines.count() << kStepBits)),
        entry_bits_(kStepBits + (lines.are_groups ? Lines::kGroupShift : 0)) {}

  bool done() const { return next_ == end_; }
  std::int64_t lines() const { return ceil_div(end_ - next_, 1 << kStepBits); }
  /// That which gets through all that is left in so many turns.
  Pace pace(std::int64_t turns) const { return {done() ? 0 : ceil_div(end_ - next_, turns)}; }

  [[gnu::always_inline]] void fetch(Pace pace) {
    const std::int64_t first = next_;
    const std::int64_t last = std::min<std::int64_t>(first + pace.steps, end_);
    next_ = static_cast<std::int32_t>(last);
    // One loop serves both kinds of entry: nearly 2,000 places have a copy of it.
    for (std::int64_t i = first >> entry_bits_; i < last >> entry_bits_; ++i) {
      const std::byte* const start = tile_[table_[i].operand] + table_[i].offset;
      fetch_line(start);
      if (entry_bits_ == kStepBits) continue;
#pragma GCC unroll 4
      for (int line = 1; line < Lines::kGroup; ++line) fetch_line(start + line * kCacheLine);
    }
  }
  [[gnu::always_inline]] void fetch(std::int64_t lines = 1) { fetch(Pace{lines << kStepBits}); }
  void finish() { fetch(Pace{end_}); }

  /// Hands over up to `count` of the lines, for one loop to fetch.
  Prefetcher take(std::int64_t count) {
    Prefetcher part = *this;
    part.end_ = next_ =
        static_cast<std::int32_t>(std::min<std::int64_t>(next_ + (count << kStepBits), end_));
    return part;
  }

  /// Goes on from where a copy has got to. A loop works on a copy to keep it in registers.
  void catch_up(const Prefetcher& copy) { next_ = copy.next_; }

 private:
  static constexpr int kStepBits = 6;  ///< Binary places in a count of lines.

  /// Into level 2: the first level is too small to hold the next tile beside this one.
  [[gnu::always_inline]] static void fetch_line(const std::byte* line) {
    __builtin_prefetch(line, 0, 2);
  }

  const Line* table_ = nullptr;
  std::byte* const* tile_ = nullptr;
  std::int32_t next_ = 0;
  std::int32_t end_ = 0;
  std::int32_t entry_bits_ = kStepBits;  ///< From a count of steps to one of entries.
};

}  // namespace tblob::core
