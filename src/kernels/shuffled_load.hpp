// The tables with which a load stage picks its block straight out of interleaved, reversed, stepped
// or planar channels, so that the input needs no mover.
//
// Along a row, the elements' places repeat after a *period*: 1 element for one channel of an RGB
// image, and 3 for BGR read as RGB. A block may start at any *phase* of the period.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/prefetcher.hpp"

namespace tblob::core {

/// For each vector. With more, a mover is faster.
inline constexpr int kMaxLoadWindows = 6;

/// A vector has one or more *lanes* of ShuffleTraits::window bytes, and a byte permute stays within
/// its lane. This tells how the lanes get their windows.
enum class WindowKind : std::uint8_t {
  kEven,    ///< The period is 1, so each lane has the first one's windows, moved by a fixed step.
  kShared,  ///< All lanes of a vector pick from the same windows, as where planes are interleaved.
  kSeparate,  ///< Each lane has windows of its own.
};
inline constexpr int kWindowKinds = 3;

struct ShuffledLoad;

/// The elements from `column` on, in the row that starts at `from`, are to be stored at `to`.
struct ShuffledRun {
  const std::byte* from;
  std::byte* to;
  std::int64_t column;
  std::int64_t blocks;  ///< Each of which fills all registers.
  bool streams;
  Prefetcher::Pace pace;  ///< For each block.
};

/// A load and a store as one loop, which keeps the tables in registers. It leaves the last few
/// blocks, and returns how many it has done.
using ShuffledCopy = std::int64_t (*)(const ShuffledLoad& table, const ShuffledRun& run,
                                      Prefetcher& ahead);
/// Its pattern must repeat after so many vectors.
inline constexpr int kCopiedVectors = 3;

struct ShuffledLoad {
  std::span<const std::int64_t> offsets{};  ///< Of a period's elements, in bytes.
  std::int64_t step = 0;                    ///< In bytes, from one period to the next.
  std::uint64_t periods_per_element = 0;    ///< Times 2^32, and rounded up.
  std::int64_t block = 0;                   ///< In elements.
  std::int64_t itemsize = 0;
  /// The elements are unsigned integers, which it spreads to 4 bytes each and converts to float32.
  bool gives_floats = false;
  WindowKind kind = WindowKind::kEven;
  int windows = 0;
  /// Where each window starts, counted from the period in which the block starts: by phase,
  /// register, window and, if those are separate, lane. kEven has only the first lane's.
  const std::int64_t* from = nullptr;
  /// For each window, a vector of byte indices: by phase, register and window likewise.
  const std::uint8_t* indices = nullptr;
  ShuffledCopy copy = nullptr;  ///< Null unless the period allows one.
};

}  // namespace tblob::core
