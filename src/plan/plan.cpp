#include "plan/plan.hpp"

#include <algorithm>

#include "plan/tile.hpp"

namespace tblob::core {
namespace {

/// The bytes of all operands in a tile that needs no particular shape, and so how far ahead
/// prefetching runs. Halving it costs about 5%, in the work per tile.
constexpr std::int64_t kTileBytes = 64 * kKiB;
/// A tile, its scratch and the next tile share the second-level cache.
constexpr std::int64_t kMaxTileBytes = 256 * kKiB;
/// Of the widest slot: a few temporaries of this size fit the first-level cache, and a kernel call
/// is long enough to outweigh its start.
constexpr std::int64_t kChunkBytes = 4 * kKiB;
/// The contiguous bytes that a tile gets in the output and in each input. Streamed lines need no
/// neighbours, and a narrow tile reads few enough input rows at once for the hardware's prefetcher
/// to follow. Ragged rows must be longer, to outweigh their ends.
constexpr RunLengths kRunsOnLines{128, 512};
constexpr RunLengths kRuns{256, 256};
/// Up to this length, a tile takes ragged rows whole, and makes room with shorter runs of input.
constexpr std::int64_t kWholeRow = 3 * kKiB;
constexpr std::int64_t kInputRunOfWholeRows = 128;
/// Of all temporaries together, however many a long expression keeps alive.
constexpr std::int64_t kMaxTemporaryBytes = 512 * kKiB;
/// Rows shorter than this spend more on their ends than staging them would cost.
constexpr std::int64_t kShortRow = 256;
/// Streaming pays where most of an output's lines are whole.
constexpr std::int64_t kStreamedRun = 512;
/// Enough that an uneven split wastes little.
constexpr std::int64_t kTilesPerThread = 4;
/// A shifted row has one more tile, which is too many in a row shorter than this.
constexpr std::int64_t kShiftedRow = 1024;
/// The hardware's prefetcher starts afresh on each page.
constexpr std::int64_t kPage = 4 * kKiB;
/// About 3 microseconds, the time for a thread to wake and fetch a plan from another core.
constexpr std::int64_t kWorkPerThread = 320 * kKiB;
/// A mover costs about as much as this many additions.
constexpr std::int64_t kMoverCost = 4;

/// The bytes that an operand has without a gap, along the space's first axes.
std::int64_t leading_run(const Space& space, int operand) {
  std::int64_t run = space.itemsizes[operand];
  for (int axis = 0; axis < space.rank() && space.stride(axis, operand) == run; ++axis)
    run *= space.extents[axis];
  return run;
}

int choose_threads(const Space& space, const Program& program, int available) {
  std::int64_t per_element = program.cost;
  for (int operand = 0; operand < space.operands; ++operand) {
    const bool moved = space.stride(0, operand) != 0 && leading_run(space, operand) < kCacheLine;
    per_element += space.itemsizes[operand] * (moved ? kMoverCost : 1);
  }
  return threads_for(space.count(), per_element, kWorkPerThread, available);
}

Traffic choose_traffic(const Space& space, const Program& program, const CacheSizes& caches,
                       int threads) {
  std::int64_t bytes = 0;
  for (int operand = 0; operand < space.operands; ++operand) bytes += space.footprint(operand);
  if (bytes <= cached_bytes(caches, threads)) return Traffic::kCached;
  for (int output = 0; output < program.outputs; ++output) {
    if (leading_run(space, output) < kStreamedRun) return Traffic::kPrefetched;
  }
  return Traffic::kStreamed;
}

TileBudget tile_budget(const Space& space, const CacheSizes& caches, int threads) {
  std::int64_t per_element = 0;
  for (const std::int64_t bytes : space.itemsizes) per_element += bytes;
  const std::int64_t share =
      threads == 1 ? space.count() : space.count() / (threads * kTilesPerThread);
  const std::int64_t most =
      std::clamp<std::int64_t>(std::min(kMaxTileBytes, caches.per_core / 3) / per_element, 1,
                               std::max<std::int64_t>(share, 1));
  return {std::min(std::max(kTileBytes / per_element, kShortRow), most), most};
}

/// Taken whole, such rows are one long run, with no ragged ends between them.
bool cuts_short_adjacent_rows(const Plan& plan) {
  const Space& space = plan.space;
  const std::int64_t row = space.extents[0] * space.itemsizes[0];
  return space.rank() > 1 && plan.tile[0] < space.extents[0] && plan.tile[1] > 1 &&
         row <= kWholeRow && space.stride(1, 0) == row;
}

void choose_tiling(Plan& plan, const Limits& limits, int threads) {
  const Space& space = plan.space;
  const std::int64_t itemsize = space.itemsizes[0];
  const auto offset =
      static_cast<std::int64_t>((limits.output_address + space.origins[0]) % kCacheLine);
  bool& on_lines = plan.on_lines;
  on_lines = space.stride(0, 0) == itemsize && offset % itemsize == 0 &&
             (offset == 0 || space.extents[0] * itemsize >= kShiftedRow);
  for (int axis = 1; axis < space.rank(); ++axis)
    on_lines = on_lines && space.stride(axis, 0) % kCacheLine == 0;

  const TileBudget budget = tile_budget(space, limits.caches, threads);
  const bool streamed = plan.traffic == Traffic::kStreamed;
  plan.tile = choose_tile(space, budget, streamed && on_lines ? kRunsOnLines : kRuns);
  if (streamed && !on_lines && cuts_short_adjacent_rows(plan))
    plan.tile = choose_tile(space, budget, {space.extents[0] * itemsize, kInputRunOfWholeRows});
  if (on_lines && plan.traffic != Traffic::kCached && plan.tile[0] < space.extents[0] &&
      plan.tile[0] * itemsize % kCacheLine == 0) {
    plan.shift = offset / itemsize;
  }
}

/// How an operand can be reached if the first `axes` axes form the columns.
Access access_with(const Plan& plan, const Program& program, int operand, int axes) {
  const Space& space = plan.space;
  bool dense = true;
  bool repeated = operand >= program.outputs && !program.is_copy();
  std::int64_t run = space.itemsizes[operand];
  for (int axis = 0; axis < axes; ++axis) {
    dense = dense && space.stride(axis, operand) == run &&
            (axis == axes - 1 || plan.tile[axis] == space.extents[axis]);
    repeated = repeated && space.stride(axis, operand) == 0;
    run *= space.extents[axis];
  }
  if (dense) return Access::kInPlace;
  return repeated ? Access::kSplat : Access::kStaged;
}

/// Longer rows mean fewer row ends, but an operand that is not contiguous along them needs a mover.
bool should_lengthen_rows(const Plan& plan, const Program& program) {
  const int axes = plan.column_axes;
  if (axes == plan.space.rank()) return false;
  const std::int64_t columns = detail::product(plan.tile, 0, axes);
  const std::int64_t row_bytes = columns * plan.space.itemsizes[0];
  if (columns * program.widest < kCacheLine) return true;
  if (plan.tile[axes] == 1) return false;
  for (int operand = 0; operand < plan.space.operands; ++operand) {
    const Access now = access_with(plan, program, operand, axes);
    const bool loses = now != access_with(plan, program, operand, axes + 1);
    if (loses && (operand < program.outputs || row_bytes >= kShortRow)) return false;
    // Rows of whole lines would fall into a few cache sets, unless each is padded in scratch.
    if (now == Access::kStaged && row_bytes % kShortRow == 0) return false;
  }
  return true;
}

void choose_access(Plan& plan, const Program& program, bool delay_outputs) {
  while (should_lengthen_rows(plan, program)) ++plan.column_axes;
  for (int operand = 0; operand < plan.space.operands; ++operand) {
    Access access = access_with(plan, program, operand, plan.column_axes);
    if (operand < program.outputs && access == Access::kInPlace &&
        (plan.traffic == Traffic::kStreamed || delay_outputs)) {
      access = Access::kWritten;
    }
    plan.access.push_back(access);
  }
  plan.direct = program.is_copy() && plan.access[0] != Access::kWritten;
}

/// The staged input with the most bytes, if those are the most of all inputs; else the output.
int leading_operand(const Plan& plan, const Program& program) {
  std::int64_t balance = 0;
  std::int64_t most = 0;
  int leader = 0;
  for (int input = program.outputs; input < plan.space.operands; ++input) {
    const std::int64_t bytes = plan.space.footprint(input);
    const bool staged = plan.access[input] == Access::kStaged;
    balance += staged ? bytes : -bytes;
    if (staged && bytes > most) {
      most = bytes;
      leader = input;
    }
  }
  return balance >= 0 ? leader : 0;
}

/// Tiles follow each other along the input, where the hardware's prefetcher then runs ahead; stores
/// need no such help. But only for a band of output rows: the pages of those stay in the TLB, and
/// their ragged ends in the writer, until the tiles beside them come.
void choose_walk(Plan& plan, const Program& program) {
  const Space& space = plan.space;
  plan.band_axis = space.rank() - 1;
  plan.band_tiles = plan.tiles_along(plan.band_axis);
  if (const int leader = plan.traffic == Traffic::kCached ? 0 : leading_operand(plan, program);
      leader != 0) {
    const std::int64_t band_rows = std::max<std::int64_t>(
        PendingLines::kRows, plan.on_lines ? kPage / space.itemsizes[leader] : 0);
    std::int64_t rows = detail::product(plan.tile, plan.column_axes, space.rank());
    for (const int axis : space.fastest_axes(leader)) {
      const std::int64_t tiles = plan.tiles_along(axis);
      if (tiles == 1) continue;
      if (2 * rows > band_rows) break;
      // The writer has room for the ends of a band's rows, and not for those of rows between them.
      if (!plan.on_lines && axis < plan.first_row_axis()) break;
      plan.walk.push_back(axis);
      if (rows * tiles > band_rows) {
        plan.band_axis = axis;
        plan.band_tiles = ceil_div(tiles, ceil_div(tiles, band_rows / rows));
      }
      rows *= tiles;
    }
  }
  for (int axis = 0; axis < space.rank(); ++axis) {
    if (std::find(plan.walk.begin(), plan.walk.end(), axis) == plan.walk.end())
      plan.walk.push_back(axis);
  }
}

}  // namespace

Plan make_plan(const Program& program, std::span<const Layout* const> layouts,
               const Limits& limits) {
  Plan plan;
  plan.space = Space::of(layouts, program.dtypes);
  const int threads = choose_threads(plan.space, program, limits.threads);
  plan.traffic = choose_traffic(plan.space, program, limits.caches, threads);
  choose_tiling(plan, limits, threads);
  plan.threads = static_cast<int>(std::min<std::int64_t>(threads, plan.tile_count()));
  choose_access(plan, program, limits.delay_outputs);
  choose_walk(plan, program);

  const bool chunks =
      program.temporaries > 0 ||
      (!program.is_copy() && (plan.traffic == Traffic::kStreamed || limits.delay_outputs));
  const std::int64_t chunk_bytes =
      std::min(kChunkBytes, kMaxTemporaryBytes / std::max(program.temporaries, 1));
  plan.chunk = chunks ? std::max<std::int64_t>(chunk_bytes / program.widest, 1)
                      : detail::product(plan.tile, 0, plan.space.rank());
  return plan;
}

}  // namespace tblob::core
