// A reducer is one level of a reduction or a scan over a box, as the loops that its kernel runs.
//
// The source is a stack of *sheets*, each of `rows` rows, and these are cut into *segments*. A
// reduction makes one row of each segment. Its kernel runs *across* rows of many contiguous
// columns, or *along* a segment whose rows are single, contiguous elements.
//
// Either way it adds 8 vectors as a tree, and at most 8 such trees one after another. So a level
// rounds about as often as pairwise summation would. Scans have an order of their own: see
// simd/scans.cpp.
#pragma once

#include <array>
#include <span>

#include "kernels/prefetcher.hpp"
#include "kernels/stage.hpp"
#include "tblob/dtype.hpp"

namespace tblob::core {

inline constexpr std::int64_t kRowsAtOnce = 8;
/// A segment has up to this many rows, times Reducer::interleave; or along, this many vectors.
/// Those of Instruction::is_rough() are longer.
inline constexpr std::int64_t kSegmentRows = 64;
/// Narrower rows are taken several at a time, as one row of at least this width.
inline constexpr std::int64_t kInterleavedBytes = 256;

/// A number for each operand of a reducer.
template <class T>
struct ReducerOperands {
  T result{};
  T source{};
  T per_segment{};  ///< A search's extremes, or a scan's carry.
  /// The indices that a search's source stands for. In a scan, the rest of each segment's carry.
  T per_element{};

  T& operator[](std::size_t i) {
    return *std::array{&result, &source, &per_segment, &per_element}[i];
  }
};

using ReducerSteps = ReducerOperands<std::int64_t>;
using ReducerData = ReducerOperands<std::byte*>;

inline ReducerData advanced(const ReducerData& data, const ReducerSteps& steps,
                            std::int64_t count) {
  return {data.result + count * steps.result, data.source + count * steps.source,
          data.per_segment + count * steps.per_segment,
          data.per_element + count * steps.per_element};
}

struct ReducerAxis {
  std::int64_t extent = 1;
  ReducerSteps steps{};
};

/// What a product across rows of float64 gives. The last two cannot overflow.
enum class FactorPart : std::uint8_t {
  kWhole,
  kMantissa,
  kExponent,  ///< The power of 2 that is missing from kMantissa, as a float64.
};

/// What a level of a scan gives. A segment's *carry* is the combination of all segments before it.
enum class ScanPart : std::uint8_t {
  kResults,  ///< Along a whole row it needs no carries, and finds them as it goes.
  kTotals,   ///< For each segment, the last result that it would have without a carry.
  kCarries,  ///< From those totals, in one segment.
  /// Likewise, what each carry lacks: the rounding error of a sum, or a product's power of 2.
  kCarryRests,
};

struct Reducer;
/// It writes exactly its results, and reads only within its source's span.
using ReducerKernel = void (*)(const Reducer& reducer, ReducerData data, Prefetcher ahead);

struct Reducer {
  ReducerKernel kernel = nullptr;
  std::int64_t rows = 1;
  std::int64_t segment = 1;  ///< In rows. The last may be shorter.
  std::int64_t width = 0;    ///< Of a row of `dtype`, in bytes.
  /// From one row to the next; for an operand with one row a segment, from one segment to the next.
  ReducerSteps pitch{};
  /// This many rows, which then are adjacent, have accumulators of their own until the segment
  /// ends.
  std::int64_t interleave = 1;
  /// For a reduction along, the results of one sheet follow those of the last without a gap.
  ReducerAxis sheets{};
  std::span<const ReducerAxis> outer{};  ///< The kernel runs once for each index of these.
  std::int64_t weight = 0;               ///< What each row of a search's segment adds to the index.
  ScanPart part = ScanPart::kResults;
  /// The loop nest that wrote the source has done the trees: of each whole group of 8 vectors in a
  /// segment, only the first holds anything, and that is their combination. If a plain sum widens
  /// its source, the first two do, each for half of the group.
  bool has_trees = false;
  StageFunction store_tree = nullptr;  ///< With which that loop nest can do so.
  DType source{};                      ///< Narrower than `dtype` in a sum that widens.
  /// The sheets are adjacent rows of 3, such as points or pixels, to be combined from left to
  /// right.
  bool has_triples = false;

  /// Unless this is 0, a reduction across finds each row at a position of this size, which
  /// ReducerOperands::per_element has, times `entry_stride`.
  std::int64_t position_bytes = 0;
  std::int64_t entry_stride = 0;

  // For explain().
  const char* name = nullptr;
  tb_op op = TB_OP_ADD;
  DType dtype{};
  bool is_along = false;
};

struct ReducerKernels {
  ReducerKernel across = nullptr;
  ReducerKernel along = nullptr;
  StageFunction store_tree = nullptr;  ///< Of a reduction: see Reducer::has_trees.
};

struct ScanKernels {
  ReducerKernels results;
  ReducerKernels totals;   ///< Not for integers.
  ReducerKernels carries;  ///< Only across.
};

/// Whether a sum can widen its source as it reads it.
constexpr bool is_widened_by_sums(DType source, DType sum, bool is_along) {
  if (source == DType::kFloat32) return sum == DType::kFloat64;
  if (is_along) return false;
  if (sum == DType::kInt32) return is_kind(source, kIntegers) && itemsize(source) <= 2;
  return (sum == DType::kFloat32 || sum == DType::kFloat64) &&
         (source == DType::kFloat16 || source == DType::kBFloat16);
}

}  // namespace tblob::core
