#pragma once

#include <span>

#include "plan/schedule.hpp"

namespace tblob::core {

/// Walks a plan's tiles, and keeps where each starts in each operand.
class Cursor {
 public:
  Cursor(const Plan& plan, const Schedule& schedule, std::span<std::byte* const> origins,
         Arena& arena)
      : plan_(plan),
        schedule_(schedule),
        origins_(origins),
        index_(arena.take<std::int64_t>(plan.space.rank())),
        starts_(arena.take<std::byte*>(plan.space.operands)) {}

  void seek(std::int64_t tile) {
    std::copy(origins_.begin(), origins_.end(), starts_.begin());
    std::fill(index_.begin(), index_.end(), 0);
    const std::int64_t all_bands = plan_.tiles_along(plan_.band_axis);
    const std::int64_t per_band = plan_.tile_count() / all_bands * plan_.band_tiles;
    const std::int64_t band_start = tile / per_band * plan_.band_tiles;
    enter_band(band_start * plan_.tile[plan_.band_axis]);
    tile %= per_band;
    for (std::size_t i = 0; tile > 0; ++i) {
      const int axis = plan_.walk[i];
      const std::int64_t tiles = axis == plan_.band_axis
                                     ? std::min(plan_.band_tiles, all_bands - band_start)
                                     : plan_.tiles_along(axis);
      move(axis, tile % tiles * plan_.tile[axis]);
      tile /= tiles;
    }
  }

  /// There must be a next tile.
  void advance() {
    for (const int axis : plan_.walk) {
      const bool banded = axis == plan_.band_axis;
      if (index_[axis] + plan_.tile[axis] < (banded ? band_end_ : plan_.tiled_extent(axis)))
        return move(axis, plan_.tile[axis]);
      move(axis, (banded ? band_start_ : 0) - index_[axis]);
    }
    enter_band(band_end_);
  }

  std::span<std::byte* const> starts() const { return starts_; }

  const TileShape& shape() const {
    std::size_t number = 0;
    for (std::size_t bit = 0; bit < schedule_.ragged_axes.size(); ++bit) {
      if (is_last_along(schedule_.ragged_axes[bit])) number |= std::size_t{1} << bit;
    }
    if (plan_.shift != 0 && index_[0] == 0) number += schedule_.shapes.size() / 2;
    return schedule_.shapes[number];
  }

 private:
  bool is_last_along(int axis) const {
    return index_[axis] + plan_.tile[axis] >= plan_.tiled_extent(axis);
  }

  std::int64_t position(int axis) const {
    return axis == 0 ? std::max<std::int64_t>(index_[0] - plan_.shift, 0) : index_[axis];
  }

  void enter_band(std::int64_t start) {
    const int axis = plan_.band_axis;
    band_start_ = start;
    band_end_ = std::min(start + plan_.band_tiles * plan_.tile[axis], plan_.tiled_extent(axis));
    move(axis, start - index_[axis]);
  }

  void move(int axis, std::int64_t steps) {
    if (steps == 0) return;
    const std::int64_t before = position(axis);
    index_[axis] += steps;
    steps = position(axis) - before;
    for (int operand = 0; operand < plan_.space.operands; ++operand)
      starts_[operand] += steps * plan_.space.stride(axis, operand);
  }

  const Plan& plan_;
  const Schedule& schedule_;
  std::span<std::byte* const> origins_;
  std::span<std::int64_t> index_;
  std::span<std::byte*> starts_;
  std::int64_t band_start_ = 0;
  std::int64_t band_end_ = 0;
};

}  // namespace tblob::core
