#include "plan/tile.hpp"

#include <algorithm>

#include "platform/platform.hpp"

namespace tblob::core {
namespace {

/// A tile with more rows than a pixel has channels grows to only this fraction of the budget: its
/// moved inputs then stay in the first-level cache, and it reads fewer of their rows at once.
constexpr std::int64_t kRowsDivisor = 4;
/// An input that is broadcast along output rows of this length is read so seldom that the tile's
/// shape ignores it.
constexpr std::int64_t kLongRepeat = 16;

std::int64_t volume(const Shape& tile) {
  return detail::product(tile, 0, static_cast<int>(tile.size()));
}

int cut_axes(const Space& space, const Shape& tile) {
  int count = 0;
  for (int axis = 0; axis < space.rank(); ++axis)
    count += tile[axis] > 1 && tile[axis] < space.extents[axis] ? 1 : 0;
  return count;
}

/// Grows the tile to `wanted`, or to the whole axis if less than half a tile would remain.
void extend(Shape& tile, const Space& space, int axis, std::int64_t wanted) {
  const std::int64_t extent = space.extents[axis];
  tile[axis] = std::max(
      tile[axis], wanted > 1 && extent <= wanted + wanted / 2 ? extent : std::min(wanted, extent));
}

/// Extends the tile along an operand's fastest axes until its runs have `bytes`, or end in a gap.
void cover_run(Shape& tile, const Space& space, int operand, std::int64_t bytes) {
  std::int64_t run = space.itemsizes[operand];
  for (const int axis : space.fastest_axes(operand)) {
    const std::int64_t step = std::abs(space.stride(axis, operand));
    if (run >= bytes || step >= run + kCacheLine) break;
    extend(tile, space, axis, ceil_div(bytes, step));
    if (tile[axis] < space.extents[axis]) break;
    run += step * (tile[axis] - 1);
  }
}

Shape cover_runs(const Space& space, RunLengths runs) {
  Shape tile(space.rank(), 1);
  cover_run(tile, space, 0, runs.output);
  for (int operand = 1; operand < space.operands; ++operand) {
    if (space.stride(0, operand) == 0 && space.extents[0] >= kLongRepeat) continue;
    Shape wider = tile;
    cover_run(wider, space, operand, runs.input);
    if (cut_axes(space, wider) < kMaxCutAxes) tile = wider;
  }
  return tile;
}

/// Makes the tiles along an axis about equally long. If they are long enough, their length is
/// rounded up to whole cache lines and to a multiple of `grain`.
std::int64_t balance(const Space& space, int axis, std::int64_t length, std::int64_t grain) {
  const std::int64_t extent = space.extents[axis];
  if (length == 1 || length == extent) return length;
  length = ceil_div(extent, ceil_div(extent, length));
  for (int operand = 0; operand < space.operands; ++operand) {
    const std::int64_t step = std::abs(space.stride(axis, operand));
    if (step == 0) continue;
    const std::int64_t per_line = kCacheLine / std::min(step & -step, kCacheLine);
    if (2 * per_line <= 3 * length / 2 + 1 || step == space.itemsizes[operand])
      grain = std::max(grain, per_line);
  }
  return grain > 2 * length ? length : std::min(round_up(length, grain), extent);
}

}  // namespace

Shape choose_tile(const Space& space, TileBudget budget, RunLengths runs) {
  if (space.count() <= budget.least) return space.extents;
  runs.output = std::max(runs.output, budget.block * space.itemsizes[0]);
  Shape tile = cover_runs(space, runs);
  while (volume(tile) > budget.most) {
    (runs.input >= runs.output ? runs.input : runs.output) /= 2;
    tile = cover_runs(space, runs);
  }
  const bool has_rows = volume(tile) > kMostChannels * *std::max_element(tile.begin(), tile.end());
  const std::int64_t least = has_rows ? budget.least / kRowsDivisor : budget.least;
  for (int axis = 0; axis < space.rank(); ++axis) {
    const std::int64_t others = volume(tile) / tile[axis];
    extend(tile, space, axis, least / others);
    if (tile[axis] < space.extents[axis]) break;
  }
  for (int axis = 0; axis < space.rank(); ++axis)
    tile[axis] = balance(space, axis, tile[axis], axis == 0 ? budget.block : 1);
  return tile;
}

}  // namespace tblob::core
