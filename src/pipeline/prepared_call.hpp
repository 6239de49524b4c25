// All that a call needs but its pointers. It never changes, so it may run any number of times.
//
// A *loop nest* runs one program over one space, and a *step* is a loop nest or another kernel's
// loops, with its operands. A *phase* is work that threads divide, and that ends before the next
// starts: the tiles of one loop nest, or the *slabs* of the domain, on each of which some steps
// run. Most calls are one phase of one loop nest.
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

struct LoopNest {
  Plan plan;
  std::int64_t tiles = 1;
  std::int64_t cost = 0;      ///< As Lowered::cost, with its loads and stores.
  bool stores_trees = false;  ///< See Reducer::has_trees.
  Tables tables;
  /// For Route::kCallback, its only input is the kernel's result.
  Routine routine;
  CallbackSteps callback;
  std::span<const DType> dtypes;
  Region frame;
  std::span<const Region> buffers;  ///< For each operand: a moved tile, a chunk, or nothing.
};

/// Where an operand of a step lies.
struct Binding {
  enum class Home : std::uint8_t {
    kTensor,
    kShared,   ///< A temporary that all threads see.
    kLocal,    ///< A temporary for one slab, in the thread's scratch.
    kIndices,  ///< Nowhere: the address is a number. See Location::kIndices.
  };

  Home home;
  int number;       ///< Among the call's outputs and inputs, or among its temporaries.
  Region region{};  ///< Of a temporary.
  std::int64_t offset = 0;
  /// The bytes from one slab to the next, for each of Phase::axes; or none.
  std::span<const std::int64_t> steps{};
};

struct Step {
  // It has one of these six.
  const LoopNest* nest = nullptr;
  const Reducer* reducer = nullptr;
  const FiberMap* fiber_map = nullptr;
  const Gather* gather = nullptr;
  const Gather* scatter = nullptr;  ///< Its fourth operand is its first entry.
  std::int64_t iota = 0;            ///< It writes so many int64, from its second operand on.
  std::span<const Binding> operands{};
  bool is_same_on_every_slab = false;  ///< So a thread runs it only on its first.
  /// How many of the next slab's cache lines it prefetches.
  std::int64_t lines = 0;
};

/// What is done on the slabs of one kind: see plan/slabs.hpp.
struct SlabKind {
  std::span<const Step> steps{};
  std::span<const Binding> prefetched{};
  Lines lines{};  ///< What to prefetch of those.
};

/// An axis along which a phase goes from slab to slab.
struct SlabAxis {
  std::int64_t slabs;
  std::span<const std::int64_t> kind_starts;  ///< The slabs at which the kind changes.
  std::size_t kind_step;     ///< What each change adds to an index into Phase::kinds.
  bool is_reversed = false;  ///< The slabs are taken from the last to the first.
};

struct Phase {
  std::span<const SlabKind> kinds{};  ///< There is only one without slabs.
  /// Empty unless it has slabs. The first changes most often.
  std::span<const SlabAxis> axes{};
  SlabOrder order = SlabOrder::kAny;
  std::array<std::size_t, 2> swapped{};  ///< For SlabOrder::kMirrored, as places in `axes`.
  std::int64_t mirror_offset = 0;        ///< From a pair's first temporaries to its second ones.
  Division division{};
  Region pending{};  ///< For the writer's PendingLines, if any loop nest streams.

  std::span<const Step> steps() const { return kinds[0].steps; }
  bool has_rounds() const { return order == SlabOrder::kRising || order == SlabOrder::kFalling; }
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
  /// The only loop nest, if its stages run over one row in place, with a tile for each share. That
  /// needs no scratch and no walk, whose set-up would be most of a small call's time.
  const Step* lone_row = nullptr;
  /// Likewise, the only step if it is a reducer from one tensor to another, without slabs.
  const Step* lone_reducer = nullptr;
  int threads = 1;  ///< The most of any phase.
  /// The threads that were available; 0 if the call is too small for that to matter.
  int team = 0;
  std::int64_t scratch_bytes = 0;  ///< For each thread.
  /// The shared temporaries. Where they are small, they lie in the first thread's scratch.
  Region shared{};
  bool is_shared_apart = false;
  /// A bit for each input whose elements may be exactly those of an output.
  std::uint64_t overwritable = ~std::uint64_t{0};
  /// Its counts all end before it writes to an output. So it stops by itself at a bad bin, and
  /// bins need not be read beforehand to be checked.
  bool stops_at_bad_bins = false;
  Arena arena;  ///< Holds all of the above.
};

}  // namespace tblob::core
