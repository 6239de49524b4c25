#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "platform/platform.hpp"

namespace tblob::core {

/// A destination line of which only some bytes have been computed so far.
struct PendingLine {
  std::byte* address;
  std::uint64_t filled;  ///< A bit per byte; 0 in a free slot.
};

struct alignas(kCacheLine) LineBytes {
  std::array<std::byte, kCacheLine> bytes;
};

/// Only whole lines can be streamed, and rows seldom start or end on one. Their ragged ends wait
/// here until a neighbouring row or tile completes them. A line has the choice of two slots, those
/// of the row in which it starts, so that the rows of a tile go through the slots in order.
struct PendingLines {
  static constexpr std::size_t kRows = 1024;
  std::uint64_t rows_per_byte;  ///< 2^64 over the distance between rows.
  std::array<PendingLine, 2 * kRows> lines;
  std::array<LineBytes, 2 * kRows> bytes;
};

}  // namespace tblob::core
