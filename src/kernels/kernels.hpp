// The table of all SIMD code, of which there is one per instruction set.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/fibers.hpp"
#include "kernels/gather.hpp"
#include "kernels/move.hpp"
#include "kernels/pending_lines.hpp"
#include "kernels/prefetcher.hpp"
#include "kernels/reducer.hpp"
#include "kernels/stage.hpp"

namespace tblob::core {

/// Rows of contiguous elements, at any alignment.
struct Strip {
  std::byte* data;
  std::int64_t pitch;  ///< Bytes from one row to the next.
};

/// The size of some strips, and the cache lines to prefetch while working through them.
struct Chunk {
  std::int64_t rows;
  std::int64_t columns;
  Prefetcher ahead{};
  /// The strips start at this column of their rows, but for those of shuffled loads.
  std::int64_t first_column = 0;
};

/// The stages of one operation on one dtype. The first argument is in the registers.
struct OpStages {
  // The bits of an index into `forms`.
  static constexpr int kScalar = 1;       ///< Stage::a is a scalar.
  static constexpr int kReversed = 2;     ///< Of two arguments, the second is in the registers.
  static constexpr int kThirdScalar = 2;  ///< Of three arguments, Stage::b is a scalar.

  std::array<StageFunction, 4> forms{};
  /// Also serves where a form is null, or where a short path meets special values.
  Kernel kernel = nullptr;
  bool is_slower_alone = false;  ///< A stage beats the kernel, even with a load and a store.
};

/// A jump takes as long as one of these on a block, so two in a row share a stage.
inline constexpr std::array<Opcode, 3> kPairedOps{TB_OP_ADD, TB_OP_MULTIPLY, TB_OP_SUBTRACT};
/// Each with a block or a scalar, and the last also reversed. One more form is the square.
inline constexpr int kPairedForms = 9;

/// A *branch* is one operation on a block in memory, as in `held + x * c` or `held & (x > 0)`. Its
/// stage combines that with the registers, which so need not be spilled.
struct BranchStages {
  /// By the branch's place in Kernels::pairs, then by half that of the combining operation.
  std::array<std::array<StageFunction, kPairedForms / 2>, kPairedForms> arithmetic{};
  /// Of a comparison with a scalar: by whether it includes equality, whether it is reversed, and
  /// whether it is combined by `or` and not by `and`.
  std::array<std::array<std::array<StageFunction, 2>, 2>, 2> tests{};
};

/// The stages that compute nothing, but for those that need no function: see Stage::function.
struct BasicStages {
  StageFunction load_scalar = nullptr;
  StageFunction load_element = nullptr;  ///< Reads one element, into the first lane.
  StageFunction keep = nullptr;
  StageFunction call_kernel = nullptr;
  StageFunction pause = nullptr;
  StageFunction resume = nullptr;
  /// How many stages may run between pauses. Where the compiler does not turn their calls into
  /// jumps, as with sanitizers, each takes some stack.
  int most_in_a_row = 0;
};

/// For the computable dtypes, and the two that only cast.
template <class T>
struct ByDType {
  std::array<T, detail::kDTypes.size() + 2> entries{};

  static std::size_t place_of(DType dtype) {
    if (is_computable(dtype)) return static_cast<std::size_t>(dtype);
    return detail::kDTypes.size() + (dtype == kLooseFloat4 ? 1 : 0);
  }
  T& operator[](DType dtype) { return entries[place_of(dtype)]; }
  const T& operator[](DType dtype) const { return entries[place_of(dtype)]; }
};

/// What the planner needs to know of the shuffle mover.
struct ShuffleTraits {
  /// The bytes that one permute spans; 0 if there is no such instruction.
  std::int64_t window = 0;
  bool skips_gaps = false;  ///< Whether it can store some bytes of a vector and not the others.
};

/// For one form of the tables in a ShuffledLoad.
struct ShuffledKernels {
  StageFunction load = nullptr;
  StageFunction periodic_load = nullptr;  ///< For a period above 1.
  ShuffledCopy copy = nullptr;
};

/// What is missing is null. The passes in src/lower leave a program nothing that is missing here.
struct Kernels {
  const char* isa = nullptr;
  std::int64_t vector_bytes = 0;

  BasicStages basic;
  /// By Instruction::argument_dtype. TB_OP_REAL and TB_OP_IMAG are loads.
  std::array<ByDType<OpStages>, kOperationCount> ops{};
  /// By source, then target. A cast that widens is a load, or with no Stage::a takes the registers
  /// as the others do.
  ByDType<ByDType<StageFunction>> casts{};
  ByDType<ByDType<Kernel>> widening_kernels{};  ///< Likewise. KernelCall::bytes are the target's.
  /// Two of kPairedOps in one stage, which reads Stage::a and then Stage::b, by twice
  /// their place in that list, plus their form.
  ByDType<std::array<std::array<StageFunction, kPairedForms>, kPairedForms>> pairs{};
  ByDType<BranchStages> branches{};  ///< The block is Stage::a, and its other argument Stage::b.
  /// From 64-bit integers to float64, and from that to float32, setting the last bit if inexact. A
  /// later rounding to fewer bits then gives what a single rounding would.
  ByDType<StageFunction> round_to_odd{};

