// How a program will run over a space. Planning touches no tensor's memory.
//
// A *tile* is a box in the space, and the unit of work that a thread takes. Its first `column_axes`
// axes form its *rows*, along which stages need contiguous elements. A row is *ragged* if it starts
// or ends inside a cache line. To *stream* is to write with non-temporal stores, which the *writer*
// does for whole cache lines. docs/architecture.md has the other terms.
#pragma once

#include <cstdint>

#include "plan/space.hpp"
#include "platform/platform.hpp"
#include "threads/shares.hpp"

namespace tblob::core {

/// What produces a tile's output.
enum class Route : std::uint8_t {
  kMove,      ///< A copy, by a mover that goes straight from the input to the output.
  kWrite,     ///< A copy, by the writer, which streams rows of the input or of its moved tile.
  kStages,    ///< The stages of a compiled program.
  kCallback,  ///< A caller's kernel, between a routine for its inputs and one for its result.
};

/// Where the operands are expected to be, which decides how results are stored.
enum class Traffic : std::uint8_t {
  kCached,      ///< In a cache.
  kPrefetched,  ///< In main memory. See Plan::prefetched.
  kStreamed,    ///< Also, stores bypass the cache.
};

/// How an operand's part of a tile is reached.
enum class Access : std::uint8_t {
  kInPlace,   ///< Its rows are contiguous, and used where they lie.
  kMoved,     ///< A mover brings the tile into scratch, or takes an output's from there.
  kShuffled,  ///< An input that a load stage reads in place, and reorders with byte permutes.
  kOnce,      ///< An input with only one value.
  kEachRow,   ///< An input with one value for each row.
  kStreamed,  ///< An output with contiguous rows, which are written with streaming stores.
  kBuffered,  ///< Likewise, but a chunk at a time through scratch, and from there by the writer.
};

struct Plan {
  Space space;
  Route route = Route::kStages;
  Shape tile;
  /// The first tile along axis 0 is shorter by this much, so that the others start on cache lines
  /// of the output.
  std::int64_t shift = 0;
  bool on_lines = false;  ///< The output's row pitch is a whole number of cache lines.
  bool starts_on_lines =
      false;  ///< Every tile but the first of a shifted row starts on a cache line.
  /// Memory takes short streamed runs in many rows well, so a transposer may write them itself.
  bool streams_scattered = true;
  Axes walk;  ///< The order in which tiles are visited, from the axis that changes most often.
  /// The walk covers `band_tiles` tiles along `band_axis`, and all of the other axes, before it
  /// goes on to the next such band.
  int band_axis = 0;
  std::int64_t band_tiles = 1;
  int column_axes = 1;
  /// The elements that go through a buffer at a time; 0 if nothing does.
  std::int64_t chunk = 0;
  detail::SmallVector<Access, 8> access;
  Traffic traffic = Traffic::kCached;
  detail::SmallVector<int, 8> prefetched;  ///< The operands whose next tile each tile prefetches.
  Division division;                       ///< A share is a range of tiles.

  bool is_copy() const { return route == Route::kMove || route == Route::kWrite; }
  /// Whether any output bypasses the cache.
  bool streams() const {
    return std::any_of(access.begin(), access.end(),
                       [](Access a) { return a >= Access::kStreamed; });
  }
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

/// What the planner needs to know of a program.
struct Work {
  Route route = Route::kMove;  ///< kMove for any copy.
  std::int64_t block = 1;      ///< Rows run fastest if their length is a multiple of this.
  std::int64_t cost = 0;       ///< See Lowered::cost.
};

/// Where a plan will run.
struct Target {
  CacheSizes caches;
  int threads = 1;                    ///< Those that are available.
  std::uintptr_t output_address = 0;  ///< Only its offset within a cache line matters.
  std::int64_t repeats = 1;           ///< The space is one of this many slabs of a larger one.
  /// False for a temporary, which the next step reads before the writer's last lines are stored,
  /// and for an output that overwrites inputs which have just been read into the cache.
  bool may_stream = true;
  OperandSet trailing{};  ///< See Space::trailing.
};

/// An output is streamed only if its contiguous runs have this many bytes. Shorter ones, as in a
/// narrow crop, are mostly partial cache lines, which cannot be streamed.
inline constexpr std::int64_t kStreamedRun = 512;

/// How many bytes a call may touch and still expect to find them in a cache.
std::int64_t cached_bytes(const CacheSizes& caches, int threads, bool is_sequential);

/// In units of kWorkPerThread.
std::int64_t amount_of_work(const Space& space, const Work& work);

Plan make_plan(Space space, const Work& work, const Target& target);

}  // namespace tblob::core
