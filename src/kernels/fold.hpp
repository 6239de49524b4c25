// A fold is one level of a reduction or a scan over a box, as the loops that its kernel runs.
//
// The source is a stack of *sheets*, each of `rows` rows, and these are cut into *blocks*. A
// reduction makes one row of each block. Its kernel runs *across* rows of many contiguous columns,
// or *along* a block whose rows are single, contiguous elements.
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
/// A block has up to this many rows, times Fold::interleave; or along, this many vectors. Those
/// of Instruction::is_rough() are longer.
inline constexpr std::int64_t kBlockRows = 64;
/// Narrower rows are taken several at a time, as one row of at least this width.
inline constexpr std::int64_t kInterleavedBytes = 256;

/// A number for each operand of a fold.
template <class T>
struct FoldOperands {
  T result{};
  T source{};
  T per_block{};  ///< A search's extremes, or a scan's carry.
  /// The indices that a search's source stands for. In a scan, the rest of each block's carry.
  T per_element{};

  T& operator[](std::size_t i) {
    return *std::array{&result, &source, &per_block, &per_element}[i];
  }
};

using FoldSteps = FoldOperands<std::int64_t>;
using FoldData = FoldOperands<std::byte*>;

inline FoldData advanced(const FoldData& data, const FoldSteps& steps, std::int64_t count) {
  return {data.result + count * steps.result, data.source + count * steps.source,
          data.per_block + count * steps.per_block, data.per_element + count * steps.per_element};
}

struct FoldAxis {
  std::int64_t extent = 1;
  FoldSteps steps{};
};

/// What a level of a scan gives. A block's *carry* is the combination of all blocks before it.
enum class ScanPart : std::uint8_t {
  kResults,  ///< Along a whole row it needs no carries, and finds them as it goes.
  kTotals,   ///< For each block, the last result that it would have without a carry.
  kCarries,  ///< From those totals, in one block.
  /// Likewise, what each carry lacks: the rounding error of a sum, or a product's power of 2.
  kCarryRests,
};

struct Fold;
/// It writes exactly its results, and reads only within its source's span.
using FoldKernel = void (*)(const Fold& fold, FoldData data, Prefetcher ahead);

struct Fold {
  FoldKernel kernel = nullptr;
  std::int64_t rows = 1;
  std::int64_t block = 1;  ///< In rows. The last may be shorter.
  std::int64_t width = 0;  ///< Of a row of `dtype`, in bytes.
  /// From one row to the next; for an operand with one row a block, from one block to the next.
  FoldSteps pitch{};
  /// This many rows, which then are adjacent, have accumulators of their own until the block ends.
  std::int64_t interleave = 1;
  /// For a reduction along, the results of one sheet follow those of the last without a gap.
  FoldAxis sheets{};
  std::span<const FoldAxis> outer{};  ///< The kernel runs once for each index of these.
  std::int64_t weight = 0;            ///< What each row of a search's block adds to the index.
  ScanPart part = ScanPart::kResults;
  /// The pass that wrote the source has done the trees: of each whole group of 8 vectors in a
  /// block, only the first holds anything, and that is their combination. If a plain sum widens its
  /// source, the first two do, each for half of the group.
  bool has_trees = false;
  StageFunction store_tree = nullptr;  ///< With which that pass can do so.
  DType source{};                      ///< Narrower than `dtype` in a sum that widens.
  /// The sheets are adjacent rows of 3, such as points or pixels, to be combined from left to
  /// right.
  bool has_triples = false;

  /// Unless this is 0, a reduction across finds each row at a position of this size, which
  /// FoldOperands::per_element has, times `entry_stride`.
  std::int64_t position_bytes = 0;
  std::int64_t entry_stride = 0;

  // For explain().
  const char* name = nullptr;
  tb_op op = TB_OP_ADD;
  DType dtype{};
  bool is_along = false;
};

struct FoldKernels {
  FoldKernel across = nullptr;
  FoldKernel along = nullptr;
  StageFunction store_tree = nullptr;  ///< Of a reduction: see Fold::has_trees.
};

struct ScanKernels {
  FoldKernels results;
  FoldKernels totals;   ///< Not for integers.
  FoldKernels carries;  ///< Only across.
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
