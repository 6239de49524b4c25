// All that a call needs but its pointers. It never changes, so it may run any number of times.
//
// A *pass* runs one program over one space. A *phase* is what a team of threads does between two
// barriers: one pass, whose tiles they share, or several, which each thread runs on its own *slabs*
// of the domain. Most calls are one phase of one pass.
#pragma once

#include <span>

#include "memory/scratch.hpp"
#include "plan/slabs.hpp"
#include "plan/tables.hpp"

namespace tblob::core {

/// What surrounds a caller's kernel.
struct CallbackSteps {
  Routine before;  ///< From the inputs to a buffer for each. It has no outputs if there are none.
  Region frame;
  /// The kernel's result, then its inputs.
  std::span<const Region> buffers;
};

struct Pass {
  Plan plan;
  std::int64_t tiles = 1;
  Tables tables;
  /// For Route::kCallback, its only input is the kernel's result.
  Routine routine;
  CallbackSteps callback;
  /// For each operand, its place among the call's outputs, inputs and temporaries.
  std::span<const int> operands;
  std::span<const DType> dtypes;
  Region frame;
  std::span<const Region> buffers;  ///< For each operand: a staged tile, a chunk, or nothing.
};

/// An axis along which a phase goes from slab to slab.
struct SlabAxis {
  std::int64_t slabs;
  std::span<const std::int64_t> steps;  ///< In bytes, for each of the call's outputs and inputs.
  bool is_reversed = false;             ///< The slabs are taken from the last to the first.
  /// What the last slab adds to an index into Phase::shapes, if it is shorter; else 0.
  std::size_t ragged_bit = 0;
};

/// Those that fill the temporaries, then the main one.
using Passes = std::span<const Pass* const>;

struct Phase {
  /// For each shape of slab, of which the first is whole. There is only one without slabs.
  std::span<const Passes> shapes{};
  /// Empty unless it has slabs. The first changes most often.
  std::span<const SlabAxis> axes{};
  SlabOrder order = SlabOrder::kAny;
  std::array<std::size_t, 2> swapped{};  ///< For SlabOrder::kMirrored, as places in `axes`.
  std::int64_t mirror_offset = 0;        ///< From a pair's first temporaries to its second ones.
  int threads = 1;
  Region pending{};  ///< For the writer's PendingLines, if any pass streams.

  Passes passes() const { return shapes[0]; }
  std::int64_t slab_count() const {
    std::int64_t count = 1;
    for (const SlabAxis& axis : axes) count *= axis.slabs;
    return count;
  }
};

/// A frame up to this size may lie on the stack.
inline constexpr std::int64_t kStackFrameBytes = 8 * kKiB;

struct PreparedCall {
  PreparedCall() {}  // NOLINT(modernize-use-equals-default): would zero the arena

  const Kernels* kernels = nullptr;
  std::span<const Phase> phases;  ///< None if there are no elements.
  /// Hoisted values. A phase with slabs has them in each thread's scratch, and others in the
  /// first's.
  std::span<const Region> temporaries;
  /// The only pass, if its stages run over one row in place, with a tile for each thread. That
  /// needs no scratch and no walk, whose set-up would be most of a small call's time.
  const Pass* lone_row = nullptr;
  int threads = 1;  ///< The most of any phase.
  /// The threads that were available; 0 if the call is too small for that to matter.
  int team = 0;
  std::int64_t scratch_bytes = 0;  ///< For each thread.
  Arena arena;                     ///< Holds all of the above.
};

}  // namespace tblob::core
