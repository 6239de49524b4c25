#pragma once

#include <span>

#include "plan/tables.hpp"

namespace tblob::core {

/// Walks a plan's tiles, and keeps where each starts in each operand.
class Cursor {
 public:
  /// `origins` has where the plan's loops start in each operand.
  Cursor(const Plan& plan, const Tables& tables, std::span<std::byte* const> origins)
      : plan_(plan), tables_(tables), origins_(origins) {}

  void seek(std::int64_t tile) {
    std::copy(origins_.begin(), origins_.end(), starts_.begin());
    std::fill_n(index_.begin(), plan_.space.rank(), 0);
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

  std::span<std::byte* const> starts() const { return {starts_.data(), origins_.size()}; }

  const TileShape& shape() const {
    std::size_t number = 0;
    for (std::size_t bit = 0; bit < tables_.ragged_axes.size(); ++bit) {
      if (is_last_along(tables_.ragged_axes[bit])) number |= std::size_t{1} << bit;
    }
    if (plan_.shift != 0 && index_[0] == 0) number += tables_.shapes.size() / 2;
    return tables_.shapes[number];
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
  const Tables& tables_;
  std::span<std::byte* const> origins_;
  std::array<std::int64_t, TB_MAX_NDIM> index_;
  std::array<std::byte*, kMaxOperands> starts_;
  std::int64_t band_start_ = 0;
  std::int64_t band_end_ = 0;
};

}  // namespace tblob::core
