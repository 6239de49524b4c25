// A byte permute picks bytes from one *window*, a vector-sized range of the source. This finds the
// fewest windows that hold all the source bytes of an output vector.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <span>

#include "kernels/move.hpp"

namespace tblob::core {

/// The source of a byte that is not written.
inline constexpr std::int64_t kGap = std::numeric_limits<std::int64_t>::max();

struct Windows {
  int count = 0;
  std::array<std::int64_t, kMaxShuffleWindows> from{};  ///< Each one's start, rising.

  /// Nothing if that takes too many. `sources` has an offset, or kGap, for each byte. No window
  /// reaches past `end`, so the first may start before the lowest source.
  static std::optional<Windows> cover(std::span<const std::int64_t> sources, std::int64_t bytes,
                                      std::int64_t end = kGap) {
    Windows windows;
    for (std::int64_t covered = std::numeric_limits<std::int64_t>::min();;) {
      std::int64_t lowest = kGap;
      for (const std::int64_t source : sources)
        lowest = std::min(lowest, source >= covered ? source : kGap);
      if (lowest == kGap) return windows;
      if (windows.count == kMaxShuffleWindows) return std::nullopt;
      windows.from[windows.count++] = std::min(lowest, end - bytes);
      covered = lowest + bytes;
    }
  }

  /// Writes each byte's index into the list of its window. The lists lie `pitch` bytes apart.
  void write_indices(std::span<const std::int64_t> sources, std::uint8_t* indices,
                     std::int64_t pitch) const {
    for (std::size_t byte = 0; byte < sources.size(); ++byte) {
      if (sources[byte] == kGap) continue;
      int k = count - 1;
      while (from[k] > sources[byte]) --k;
      indices[k * pitch + byte] = static_cast<std::uint8_t>(sources[byte] - from[k]);
    }
  }
};

}  // namespace tblob::core
