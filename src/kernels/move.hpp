// A move is a small strided copy, compiled into the tables that one mover walks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/prefetcher.hpp"

namespace tblob::core {

/// A distance in bytes on each side of a move.
struct Offsets {
  std::int64_t from = 0;
  std::int64_t to = 0;
};

enum class Mover : std::uint8_t {
  kRuns,       ///< Copies units one by one: contiguous rows, wide elements, or a plain gather.
  kRepeat,     ///< Fills a contiguous run with one unit.
  kTranspose,  ///< Reads vectors along one group of axes and writes them along another.
  kShuffle,    ///< Permutes bytes in a repeating pattern: interleaves, splits, flips and steps.
};
inline constexpr int kMoverCount = 4;

/// The transposer's smallest block has this many bytes on each side.
inline constexpr std::int64_t kTransposeBlock = 16;
inline constexpr int kMaxShuffleWindows = 16;
/// A shuffle index for a byte that comes from another window.
inline constexpr std::uint8_t kNotInWindow = 0x80;

/// One vector of a shuffle's output, assembled from windows onto the source.
struct ShufflePiece {
  std::int64_t to = 0;
  std::uint64_t written = 0;  ///< A bit per byte that is output, and not a gap.
  int windows = 0;
  std::array<std::int64_t, kMaxShuffleWindows> from{};  ///< Each window's start, rising.
  const std::uint8_t* indices = nullptr;                ///< A vector of byte indices per window.
};

/// Every mover writes exactly the bytes of its destination, and reads only within its source's
/// span.
struct Move {
  Mover mover = Mover::kRuns;
  std::int64_t unit = 0;            ///< Bytes that are contiguous on both sides.
  std::span<const Offsets> starts;  ///< The mover does its work once from each of these.

  // All but kTranspose: the innermost loop.
  std::int64_t count = 1;
  Offsets step;

  // kTranspose: units are contiguous along rows in the source, and along columns in the
  // destination.
  std::span<const std::int64_t> row_to;
  std::span<const std::int64_t> column_from;
  /// Its stores bypass the cache. Every row is whole cache lines, and the rows fill a vector.
  bool streams = false;

  // kShuffle.
  std::span<const ShufflePiece> pieces;
  std::int64_t steps_per_vector = 1;
  std::int64_t source_end = 0;
  bool has_gaps = false;  ///< Some bytes between those of the destination must stay as they are.

  bool streams_to(const std::byte* to) const {
    return streams && reinterpret_cast<std::uintptr_t>(to) % kCacheLine == 0;
  }
};

using MoveKernel = void (*)(const Move& move, const std::byte* from, std::byte* to,
                            Prefetcher ahead);

}  // namespace tblob::core
