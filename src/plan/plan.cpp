#include "plan/plan.hpp"

#include <algorithm>

#include "kernels/pending_lines.hpp"
#include "kernels/stage.hpp"
#include "plan/tile.hpp"

namespace tblob::core {
namespace {

/// The usual size of a tile, over all operands. Each tile prefetches the next, so this is also the
/// prefetch distance. Half of it would slow a plain add by about 5%, through the overhead per tile.
constexpr std::int64_t kTileBytes = 64 * kKiB;
/// The largest tile. A tile, its scratch and the next tile must fit the second-level cache
/// together.
constexpr std::int64_t kMaxTileBytes = 256 * kKiB;
/// The fewest elements that a tile of many operands shrinks to, so that its rows still hold blocks.
constexpr std::int64_t kLeastTile = 256;
/// The size of a buffer for the widest operand. It stays in the first-level cache, and the
/// streaming stores of one chunk overlap with computing the next.
constexpr std::int64_t kChunkBytes = 4 * kKiB;
/// The contiguous bytes that a tile of a transpose covers in the output and in each input. Ragged
/// output rows need long runs, so that their partial cache lines are a small share.
struct TileRuns {
  RunLengths cached;  ///< Where stores go through the cache. The others are streamed.
  RunLengths ragged;
  RunLengths formula;
  RunLengths copy;
  RunLengths copy_of_rows;  ///< The fastest axis stays, as where attention heads are permuted.
};
/// For CacheSizes::follows_streams. Short output runs keep the number of input rows low enough for
/// the hardware's prefetcher, and long input runs give it time to get ahead.
constexpr TileRuns kRunsForHardware{{256, 256}, {256, 1024}, {128, 2048}, {128, 2048}, {128, 2048}};
/// Where tblob's own prefetches do that work, longer output runs are worth more.
constexpr TileRuns kRunsForSoftware{{512, 512}, {1024, 320}, {1024, 320}, {256, 768}, {256, 2048}};
/// A formula's tile reads no more rows of a transposed input. They would not stay in the cache
/// where those lie a power of 2 apart, as in casting a matrix of weights to float16.
constexpr std::int64_t kMostColumns = 256;
/// On AMD's processors, streaming to many rows that lie a multiple of this apart, a line to each in
/// turn, takes half as long again as going through scratch.
constexpr std::int64_t kCrowdedPitch = kKiB;
/// A tile covers ragged output rows of up to this many bytes whole, since adjacent rows then form
/// one run without partial cache lines. Its input runs shrink to make room.
constexpr std::int64_t kWholeRow = 3 * kKiB;
constexpr std::int64_t kInputRunOfWholeRows = 128;
/// Rows with fewer bytes than this in a copy, or fewer blocks in a formula, are merged into longer
/// ones even if an input must then be moved: their partial blocks would cost more. Adding a bias
/// to rows of 48 floats is such a case.
constexpr std::int64_t kShortCopyRow = 256;
constexpr std::int64_t kShortRowBlocks = 4;
/// From this many blocks, stages stream a ragged row directly and not through a buffer. Each of its
/// two ends costs an extra block, which a shorter row would notice.
constexpr std::int64_t kLongRowBlocks = 16;
/// Rows of this many elements are never merged as too short, so an input with one value for each
/// takes no room in a tile.
constexpr std::int64_t kLongRow = kShortRowBlocks * kRegisters * kWidestVector;
/// Each thread gets at least this many tiles, so that one tile more or less matters little.
constexpr std::int64_t kTilesPerThread = 4;
/// Only rows of this many bytes are shifted onto cache lines, since that adds a tile to each row.
constexpr std::int64_t kShiftedRow = 1024;
/// The hardware's prefetcher starts afresh on each page.
constexpr std::int64_t kPage = 4 * kKiB;
/// It runs on over a gap of this size, such as the border of a padded image.
constexpr std::int64_t kBorderBytes = 256;
/// An operand this small stays cached between tiles.
constexpr std::int64_t kResidentBytes = 64 * kKiB;
/// The most of a last-level cache that a call may count on, however large a server's is.
/// Counting on a quarter of Emerald Rapids' 260 MiB makes transposes of 30 MB a third slower.
constexpr std::int64_t kOwnSharedCache = 24 * kMiB;
/// As much as a group of AMD's cores shares.
constexpr std::int64_t kFastSharedCache = 32 * kMiB;
/// A mover costs about as much as this many additions.
constexpr std::int64_t kMoverCost = 4;

/// The bytes that an operand has without a gap, along the space's first axes. After a page, gaps of
/// up to `slack` bytes do not count.
std::int64_t leading_run(const Space& space, int operand, std::int64_t slack = 0) {
  std::int64_t run = space.itemsizes[operand];
  for (int axis = 0; axis < space.rank(); ++axis) {
    const std::int64_t gap = space.stride(axis, operand) - run;
    if (gap < 0 || gap > (run < kPage ? 0 : slack)) break;
    run = (run + gap) * space.extents[axis];
  }
  return run;
}

/// Whether every operand that is too large to stay cached is accessed in long contiguous runs.
bool is_sequential(const Space& space) {
  for (int operand = 0; operand < space.operands; ++operand) {
    if (leading_run(space, operand, kBorderBytes) < 2 * kPage &&
        space.footprint(operand) > kResidentBytes)
      return false;
  }
  return true;
}

/// Whether the operands differ only in where a few channels lie, and so are a few long runs each.
bool has_only_channels(const Space& space) {
  const int axis = space.extents[0] <= kMostChannels ? 1 : 0;
  if (axis == space.rank() || space.extents[axis] < 2 * kPage) return false;
  for (int operand = 0; operand < space.operands; ++operand) {
    if (std::abs(space.stride(axis, operand)) > kMostChannels * space.itemsizes[operand])
      return false;
  }
  return true;
}

Traffic choose_traffic(const Space& space, const Target& target, int threads) {
  const CacheSizes& caches = target.caches;
  std::int64_t bytes = 0;
  for (int operand = 0; operand < space.operands; ++operand) bytes += space.footprint(operand);
  if (bytes <= cached_bytes(caches, threads, is_sequential(space) || has_only_channels(space)) /
                   target.repeats)
    return Traffic::kCached;
  // The hardware that needs prefetches has a fast last level, and a result that stays there is
  // written and read again in half the time.
  const bool may_stay = !caches.follows_streams &&
                        bytes <= std::min(caches.shared, kFastSharedCache) / target.repeats;
  if (!target.may_stream || may_stay) return Traffic::kPrefetched;
  for (int output = 0; output < space.outputs; ++output) {
    // A streaming store would evict the line that has just been read.
    if (space.trailing[output] || leading_run(space, output) < kStreamedRun)
      return Traffic::kPrefetched;
  }
  return Traffic::kStreamed;
}

TileBudget tile_budget(const Space& space, const Work& work, const CacheSizes& caches,
                       int threads) {
  std::int64_t per_element = 0;
  for (int operand = 0; operand < space.operands; ++operand) {
    const bool is_one_a_row = space.stride(0, operand) == 0 && space.extents[0] >= kLongRow;
    if (!is_one_a_row && !space.fastest_axes(operand).empty())
      per_element += space.itemsizes[operand];
  }
  const std::int64_t share =
      threads == 1 ? space.count() : space.count() / (threads * kTilesPerThread);
  const std::int64_t most =
      std::clamp<std::int64_t>(std::min(kMaxTileBytes, caches.per_core / 3) / per_element, 1,
                               std::max<std::int64_t>(share, 1));
  return {std::min(std::max(kTileBytes / per_element, kLeastTile), most), most, work.block};
}

/// Whether the space is a single contiguous row. Tiles then only prefetch and divide the work.
bool is_flat(const Space& space) {
  for (int operand = 0; operand < space.operands; ++operand) {
    const std::int64_t stride = space.stride(0, operand);
    if (stride != 0 && stride != space.itemsizes[operand]) return false;
  }
  return space.rank() == 1;
}

/// Whether the tile cuts output rows that are short and adjacent: see kWholeRow.
bool cuts_short_adjacent_rows(const Plan& plan) {
  const Space& space = plan.space;
  const std::int64_t row = space.extents[0] * space.itemsizes[0];
  return space.rank() > 1 && plan.tile[0] < space.extents[0] && plan.tile[1] > 1 &&
         row <= kWholeRow && space.stride(1, 0) == row;
}

/// Whether the output's rows that a transposer writes together lie a large power of 2 apart.
bool has_crowded_rows(const Space& space) {
  const Axes axes = space.fastest_axes(space.operands - 1);
  return !axes.empty() && space.extents[axes[0]] > kMostChannels &&
         space.stride(axes[0], 0) % kCrowdedPitch == 0;
}

RunLengths runs_for(const Plan& plan, const CacheSizes& caches) {
  const TileRuns& runs = caches.follows_streams ? kRunsForHardware : kRunsForSoftware;
  if (plan.traffic != Traffic::kStreamed) return runs.cached;
  if (!plan.on_lines) return runs.ragged;
  if (!plan.is_copy())
    return {std::min(runs.formula.output, kMostColumns * plan.space.itemsizes[0]),
            runs.formula.input};
  return plan.space.stride(0, 1) == plan.space.itemsizes[1] ? runs.copy_of_rows : runs.copy;
}

void choose_tiling(Plan& plan, const Work& work, const Target& target, const Division& division) {
  const Space& space = plan.space;
  if (plan.traffic == Traffic::kCached && is_flat(space)) {
    const std::int64_t grain = std::max(work.block, kCacheLine);
    plan.tile = {
        std::min(round_up(ceil_div(space.count(), division.shares), grain), space.count())};
    return;
  }
  const std::int64_t itemsize = space.itemsizes[0];
  const auto offset =
      static_cast<std::int64_t>((target.output_address + space.origins[0]) % kCacheLine);
  bool& on_lines = plan.on_lines;
  on_lines = space.stride(0, 0) == itemsize && offset % itemsize == 0 &&
             (offset == 0 || space.extents[0] * itemsize >= kShiftedRow);
  for (int axis = 1; axis < space.rank(); ++axis)
    on_lines = on_lines && space.stride(axis, 0) % kCacheLine == 0;

  const TileBudget budget = tile_budget(space, work, target.caches, division.threads);
  const bool streamed = plan.traffic == Traffic::kStreamed;
  plan.streams_scattered = target.caches.follows_streams || !has_crowded_rows(space);
  plan.tile = choose_tile(space, budget, runs_for(plan, target.caches));
  if (streamed && !on_lines && cuts_short_adjacent_rows(plan))
    plan.tile = choose_tile(space, budget, {space.extents[0] * itemsize, kInputRunOfWholeRows});
  if (on_lines && plan.traffic != Traffic::kCached && plan.tile[0] < space.extents[0] &&
      plan.tile[0] * itemsize % kCacheLine == 0) {
    plan.shift = offset / itemsize;
  }
  plan.starts_on_lines = plan.shift * itemsize == offset;
  for (int axis = 0; axis < space.rank(); ++axis) {
    if (plan.tile[axis] < space.extents[axis])
      plan.starts_on_lines &= plan.tile[axis] * space.stride(axis, 0) % kCacheLine == 0;
  }
}

/// How an operand can be reached if the first `axes` axes form the columns.
Access access_with(const Plan& plan, int operand, int axes) {
  const Space& space = plan.space;
  bool dense = true;
  bool repeated = operand >= space.outputs && !plan.is_copy();
  std::int64_t run = space.itemsizes[operand];
  for (int axis = 0; axis < axes; ++axis) {
    dense = dense && space.stride(axis, operand) == run &&
            (axis == axes - 1 || plan.tile[axis] == space.extents[axis]);
    repeated = repeated && space.stride(axis, operand) == 0;
    run *= space.extents[axis];
  }
  if (dense) return Access::kInPlace;
  if (!repeated) return Access::kMoved;
  return space.fastest_axes(operand).empty() ? Access::kOnce : Access::kEachRow;
}

/// Longer rows mean fewer row ends, but an operand that is not contiguous along them needs a mover.
bool should_lengthen_rows(const Plan& plan, const Work& work) {
  const int axes = plan.column_axes;
  if (axes == plan.space.rank()) return false;
  const std::int64_t columns = detail::product(plan.tile, 0, axes);
  const std::int64_t row_bytes = columns * plan.space.itemsizes[0];
  if (plan.is_copy() ? row_bytes < kCacheLine : columns < work.block) return true;
  if (plan.tile[axes] == 1) return false;
  const bool is_short = plan.is_copy()
                            ? row_bytes < kShortCopyRow
                            : columns < kShortRowBlocks * work.block && columns % work.block != 0;
  for (int operand = 0; operand < plan.space.operands; ++operand) {
    const Access now = access_with(plan, operand, axes);
    const bool loses = now != access_with(plan, operand, axes + 1);
    if (loses && (operand < plan.space.outputs || !is_short)) return false;
    if (now == Access::kMoved && crowds_cache_sets(row_bytes)) return false;
  }
  return true;
}

/// For an output with contiguous rows, whose stores are to bypass the cache.
Access streamed_access(const Plan& plan, const Work& work, const Target& target) {
  if (plan.is_copy()) return Access::kStreamed;
  const std::int64_t columns = detail::product(plan.tile, 0, plan.column_axes);
  const bool reaches_lines = target.output_address % plan.space.itemsizes[0] == 0 &&
                             (plan.on_lines || columns >= kLongRowBlocks * work.block);
  return plan.route == Route::kStages && plan.space.outputs == 1 && reaches_lines
             ? Access::kStreamed
             : Access::kBuffered;
}

void choose_access(Plan& plan, const Work& work, const Target& target) {
  const Space& space = plan.space;
  while (should_lengthen_rows(plan, work)) ++plan.column_axes;
  bool has_buffers = plan.route == Route::kCallback;
  for (int operand = 0; operand < space.operands; ++operand) {
    Access access = access_with(plan, operand, plan.column_axes);
    if (operand < space.outputs && access == Access::kInPlace && plan.traffic == Traffic::kStreamed)
      access = streamed_access(plan, work, target);
    plan.access.push_back(access);
    has_buffers |= access == Access::kBuffered;
  }
  if (plan.is_copy() && plan.streams()) plan.route = Route::kWrite;
  if (has_buffers) {
    const std::int64_t widest = *std::max_element(space.itemsizes.begin(), space.itemsizes.end());
    plan.chunk = std::min(round_up(kChunkBytes / widest, work.block),
                          detail::product(plan.tile, 0, space.rank()));
  }
}

/// The operand in whose memory order tiles are visited: the largest moved input if moved inputs
/// have at least half of all input bytes, and otherwise the output.
int leading_operand(const Plan& plan) {
  std::int64_t balance = 0;
  std::int64_t most = 0;
  int leader = 0;
  for (int input = plan.space.outputs; input < plan.space.operands; ++input) {
    const std::int64_t bytes = plan.space.footprint(input);
    const bool moved = plan.access[input] == Access::kMoved;
    balance += moved ? bytes : -bytes;
    if (moved && bytes > most) {
      most = bytes;
      leader = input;
    }
  }
  return balance >= 0 ? leader : 0;
}

/// Visits tiles in the input's memory order, so that the hardware's prefetcher can run ahead.
/// Stores need no prefetching. The walk stays within a band of output rows, which is small enough
/// that their pages are still in the TLB, and their partial cache lines still buffered in the
/// writer, when the neighbouring tiles are reached.
void choose_walk(Plan& plan) {
  const Space& space = plan.space;
  plan.band_axis = space.rank() - 1;
  plan.band_tiles = plan.tiles_along(plan.band_axis);
  if (const int leader = plan.traffic == Traffic::kCached ? 0 : leading_operand(plan);
      leader != 0) {
    const std::int64_t band_rows = std::max<std::int64_t>(
        PendingLines::kRows, plan.on_lines ? kPage / space.itemsizes[leader] : 0);
    std::int64_t rows = detail::product(plan.tile, plan.column_axes, space.rank());
    for (const int axis : space.fastest_axes(leader)) {
      const std::int64_t tiles = plan.tiles_along(axis);
      if (tiles == 1) {
        plan.walk.push_back(axis);
        continue;
      }
      if (2 * rows > band_rows) break;
      // The writer can buffer the partial cache lines of the band's own rows, and no others.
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

/// A slab's inputs have been prefetched with the slab before it.
void choose_prefetches(Plan& plan, const Target& target) {
  const bool is_followed =
      (target.caches.follows_streams || target.repeats > 1) && is_sequential(plan.space);
  const bool needs_help = plan.traffic != Traffic::kCached && !is_followed;
  for (int operand = 0; operand < plan.space.operands && needs_help; ++operand) {
    // A mover's loop over a column has as many loads under way as prefetches would.
    const Axes axes = plan.space.fastest_axes(operand);
    if (!axes.empty() && std::abs(plan.space.stride(axes[0], operand)) >= kCacheLine) continue;
    if (plan.access[operand] < Access::kStreamed && plan.space.footprint(operand) > kResidentBytes)
      plan.prefetched.push_back(operand);
  }
}

}  // namespace

std::int64_t cached_bytes(const CacheSizes& caches, int threads, bool is_sequential) {
  // Other cores share the last level, so only a part of it is counted on. A sequential call counts
  // on more, since it loses little if the data has been evicted.
  const std::int64_t share = caches.shared / 4 * (is_sequential ? 3 : 1);
  return std::max(caches.per_core * threads, std::min(share, kOwnSharedCache));
}

std::int64_t amount_of_work(const Space& space, const Work& work) {
  std::int64_t per_element = work.cost;
  for (int operand = 0; operand < space.operands; ++operand) {
    if (space.fastest_axes(operand).empty()) continue;
    const bool moved = space.stride(0, operand) != 0 && leading_run(space, operand) < kCacheLine;
    per_element += space.itemsizes[operand] * (moved ? kMoverCost : 1);
  }
  return space.count() / ceil_div(kWorkPerThread, per_element);
}

Plan make_plan(Space space, const Work& work, const Target& target) {
  Plan plan;
  plan.space = std::move(space);
  plan.space.trailing = target.trailing;
  plan.route = work.route;
  const Division wanted = Division::of(amount_of_work(plan.space, work), target.threads);
  plan.traffic = choose_traffic(plan.space, target, wanted.threads);
  choose_tiling(plan, work, target, wanted);
  plan.division = Division::of(wanted.work, target.threads, plan.tile_count());
  choose_access(plan, work, target);
  choose_walk(plan);
  choose_prefetches(plan, target);
  return plan;
}

}  // namespace tblob::core
