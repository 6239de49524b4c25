#include "plan/tables.hpp"

#include <algorithm>

#include "kernels/stage.hpp"
#include "plan/lines.hpp"
#include "plan/tile.hpp"

namespace tblob::core {
namespace {

class ShapeCompiler {
 public:
  ShapeCompiler(const Plan& plan, const Shape& tile, ShuffleTraits traits, Arena& arena)
      : plan_(plan), space_(plan.space), tile_(tile), traits_(traits), arena_(arena) {
    for (int axis = plan.column_axes; axis < space_.rank(); ++axis) {
      if (tile[axis] > 1) row_axes_.push_back(axis);
    }
  }

  /// Raises `scratch_bytes` to what this shape needs.
  TileShape compile(std::span<std::int64_t> scratch_bytes) {
    TileShape shape;
    shape.columns = detail::product(tile_, 0, plan_.column_axes);
    shape.rows = row_axes_.empty() ? 1 : tile_[row_axes_[0]];
    shape.sheets = detail::product(tile_, plan_.column_axes, space_.rank()) / shape.rows;
    const std::span<TileOperand> operands = arena_.take<TileOperand>(space_.operands);
    std::uninitialized_default_construct(operands.begin(), operands.end());
    if (const std::optional<Move> move = direct_move()) {
      operands[1].move = *move;
      shape.is_one_move = true;
    } else {
      for (int i = 0; i < space_.operands; ++i) place(i, operands[i], scratch_bytes[i]);
    }
    shape.operands = operands;
    if (!plan_.prefetched.empty()) shape.lines = lines_to_prefetch();
    return shape;
  }

 private:
  Strides strides_of(int operand) const {
    Strides strides;
    for (int axis = 0; axis < space_.rank(); ++axis)
      strides.push_back(space_.stride(axis, operand));
    return strides;
  }

  /// Axes along which the destination does not move are left out.
  Move move_between(const Strides& from, const Strides& to, int operand) const {
    MoveAxes axes;
    for (int axis = 0; axis < space_.rank(); ++axis) {
      if (to[axis] != 0) axes.push_back({tile_[axis], {from[axis], to[axis]}});
    }
    return compile_move(axes, space_.itemsizes[operand], traits_, arena_);
  }

  /// A copy that streams needs no mover where the transposer can write whole cache lines.
  std::optional<Move> direct_move() const {
    if (plan_.route == Route::kMove) return move_between(strides_of(1), strides_of(0), 1);
    if (plan_.route != Route::kWrite || plan_.access[1] != Access::kMoved ||
        !plan_.starts_on_lines || !plan_.streams_scattered)
      return std::nullopt;
    Move move = move_between(strides_of(1), strides_of(0), 1);
    std::int64_t offsets = std::ssize(move.column_from) * move.unit;
    for (const std::int64_t row : move.row_to) offsets |= row;
    for (const Offsets start : move.starts) offsets |= start.to;
    move.streams = move.mover == Mover::kTranspose && kCacheLine % move.unit == 0 &&
                   offsets % kCacheLine == 0 &&
                   std::ssize(move.row_to) * move.unit >= kWidestVector;
    return move.streams ? std::optional(move) : std::nullopt;
  }

  void place(int operand, TileOperand& placed, std::int64_t& scratch_bytes) const {
    Strides seen = strides_of(operand);
    if (plan_.access[operand] == Access::kMoved) {
      const Strides own = seen;
      std::int64_t bytes = space_.itemsizes[operand];
      for (int axis = 0; axis < plan_.column_axes; ++axis)
        seen[axis] = std::exchange(bytes, bytes * tile_[axis]);
      if (crowds_cache_sets(bytes)) bytes += kCacheLine;
      for (int axis = plan_.column_axes; axis < space_.rank(); ++axis) {
        // Rows that repeat are moved once.
        if (own[axis] != 0) seen[axis] = std::exchange(bytes, bytes * tile_[axis]);
      }
      scratch_bytes = std::max(scratch_bytes, bytes);
      placed.move = operand < space_.outputs ? move_between(seen, own, operand)
                                             : move_between(own, seen, operand);
    }
    MoveAxes outer;
    for (std::size_t i = 1; i < row_axes_.size(); ++i)
      outer.push_back({tile_[row_axes_[i]], {seen[row_axes_[i]], 0}});
    placed.pitch = row_axes_.empty() ? 0 : seen[row_axes_[0]];
    placed.sheets = enumerate(outer, {}, arena_);
  }

  /// Whether the operand's runs in the next tile start where these end.
  bool goes_on(int operand) const {
    const Axes axes = space_.fastest_axes(operand);
    const auto is_cut = [&](int axis) { return plan_.tiles_along(axis) > 1; };
    const auto* const own = std::ranges::find_if(axes, is_cut);
    if (own == axes.end() || *own != *std::ranges::find_if(plan_.walk, is_cut)) return false;
    return space_.stride(*own, operand) > 0 && space_.stride(*own, operand) <= kCacheLine;
  }

  Lines lines_to_prefetch() const {
    LineLister lister(arena_);
    for (const int operand : plan_.prefetched)
      lister.add(operand, space_.itemsizes[operand], tile_, strides_of(operand), goes_on(operand));
    return lister.lines();
  }

  const Plan& plan_;
  const Space& space_;
  const Shape& tile_;
  ShuffleTraits traits_;
  Arena& arena_;
  Axes row_axes_;
};

}  // namespace

Tables make_tables(const Plan& plan, ShuffleTraits traits, Arena& arena) {
  Tables tables;
  for (int axis = 0; axis < plan.space.rank(); ++axis) {
    if (plan.tiled_extent(axis) % plan.tile[axis] != 0) tables.ragged_axes.push_back(axis);
  }
  const std::span<std::int64_t> scratch_bytes = arena.take<std::int64_t>(plan.space.operands);
  std::fill(scratch_bytes.begin(), scratch_bytes.end(), 0);
  const std::span<TileShape> shapes =
      arena.take<TileShape>((plan.shift != 0 ? 2 : 1) << tables.ragged_axes.size());
  for (std::size_t number = 0; number < shapes.size(); ++number) {
    Shape tile = plan.tile;
    for (std::size_t bit = 0; bit < tables.ragged_axes.size(); ++bit) {
      const int axis = tables.ragged_axes[bit];
      if ((number >> bit & 1) != 0) tile[axis] = plan.tiled_extent(axis) % plan.tile[axis];
    }
    if (number >> tables.ragged_axes.size() != 0) tile[0] = plan.tile[0] - plan.shift;
    shapes[number] = ShapeCompiler(plan, tile, traits, arena).compile(scratch_bytes);
  }
  tables.shapes = shapes;
  tables.scratch_bytes = scratch_bytes;
  return tables;
}

}  // namespace tblob::core
