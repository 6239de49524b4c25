#include "plan/moves.hpp"

#include <algorithm>
#include <bit>

#include "program/domain.hpp"

namespace tblob::core {
namespace {

/// If the destination's fastest axis is shorter than this, the longest axis becomes the inner loop.
constexpr std::int64_t kShortLoop = 8;
/// Up to this many channels, byte shuffles beat the transposer, whose vectors would be mostly
/// empty.
constexpr std::int64_t kFewChannels = 4;

void reverse(MoveAxis& axis, Offsets& origin) {
  origin.from += (axis.extent - 1) * axis.step.from;
  origin.to += (axis.extent - 1) * axis.step.to;
  axis.step = {-axis.step.from, -axis.step.to};
}

Copy normalize(const MoveAxes& axes, std::int64_t itemsize) {
  Copy copy{{}, itemsize, {}};
  MoveAxes sorted;
  for (MoveAxis axis : axes) {
    if (axis.extent == 1) continue;
    if (axis.step.to < 0) reverse(axis, copy.origin);
    insert_sorted(sorted, axis, [](const MoveAxis& own) { return own.step.to; });
  }
  for (const MoveAxis& axis : sorted) {
    const MoveAxis inner = copy.axes.empty() ? MoveAxis{copy.unit, {1, 1}} : copy.axes.back();
    if (axis.step.from == inner.step.from * inner.extent &&
        axis.step.to == inner.step.to * inner.extent) {
      (copy.axes.empty() ? copy.unit : copy.axes.back().extent) *= axis.extent;
    } else {
      copy.axes.push_back(axis);
    }
  }
  return copy;
}

bool is_lane_size(std::int64_t unit, std::int64_t most) {
  return unit <= most && std::has_single_bit(static_cast<std::uint64_t>(unit));
}

/// The position of every index of the axes, the first being the fastest. `advance(position, step)`
/// takes one step.
template <class Position, class Advance>
std::span<Position> tabulate(std::span<const MoveAxis> axes, Position origin, Advance advance,
                             Arena& arena) {
  std::int64_t count = 1;
  for (const MoveAxis& axis : axes) count *= axis.extent;
  const std::span<Position> table = arena.take<Position>(count);
  table[0] = origin;
  std::int64_t filled = 1;
  for (const MoveAxis axis : axes) {
    for (std::int64_t i = filled; i < filled * axis.extent; ++i)
      table[i] = advance(table[i - filled], axis.step);
    filled *= axis.extent;
  }
  return table;
}

/// Axes that together are contiguous on one side of a copy.
struct Group {
  std::int64_t Offsets::*side;
  std::int64_t bytes;
  MoveAxes axes{};

  /// Takes the axis that continues the group out of `copy`, if it has one.
  bool grow(Copy& copy) {
    for (std::size_t i = 0; i < copy.axes.size(); ++i) {
      MoveAxis axis = copy.axes[i];
      if (std::abs(axis.step.*side) != bytes) continue;
      if (axis.step.*side < 0) reverse(axis, copy.origin);
      axes.push_back(axis);
      bytes *= axis.extent;
      copy.axes.erase(i);
      return true;
    }
    return false;
  }

  /// Where each of the group's units lies on the other side.
  std::span<const std::int64_t> offsets_on(std::int64_t Offsets::*other, Arena& arena) const {
    const auto advance = [other](std::int64_t at, Offsets step) { return at + step.*other; };
    return tabulate(axes, std::int64_t{0}, advance, arena);
  }
};

/// A copy as matrices, whose rows are contiguous in the source and columns in the destination.
struct Matrices {
  Copy others;  ///< The axes in neither group.
  Group rows;
  Group columns;

  std::int64_t short_side() const { return std::min(rows.bytes, columns.bytes); }
};

/// Nothing where the transposer cannot do the copy.
std::optional<Matrices> find_matrices(const Copy& copy, ShuffleTraits traits) {
  const bool padded = (copy.unit == 3 || copy.unit == 6) && traits.window > 0;
  if (!padded && !is_lane_size(copy.unit, kTransposeBlock / 2)) return std::nullopt;
  Matrices matrices{copy, {&Offsets::from, copy.unit}, {&Offsets::to, copy.unit}};
  auto& [others, rows, columns] = matrices;
  // An axis may be contiguous with both groups, so the shorter group chooses first.
  while (columns.bytes <= rows.bytes ? columns.grow(others) || rows.grow(others)
                                     : rows.grow(others) || columns.grow(others)) {
  }
  if (matrices.short_side() < kTransposeBlock) return std::nullopt;
  return matrices;
}

Move compile_transpose(const Matrices& matrices, Arena& arena) {
  Move move;
  move.mover = Mover::kTranspose;
  move.unit = matrices.others.unit;
  move.row_to = matrices.rows.offsets_on(&Offsets::to, arena);
  move.column_from = matrices.columns.offsets_on(&Offsets::from, arena);
  move.starts = enumerate(matrices.others.axes, matrices.others.origin, arena);
  return move;
}

Move compile_loop(Mover mover, Copy copy, std::size_t inner, Arena& arena) {
  Move move;
  move.mover = mover;
  move.unit = copy.unit;
  if (!copy.axes.empty()) {
    move.count = copy.axes[inner].extent;
    move.step = copy.axes[inner].step;
    copy.axes.erase(inner);
  }
  move.starts = enumerate(copy.axes, copy.origin, arena);
  return move;
}

}  // namespace

std::span<Offsets> enumerate(std::span<const MoveAxis> axes, Offsets origin, Arena& arena) {
  const auto advance = [](Offsets at, Offsets step) {
    return Offsets{at.from + step.from, at.to + step.to};
  };
  return tabulate(axes, origin, advance, arena);
}

Move compile_move(const MoveAxes& axes, std::int64_t itemsize, ShuffleTraits traits, Arena& arena) {
  const Copy copy = normalize(axes, itemsize);
  if (copy.axes.empty()) return compile_loop(Mover::kRuns, copy, 0, arena);
  const MoveAxis& first = copy.axes[0];
  if (first.step.from == 0 && first.step.to == copy.unit &&
      first.extent * copy.unit >= kCacheLine && is_lane_size(copy.unit, 16)) {
    return compile_loop(Mover::kRepeat, copy, 0, arena);
  }
  const std::optional<Matrices> matrices = find_matrices(copy, traits);
  const std::int64_t wide = std::min((kFewChannels + 1) * copy.unit, traits.window / 2);
  if (!matrices || matrices->short_side() < wide) {
    if (const std::optional<Move> move = compile_shuffle(copy, traits, arena)) return *move;
  }
  if (matrices) return compile_transpose(*matrices, arena);
  const MoveAxis* longest =
      std::max_element(copy.axes.begin(), copy.axes.end(),
                       [](const MoveAxis& a, const MoveAxis& b) { return a.extent < b.extent; });
  const bool in_order = first.extent >= kShortLoop || copy.unit >= kCacheLine;
  return compile_loop(Mover::kRuns, copy, in_order ? 0 : longest - copy.axes.begin(), arena);
}

}  // namespace tblob::core
