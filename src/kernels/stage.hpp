// A program as the CPU runs it.
//
// A *block* is as many consecutive elements as fill kRegisters vectors in the program's widest
// dtype. A *stage* is a function that takes those registers as arguments, does one thing to them,
// and jumps to the next stage, so values stay in registers without a compiler at run time. Narrower
// values fill the first registers, and the others hold no particular value.
//
// A stage reads its other operands from a tensor or from the *frame*, which is a thread's small
// working area. A *routine* is all the stages of a program.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "kernels/shuffled_load.hpp"
#include "platform/platform.hpp"
#include "program/program.hpp"

namespace tblob::core {

/// As many vectors as the calling conventions pass in registers.
inline constexpr int kRegisters = 8;
inline constexpr std::int64_t kWidestVector = 64;
/// tb_map has each of its inputs, and a converted copy of each. The last step of a formula may have
/// its output, every input, two values for each reduction, and some that are kept.
inline constexpr int kMaxOperands = 2 * kMaxInputs + 16;
static_assert(kMaxOperands <= 256, "Line::operand has 8 bits");

enum : Opcode {
  kJoin = kTypedOpcodes,  ///< A complex result from its two parts. Its stage is a store.
  kInterleave,            ///< A complex scalar from its two parts, in the registers.
  kRoundToOdd,            ///< See Kernels::round_to_odd.
  kRoundingCast,          ///< See Kernels::rounding_casts.
  kRoundTrip,  ///< Rounds a float32 to the narrow float that is its `argument_dtype`, in place.
  kAtLeast,    ///< The maximum with a constant that is neither 0 nor NaN.
  kAtMost,
  kOperationCount,
  // These only move values, and appear in no program.
  kLoad = kOperationCount,
  kLoadScalar,
  kLoadElement,
  kLoadShuffled,
  kStore,
  kStoreTree,  ///< Combines the registers for a reduction: see Reducer::has_trees.
  kSpill,      ///< Saves the registers in the frame.
  kKeep,       ///< Saves their first element in the frame, as a scalar.
  kPause,      ///< Returns to the driver. With kResume, it bounds the depth of calls.
  kResume,
  kEnd,
};

/// Where a stage finds an operand: at `ports[port] + offset + step * element`.
struct Place {
  std::int32_t offset = 0;
  std::uint8_t port = 0;   ///< 0 for the frame itself; else 1 more than the operand's number.
  std::uint8_t step = 0;   ///< 0 in the frame.
  bool is_scalar = false;  ///< One vector of equal elements in the frame, and not a block.
};

/// Scalars, spilled blocks and pads follow this in memory.
struct alignas(kCacheLine) Frame {
  std::array<std::byte, kRegisters * kWidestVector> held;  ///< The registers, during a call.
  std::int64_t live;                                       ///< The block's elements that matter.
  std::int64_t origin;  ///< The column at which a stage's `at` is 0, for shuffled loads.
  bool streams;         ///< Stores bypass the cache.
  bool is_edge;         ///< Only a part of the block will be kept.
  std::array<std::byte*, 1 + kMaxOperands> ports;
};

/// A kernel's operand, whose vector at byte `i` lies at `data + (i & mask)`.
struct KernelInput {
  const std::byte* data;
  std::int64_t mask;
};

struct KernelCall {
  std::byte* to;  ///< May be `first`.
  const std::byte* first;
  KernelInput second;
  KernelInput third;
  std::int64_t bytes;  ///< Rounded up to whole vectors.
  bool streams;
};

/// An operation as a loop over memory. Stages call one for what is too long to repeat for each
/// register, and the driver where a routine has nothing else to do.
using Kernel = void (*)(const KernelCall& call);

/// The true type depends on the instruction set: see simd/stages.hpp.
using StageFunction = void (*)();

struct Stage {
  StageFunction function = nullptr;  ///< Null for kLoad, kStore, kSpill and kEnd.
  Place a{};
  Place b{};
  Kernel kernel = nullptr;
  const ShuffledLoad* shuffle = nullptr;
  std::uint8_t registers = kRegisters;  ///< How many a load fills, or a store writes.
  std::uint8_t itemsize = 0;
  std::uint8_t opcode = kEnd;
  // For explain().
  bool is_reversed = false;
  std::optional<std::uint8_t> second{};  ///< The other opcode of a pair.
  bool is_second_reversed = false;
  bool is_branch = false;  ///< See BranchStages.
  DType dtype{};

  bool is_whole(Opcode move) const { return opcode == move && registers == kRegisters; }
};

/// How often an input's value changes, and so how often what depends on it is computed.
enum class Rate : std::uint8_t { kOnce, kEachRow, kEachElement };

/// A routine's view of one operand.
struct Port {
  std::int32_t itemsize;
  /// Where the frame has room for a block of it, and at least for kRegisters vectors, to stand in
  /// at a row's ends. 0 for an input that is not read as contiguous blocks.
  std::int32_t pad;
};

struct Routine {
  /// By Rate. Each list is empty or ends in kEnd. The first two leave their results as scalars.
  std::array<std::span<const Stage>, 3> stages{};
  std::span<const Port> ports{};  ///< The outputs, then the inputs.
  /// The first scalars of the frame, each repeated over 8 bytes.
  std::span<const std::uint64_t> constants;
  int outputs = 0;
  /// Its blocks are only loaded, put through one operation or widening cast that has a kernel, and
  /// stored. Nothing needs to stay in registers then, and the kernel's loop takes many blocks at
  /// once, of one vector each.
  bool is_one_kernel = false;
  bool is_shuffled_copy = false;  ///< It has only a shuffled load and a store: see ShuffledCopy.
  bool stores_trees = false;      ///< See Reducer::has_trees.
  std::int64_t block = 0;         ///< In elements.
  std::int64_t frame_bytes = 0;

  std::span<const Stage> at(Rate rate) const { return stages[static_cast<std::size_t>(rate)]; }
};

}  // namespace tblob::core
