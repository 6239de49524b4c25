// Picks the mover for a small strided copy, and fills in its tables.
#pragma once

#include <optional>
#include <span>

#include "kernels/kernels.hpp"
#include "memory/arena.hpp"
#include "plan/space.hpp"

namespace tblob::core {

struct MoveAxis {
  std::int64_t extent;
  Offsets step;
};
using MoveAxes = detail::SmallVector<MoveAxis, detail::kInlineRank>;

/// The offsets of every index of the axes, counted from `origin` with the first axis the fastest.
std::span<Offsets> enumerate(std::span<const MoveAxis> axes, Offsets origin, Arena& arena);

/// The axes may be in any order. The destination addresses no byte twice.
Move compile_move(const MoveAxes& axes, std::int64_t itemsize, ShuffleTraits traits, Arena& arena);

/// A copy in normal form: axes are sorted by their destination strides, which are positive. None
/// has extent 1 or can be merged with its neighbour. `unit` is the longest run, in bytes, that is
/// contiguous in both the source and the destination.
struct Copy {
  MoveAxes axes;
  std::int64_t unit;
  Offsets origin;
};

/// Nothing where a shuffle is impossible, or no faster than copying the units one by one.
std::optional<Move> compile_shuffle(const Copy& copy, ShuffleTraits traits, Arena& arena);

}  // namespace tblob::core