  /// From float32 to the nearest integer of up to 16 bits, by the target.
  ByDType<StageFunction> rounding_casts{};

  /// Sets up a frame, and runs the stages that run once.
  void (*start)(const Routine& routine, Frame& frame, const Strip* operands) = nullptr;
  /// Runs the other stages. With `pending`, the only output's stores bypass the cache.
  void (*run_rows)(const Routine& routine, Frame& frame, const Strip* operands, const Chunk& chunk,
                   PendingLines* pending) = nullptr;

  /// Both at once, for one row in the cache.
  void (*run_row)(const Routine& routine, Frame& frame, const Strip* operands,
                  std::int64_t columns) = nullptr;

  /// By the operation that combines two elements, and the source. Products of float32 are float64.
  std::array<ByDType<ReducerKernels>, kOpCount> reductions{};
  std::array<ByDType<ScanKernels>, TB_OP_MULTIPLY + 1> scans{};
  ByDType<ByDType<ReducerKernels>> widening_sums{};  ///< By source, then sum.
  ReducerKernels sum_of_squares;                     ///< Of float32: see Instruction::is_rough().
  ReducerKernels mantissa_products;                  ///< See FactorPart.
  ReducerKernels exponent_sums;
  ByDType<ReducerKernels> searches{};

  GatherKernel gather = nullptr;
  GatherKernel scatter = nullptr;
  /// Scatters that combine, by the operation and the table's dtype.
  std::array<ByDType<GatherKernel>, TB_OP_MAXIMUM + 1> accumulations{};
  /// Of a kSearch, by its flag and the table's dtype. The positions are the elements to search for.
  std::array<ByDType<GatherKernel>, 2> table_searches{};
  ByDType<FiberKernel> tops{};
  ByDType<FiberKernel> resamplers{};  ///< By the source's dtype.
  /// By the logarithms of the bytes in an entry, and of the entries over kLeastLookupEntries.
  std::array<std::array<LookupKernel, 5>, 3> lookups{};
  /// The stages of kLookUp, by whether positions have 4 bytes and not 1, and entries 8 and not 4.
  std::array<std::array<StageFunction, 2>, 2> indexed_loads{};
  std::int64_t (*count_true)(const std::byte* mask, std::int64_t count) = nullptr;
  /// Also writes the places of those bytes, which are not 0. It may write kTrueSlack more.
  std::int64_t (*find_true)(const std::byte* mask, std::int64_t count,
                            std::uint32_t* places) = nullptr;

  std::array<MoveKernel, kMoverCount> movers{};
  ShuffleTraits shuffle;
  std::array<ShuffledKernels, kWindowKinds * 2 * kMaxLoadWindows>
      shuffled_loads{};  ///< See place_of_load().

  /// Copies rows of bytes out. With `pending`, stores bypass the cache.
  void (*write)(const Strip& to, const Strip& from, const Chunk& bytes,
                PendingLines* pending) = nullptr;
  /// Stores the pending lines, and makes streamed ones visible to other threads.
  void (*finish_streaming)(PendingLines& pending) = nullptr;

  /// Null unless permutes are faster than loads for one-byte positions in such a table.
  LookupKernel lookup(std::int64_t unit, std::int64_t entries) const {
    const auto most = std::clamp(entries, kLeastLookupEntries, kMostLookupEntries);
    if (!std::has_single_bit<std::uint64_t>(unit) || unit > kMostLookupUnit) return nullptr;
    return lookups[std::countr_zero<std::uint64_t>(unit)]
                  [std::bit_width<std::uint64_t>((most - 1) / kLeastLookupEntries)];
  }
  /// Null if there is no stage for such tables.
  StageFunction shuffled_load(const ShuffledLoad& load, std::int64_t period) const {
    if (load.windows > kMaxLoadWindows) return nullptr;
    return period > 1 ? for_tables(load).periodic_load : for_tables(load).load;
  }
  const ShuffledKernels& for_tables(const ShuffledLoad& load) const {
    return shuffled_loads[place_of_load(load.kind, load.gives_floats, load.windows)];
  }
  static constexpr int place_of_load(WindowKind kind, bool gives_floats, int windows) {
    return (static_cast<int>(kind) * 2 + (gives_floats ? 1 : 0)) * kMaxLoadWindows + windows - 1;
  }

  void move(const Move& move, const std::byte* from, std::byte* to,
            const Prefetcher& ahead = {}) const {
    movers[static_cast<std::size_t>(move.mover)](move, from, to, ahead);
  }
};

}  // namespace tblob::core
