// What the transposers share: turning squares of elements within the 16-byte lanes of vectors.
#pragma once

#include "kernels/simd/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

inline constexpr int kLaneBytes = 16;

/// Interleaves the elements within each lane.
struct ZipElements {
  template <class V>
  static HWY_INLINE void zip(V a, V b, V& low, V& high) {
    low = InterleaveLower(DFromV<V>(), a, b);
    high = InterleaveUpper(DFromV<V>(), a, b);
  }
};

/// Zipping the first half of the vectors with the second, log2(kCount) times, transposes them.
template <class Zip, int kCount, int kRoundsLeft = kCount / 2, class V>
HWY_INLINE void transpose_vectors(V* v) {
  if constexpr (kRoundsLeft > 0) {
    V mixed[kCount];
    HWY_UNROLL(16)
    for (int i = 0; i < kCount / 2; ++i)
      Zip::zip(v[i], v[i + kCount / 2], mixed[2 * i], mixed[2 * i + 1]);
    HWY_UNROLL(16)
    for (int i = 0; i < kCount; ++i) v[i] = mixed[i];
    transpose_vectors<Zip, kCount, kRoundsLeft / 2>(v);
  }
}

/// Units of 3 or 6 bytes, such as RGB pixels, travel in 4 or 8. These indices turn groups of 3/4
/// kGroup items, from `kFirst` on, into groups of kGroup.
template <class T, int kGroup, int kFirst = 0>
inline constexpr std::array<T, 16> kSpread = [] {
  std::array<T, 16> indices{};
  for (int i = 0; i < 16; ++i) indices[i] = (kFirst + i - i / kGroup * (kGroup / 4)) % 16;
  return indices;
}();
/// The way back.
template <class T, int kGroup>
inline constexpr std::array<T, 16> kPack = [] {
  std::array<T, 16> indices{};
  for (int i = 0; i < 12; ++i) indices[i] = i + i / (kGroup / 4 * 3) * (kGroup / 4);
  return indices;
}();

struct SquarePlace {
  const std::byte* from;
  const std::int64_t* column_from;
  std::byte* to;
  const std::int64_t* row_to;
};

template <std::int64_t kUnit>
HWY_INLINE SquarePlace place_square(const Move& move, const std::byte* from, std::byte* to,
                                    Offsets start, std::int64_t row, std::int64_t column) {
  SquarePlace square{from + start.from + row * kUnit, &move.column_from[column],
                     to + start.to + column * kUnit, &move.row_to[row]};
  // Hides the sums from GCC, which would keep a pointer for each row on the stack.
  asm("" : "+r"(square.from), "+r"(square.column_from), "+r"(square.to), "+r"(square.row_to));
  return square;
}

/// A streaming move writes this many lines of a row before it goes on to the next rows. Memory
/// takes such runs faster than single lines, and longer ones would read too many columns at once.
inline constexpr std::int64_t kStreamedLines = 4;

/// Calls `run(start, row, column)` for squares that cover the move's matrices, going along the
/// source. At a ragged edge, the last square overlaps the one before.
template <std::int64_t kSide, bool kStreams, class Run>
HWY_INLINE void for_each_block(const Move& move, const Run& run) {
  const std::int64_t rows = std::ssize(move.row_to);
  const std::int64_t columns = std::ssize(move.column_from);
  constexpr std::int64_t kBand = kStreams ? kStreamedLines * kSide : kSide;
  for (const Offsets start : move.starts) {
    for (std::int64_t first = 0; first < columns; first += kBand) {
      const std::int64_t end = kStreams ? std::min(first + kBand, columns) : first + 1;
      for (std::int64_t row = 0; row < rows; row += kSide) {
        for (std::int64_t column = first; column < end; column += kSide)
          run(start, std::min(row, rows - kSide), std::min(column, columns - kSide));
      }
    }
  }
}

/// Does the move and returns true, unless a side of its matrices is shorter than a cache line, or a
/// vector is as long as one.
bool transpose_by_lines(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead);

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
