#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tblob::core {

/// A cache line that a tile will touch, as an operand and a byte offset from the tile's start in
/// it.
struct Line {
  std::int64_t operand : 8;
  std::int64_t offset : 56;
};

/// Lines of the next tile, of which a loop fetches a few on each turn.
///
/// A core has only a dozen misses in flight, so a burst of prefetches stalls it, and a stretch of
/// pure computing leaves memory idle. Spread through every loop, they make the two overlap.
struct Prefetcher {
  const Line* next = nullptr;
  const Line* end = nullptr;
  std::byte* const* tile = nullptr;  ///< Its start in each operand.

  bool done() const { return next == end; }
  std::int64_t lines() const { return end - next; }

  /// Into level 2: the first level is too small to hold the next tile beside this one.
  void fetch(std::int64_t most = 1) {
    const Line* line = next;
    next += std::min(most, lines());
    for (const Line* const last = next; line < last; ++line)
      __builtin_prefetch(tile[line->operand] + line->offset, 0, 2);
  }

  void finish() { fetch(lines()); }

  /// Hands over up to `count` of the lines, for one loop to fetch.
  Prefetcher take(std::int64_t count) {
    const Line* const first = next;
    next += std::min(count, lines());
    return {first, next, tile};
  }
};

}  // namespace tblob::core
