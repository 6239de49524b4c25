// The tables of offsets that are computed from a plan, and that the threads read as they run it.
#pragma once

#include <span>

#include "plan/moves.hpp"
#include "plan/plan.hpp"

namespace tblob::core {

/// Where stages find one operand's rows: in the operand, or in its scratch.
struct TileOperand {
  Move move;                        ///< If it is moved, or the input of Route::kMove.
  std::int64_t pitch = 0;           ///< Bytes from one row to the next.
  std::span<const Offsets> sheets;  ///< In `from`: where each sheet starts.
};

/// A tile of one shape is `sheets` groups of `rows` evenly spaced rows.
struct TileShape {
  std::int64_t columns = 1;
  std::int64_t rows = 1;
  std::int64_t sheets = 1;
  bool is_one_move = false;  ///< The input's move goes straight to the output.
  std::span<const TileOperand> operands;
  Lines lines;  ///< What to prefetch, in the order in which to do it.
};

struct Tables {
  /// The last tile along these axes is shorter. Bit i of a shape's number says that the tile is the
  /// last along the i-th of them, and the next bit that it is the first of a shifted axis.
  Axes ragged_axes;
  std::span<const TileShape> shapes;
  std::span<const std::int64_t> scratch_bytes;  ///< For each operand's tile.
};

Tables make_tables(const Plan& plan, ShuffleTraits traits, Arena& arena);

}  // namespace tblob::core
