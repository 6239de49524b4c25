// The shuffling mover: each output vector is a few source windows, each permuted by a fixed table.
#include <bit>

#include "kernels/simd/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Only AVX-512 VBMI permutes bytes across 16-byte lanes, and SSE2 not at all.
constexpr std::int64_t kWindow = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL ? 64 : 16;
constexpr bool kHasBytePermute = HWY_TARGET != HWY_SSE2;
/// Up to this many windows, a loop keeps its tables in registers.
constexpr int kUnrolledWindows = 4;

using Bytes = CappedTag<std::uint8_t, kWindow>;

/// `so_far` with the bytes that `indices` picks from `window`.
template <class V>
HWY_INLINE V merge_window(V so_far, V window, V indices) {
  if constexpr (kWindow == 16) {
    return Or(so_far, TableLookupBytesOr0(window, indices));
  } else {
    const Bytes d;
    return IfThenElse(
        Lt(indices, Set(d, kNotInWindow)),
        TableLookupLanes(window, IndicesFromVec(d, And(indices, Set(d, kWindow - 1)))), so_far);
  }
}

HWY_INLINE Vec<Bytes> indices_of(const ShufflePiece& piece, int window) {
  return LoadU(Bytes(), piece.indices + window * kWindow);
}

HWY_INLINE void store_written(Vec<Bytes> v, std::uint64_t written, std::byte* to) {
  const Bytes d;
  auto* target = reinterpret_cast<std::uint8_t*>(to);
  if constexpr (kHasMaskedBytes) {
    BlendedStore(v, LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&written)), d, target);
  } else {
    StoreN(v, d, target, std::bit_width(written));
  }
}

/// For the ends of a run, where a whole window or a whole store would leave the operand.
HWY_NOINLINE void shuffle_carefully(const ShufflePiece& piece, const std::byte* from,
                                    std::int64_t readable, std::byte* to) {
  const Bytes d;
  auto v = Zero(d);
  for (int k = 0; k < piece.windows; ++k) {
    const auto* window = reinterpret_cast<const std::uint8_t*>(from + piece.from[k]);
    v = merge_window(v, LoadN(d, window, readable - piece.from[k]), indices_of(piece, k));
  }
  store_written(v, piece.written, to);
}

/// kWindows is the piece's number of windows, or 0 for any number.
template <int kWindows>
void shuffle_piece(const Move& move, const ShufflePiece& piece, const std::byte* from,
                   std::byte* to, Prefetcher ahead) {
  const Bytes d;
  const int windows = kWindows > 0 ? kWindows : piece.windows;
  Vec<Bytes> indices[kWindows > 0 ? kWindows : kMaxShuffleWindows];
  std::int64_t window_from[kWindows > 0 ? kWindows : kMaxShuffleWindows];
  for (int k = 0; k < windows; ++k) {
    indices[k] = indices_of(piece, k);
    window_from[k] = piece.from[k];
  }
  const Offsets step = move.step;
  const std::int64_t count = move.count;
  const std::int64_t stride = move.steps_per_vector;
  const std::uint64_t written = piece.written;
  const std::int64_t last_whole_read = move.source_end - piece.from[windows - 1] - kWindow;
  // Without masks a store also writes junk past its output, which the next one must replace.
  const std::int64_t last_whole_write =
      count - (kHasMaskedBytes ? stride : (kWindow + step.to - 1) / step.to);

  for (const Offsets start : move.starts) {
    std::byte* target = to + start.to + piece.to;
    for (std::int64_t i = 0; i < count; i += stride) {
      for (std::int64_t at = start.from + i * step.from;
           i <= last_whole_write && at <= last_whole_read; i += stride, at += stride * step.from) {
        ahead.fetch();
        auto v = Zero(d);
        HWY_UNROLL(4)
        for (int k = 0; k < windows; ++k)
          v = merge_window(v, load(d, from + (at + window_from[k])), indices[k]);
        if constexpr (kHasMaskedBytes) {
          store_written(v, written, target + i * step.to);
        } else {
          store(v, target + i * step.to);
        }
      }
      if (i >= count) break;
      const std::int64_t edge = std::min(i, count - stride);
      const std::int64_t at = start.from + edge * step.from;
      shuffle_carefully(piece, from + at, move.source_end - at, target + edge * step.to);
    }
  }
  ahead.finish();
}

template <int kWindows = kUnrolledWindows>
void shuffle_any_piece(const Move& move, const ShufflePiece& piece, const std::byte* from,
                       std::byte* to, Prefetcher ahead) {
  if constexpr (kWindows > 0) {
    if (piece.windows != kWindows)
      return shuffle_any_piece<kWindows - 1>(move, piece, from, to, ahead);
  }
  shuffle_piece<kWindows>(move, piece, from, to, ahead);
}

void move_shuffled(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  const std::int64_t share = ahead.lines() / std::ssize(move.pieces) + 1;
  for (const ShufflePiece& piece : move.pieces)
    shuffle_any_piece(move, piece, from, to, ahead.take(share));
}

}  // namespace

void add_shuffle(Kernels& kernels) {
  if (!kHasBytePermute) return;
  kernels.movers[static_cast<int>(Mover::kShuffle)] = move_shuffled;
  kernels.shuffle = {kWindow, kHasMaskedBytes};
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
