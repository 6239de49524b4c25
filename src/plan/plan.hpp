// How a program will run over given layouts. Planning touches no tensor's memory.
#pragma once

#include <cstdint>
#include <span>

#include "plan/space.hpp"
#include "platform/platform.hpp"
#include "program/program.hpp"

namespace tblob::core {

/// Where the operands are expected to be, which decides how results are stored.
enum class Traffic : std::uint8_t {
  kCached,      ///< In a cache: no prefetching.
  kPrefetched,  ///< In main memory: each tile prefetches the next.
  kStreamed,    ///< Also, stores bypass the cache.
};

/// How kernels reach an operand's part of a tile.
enum class Access : std::uint8_t {
  kInPlace,  ///< Its rows are contiguous, and used where they lie.
  kStaged,   ///< A mover brings the tile into scratch, or takes an output's from there.
  kSplat,    ///< An input with one value per row, of which a mover makes one vector.
  kWritten,  ///< An output with contiguous rows, to which the writer copies each chunk.
};

/// A tile is a box in the space. Its first `column_axes` axes form its rows' columns, and kernels
/// work through those rows a chunk at a time, so that temporaries stay in the first-level cache.
struct Plan {
  Space space;
  Shape tile;
  /// The first tile along axis 0 is shorter by this much, so that the others start on cache lines
  /// of the output.
  std::int64_t shift = 0;
  bool on_lines = false;  ///< The output's rows are spaced so that tiles need share no cache line.
  Axes walk;  ///< The order in which tiles are visited, from the axis that changes most often.
  /// The walk covers `band_tiles` tiles along `band_axis`, and all of the other axes, before it
  /// goes on to the next such band.
  int band_axis = 0;
  std::int64_t band_tiles = 1;
  int column_axes = 1;
  std::int64_t chunk = 0;  ///< In elements.
  detail::SmallVector<Access, 8> access;
  /// A copy whose mover goes straight from the input to the output.
  bool direct = false;
  Traffic traffic = Traffic::kCached;
  int threads = 1;

  /// The extent that tiles divide, as if the first were whole.
  std::int64_t tiled_extent(int axis) const {
    return space.extents[axis] + (axis == 0 ? shift : 0);
  }
  std::int64_t tiles_along(int axis) const { return ceil_div(tiled_extent(axis), tile[axis]); }
  /// The axis from one row of a tile to the next; the rank if a tile is one row.
  int first_row_axis() const {
    int axis = column_axes;
    while (axis < space.rank() && tile[axis] == 1) ++axis;
    return axis;
  }
  std::int64_t tile_count() const {
    std::int64_t count = 1;
    for (int axis = 0; axis < space.rank(); ++axis) count *= tiles_along(axis);
    return count;
  }
};

struct Limits {
  CacheSizes caches;
  int threads = 1;
  /// An output is also an input, so no output may change before a chunk's last step has run.
  bool delay_outputs = false;
  std::uintptr_t output_address = 0;  ///< Of the first output's first element.
};

/// `layouts` are those of the program's operands, and broadcast to the first, which is not empty.
Plan make_plan(const Program& program, std::span<const Layout* const> layouts,
               const Limits& limits);

/// Up to this many bytes, operands are left to the caches. The last level has other users too.
inline std::int64_t cached_bytes(const CacheSizes& caches, int threads) {
  return std::max(caches.per_core * threads, caches.shared / 4);
}

/// How many of the available threads are worth waking. Work is counted in the bytes that an
/// addition would read and write in the same time.
inline int threads_for(std::int64_t count, std::int64_t work_per_element,
                       std::int64_t least_work_per_thread, int available) {
  const std::int64_t shares = count / ceil_div(least_work_per_thread, work_per_element);
  // The whole team wakes whatever the number of shares, and a large team wakes slowly.
  return shares < std::max(2, available / 8)
             ? 1
             : static_cast<int>(std::min<std::int64_t>(shares, available));
}

}  // namespace tblob::core
