// A fold is one level of a reduction or a scan over a box, as the loops that its kernel runs.
//
// The source is a stack of *sheets*, each of `rows` rows, and these are cut into *blocks*. A
// reduction makes one row of each block. Its kernel runs *across* rows of many contiguous columns,
// or *along* a block whose rows are single, contiguous elements.
//
// Either way it adds 8 vectors as a tree, and at most 8 such trees one after another. So a level
// rounds about as often as pairwise summation would.
#pragma once

#include <array>
#include <span>

#include "kernels/prefetcher.hpp"
#include "kernels/stage.hpp"
#include "tblob/dtype.hpp"

namespace tblob::core {

inline constexpr std::int64_t kRowsAtOnce = 8;
/// A block has up to this many rows, times Fold::interleave; or along, this many vectors.
inline constexpr std::int64_t kBlockRows = 64;
/// Narrower rows are taken several at a time, as one row of at least this width.
inline constexpr std::int64_t kInterleavedBytes = 256;

/// A number for each operand of a fold.
template <class T>
struct FoldOperands {
  T result{};
  T source{};
  T per_block{};    ///< A search's extremes, or what precedes each block of a scan.
  T per_element{};  ///< The indices that a search's source stands for.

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
  bool is_exclusive = false;          ///< A scan's result leaves its own element out.
  /// The pass that wrote the source has done the trees: of each whole group of 8 vectors in a
  /// block, only the first holds anything, and that is their combination.
  bool has_trees = false;
  /// The sheets are adjacent rows of 3, such as points or pixels, to be combined from left to
  /// right.
  bool has_triples = false;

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

/// Whether a sum across rows can widen its source as it reads it.
constexpr bool is_widened_by_sums(DType source, DType sum) {
  if (sum == DType::kInt32) return is_kind(source, kIntegers) && itemsize(source) <= 2;
  return sum == DType::kFloat32 && (source == DType::kFloat16 || source == DType::kBFloat16);
}

}  // namespace tblob::core
