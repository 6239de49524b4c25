// A gather is a take over a box, as the loops that its kernel runs. A scatter is the same loops,
// with the copies going the other way.
//
// It moves *units*: single elements, or runs that are contiguous on both sides. Each has a place in
// the *list*, where units lie in order, and one in the *table*, which a *position* chooses.
#pragma once

#include <atomic>
#include <span>

#include "kernels/pending_lines.hpp"
#include "kernels/prefetcher.hpp"

namespace tblob::core {

/// A number for each operand of a gather.
template <class T>
struct GatherOperands {
  T list{};
  T positions{};
  T table{};

  bool operator==(const GatherOperands&) const = default;
};

using GatherData = GatherOperands<std::byte*>;

struct GatherAxis {
  std::int64_t extent = 1;
  GatherOperands<std::int64_t> steps{};

  GatherData advanced(const GatherData& data, std::int64_t count) const {
    return {data.list + count * steps.list, data.positions + count * steps.positions,
            data.table + count * steps.table};
  }
};

inline constexpr std::int64_t kLeastLookupEntries = 16;
inline constexpr std::int64_t kMostLookupEntries = 256;
inline constexpr std::int64_t kMostLookupUnit = 4;
/// From this size on, units are taken kUnitsAtOnce at a time, while the lines of as many more are
/// prefetched in turn. That keeps more of the memory busy than one run would.
inline constexpr std::int64_t kLongUnit = 1024;
inline constexpr std::int64_t kUnitsAtOnce = 4;
/// Kernels::find_true may write this many places beyond its last.
inline constexpr std::int64_t kTrueSlack = 16;

/// Looks up whole vectors of one-byte positions with byte permutes. `planes` has the first bytes of
/// kMostLookupEntries entries, then their second bytes, and so on. Each window of a plane is stored
/// as its exclusive or with the one before, starting afresh at entry 128.
using LookupKernel = void (*)(const std::uint8_t* planes, const std::byte* positions, std::byte* to,
                              std::int64_t count);

struct Gather;
/// A scatter takes its units in the order of the loops, and does not stream.
using GatherKernel = void (*)(const Gather& gather, GatherData data, Prefetcher ahead,
                              PendingLines* pending);

struct Gather {
  GatherKernel kernel = nullptr;
  const char* name = nullptr;       ///< For explain().
  std::int64_t unit = 0;            ///< In bytes.
  std::int64_t position_bytes = 0;  ///< 1, 4 or 8.
  std::int64_t stride = 0;          ///< From one entry of the table to the next.
  /// A scatter writes only `entries` entries, from this one on.
  std::int64_t first_entry = 0;
  std::int64_t entries = 0;
  GatherAxis inner{};
  std::span<const GatherAxis> outer{};  ///< The last is the slowest.

  /// A scatter that combines single elements skips a position that is past its entries. If it
  /// counts, it then sets `has_bad_bin`.
  bool counts = false;
  std::atomic<bool>* has_bad_bin = nullptr;

  std::int64_t lookahead = 0;  ///< It may prefetch the unit so many on, unless this is 0.

  // Only for gathers.
  Lines lines{};  ///< Those of kUnitsAtOnce units, if they are long.
  bool streams = false;
  LookupKernel lookup = nullptr;
  std::int64_t window = 0;  ///< Of the lookup's permutes, in bytes.
};

}  // namespace tblob::core
