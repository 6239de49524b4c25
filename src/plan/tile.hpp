#pragma once

#include "plan/space.hpp"

namespace tblob::core {

struct TileBudget {
  std::int64_t least;  ///< The fewest elements in a tile, even if its runs are long enough already.
  std::int64_t most;
  std::int64_t block;  ///< A tile that cuts axis 0 takes a multiple of this many elements along it.
};

/// In bytes.
struct RunLengths {
  std::int64_t output;
  std::int64_t input;
};

/// An axis up to this long is treated as the channels of a pixel or of an audio sample.
inline constexpr std::int64_t kMostChannels = 8;

/// At most this many axes are cut unevenly, since each doubles the number of tile shapes that need
/// tables.
inline constexpr int kMaxCutAxes = 4;

/// Rows that lie this far apart would fall into a few sets of the cache, so scratch pads them.
constexpr bool crowds_cache_sets(std::int64_t row_bytes) {
  return row_bytes % (4 * kCacheLine) == 0;
}

/// A box in which every operand's elements form runs of several cache lines. Where one axis is too
/// short for that, the box takes in the next.
Shape choose_tile(const Space& space, TileBudget budget, RunLengths runs);

}  // namespace tblob::core
