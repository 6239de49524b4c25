// The shuffling mover: each piece of output is a few source windows, each permuted by a fixed
// table.
#include <bit>

#include "kernels/simd/windows.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Narrow pieces are made two at a time, one in each lane. More lanes would gain nothing, since
/// each is loaded and stored by itself.
using Pieces = CappedTag<std::uint8_t, std::max<std::int64_t>(kWindow, 32)>;
constexpr int kPiecesPerVector = MaxLanes(Pieces()) / kWindow;
constexpr int kPiecesPerLine = kCacheLine / kWindow;
/// With one line of narrow pieces per turn, counting and prefetching would take a third of the time
/// of BGR to RGB in the cache.
constexpr int kPiecesPerLongTurn = 4 * kPiecesPerLine;
/// Up to this many windows, a loop keeps its tables in registers.
constexpr int kUnrolledWindows = 4;

HWY_INLINE void store_written(Vec<Window> v, std::uint64_t written, std::byte* to) {
  const Window d;
  auto* target = reinterpret_cast<std::uint8_t*>(to);
  if constexpr (kHasMaskedBytes) {
    BlendedStore(v, LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&written)), d, target);
  } else {
    StoreN(v, d, target, std::bit_width(written));
  }
}

/// For the ends of a run, where a whole window would leave the operand.
HWY_NOINLINE void shuffle_carefully(const ShufflePiece& piece, const std::byte* from,
                                    std::int64_t readable, std::byte* to) {
  const Window d;
  auto v = Zero(d);
  for (int k = 0; k < piece.windows; ++k) {
    const auto* window = reinterpret_cast<const std::uint8_t*>(from + piece.from[k]);
    v = merge_window(v, LoadN(d, window, readable - piece.from[k]),
                     LoadU(d, piece.indices + k * kWindow));
  }
  store_written(v, piece.written, to);
}

/// One piece of a move. kWindows is its number of windows, or 0 for any number. Unless `kMasked`, a
/// store also writes junk past its piece, which the next one must replace.
template <int kWindows, bool kMasked>
class PieceLoop {
 public:
  HWY_INLINE PieceLoop(const Move& move, const ShufflePiece& piece)
      : windows_(kWindows > 0 ? kWindows : piece.windows),
        hop_{move.steps_per_vector * move.step.from, move.steps_per_vector * move.step.to},
        written_(piece.written) {
    HWY_UNROLL(4)
    for (int k = 0; k < windows_; ++k) {
      indices_[k] = load_into_all_lanes(Pieces(), piece.indices + k * kWindow);
      window_from_[k] = piece.from[k];
    }
  }

  /// Makes `kCount` pieces at a time while the first starts at most at `last`, on either side.
  template <int kCount>
  HWY_INLINE void run(const std::byte* from, std::byte* to, Offsets& at, Offsets last,
                      Prefetcher& ahead) const {
    constexpr int kLanes = std::min(kCount, kPiecesPerVector);
    last.from -= (kCount - 1) * std::max<std::int64_t>(hop_.from, 0);
    last.to -= (kCount - 1) * hop_.to;
    while (at.to <= last.to && at.from <= last.from) {
      ahead.fetch(ceil_div(kCount, kPiecesPerLine));
      const std::byte* source = from + at.from;
      std::byte* target = to + at.to;
      HWY_UNROLL(8)
      for (int i = 0; i < kCount; i += kLanes) {
        // Hides the sums from GCC, which would keep an offset for each window on the stack.
        if constexpr (kCount > kLanes) asm("" : "+r"(source), "+r"(target));
        shuffle(CappedTag<std::uint8_t, kLanes * kWindow>(), source, target);
        source += kLanes * hop_.from;
        target += kLanes * hop_.to;
      }
      at = {at.from + kCount * hop_.from, at.to + kCount * hop_.to};
    }
  }

 private:
  template <class D>
  HWY_INLINE void shuffle(D d, const std::byte* from, std::byte* to) const {
    constexpr bool kIsPair = MaxLanes(D()) > kWindow;
    auto v = Zero(d);
    HWY_UNROLL(4)
    for (int k = 0; k < windows_; ++k) {
      const std::byte* const lanes[] = {from + window_from_[k],
                                        from + (kIsPair ? hop_.from : 0) + window_from_[k]};
      v = merge_window(v, load_into_lanes(d, lanes), ResizeBitCast(d, indices_[k]));
    }
    write(ResizeBitCast(Window(), v), to);
    if constexpr (kIsPair) write(UpperHalf(Half<D>(), v), to + hop_.to);
  }

  HWY_INLINE void write(Vec<Window> piece, std::byte* to) const {
    kMasked ? store_written(piece, written_, to) : store(piece, to);
  }

  int windows_;
  Offsets hop_;
  std::uint64_t written_;
  Vec<Pieces> indices_[kWindows > 0 ? kWindows : kMaxShuffleWindows];
  std::int64_t window_from_[kWindows > 0 ? kWindows : kMaxShuffleWindows];
};

template <int kWindows, bool kMasked>
void shuffle_piece(const Move& move, const ShufflePiece& piece, const std::byte* from,
                   std::byte* to, Prefetcher ahead) {
  const PieceLoop<kWindows, kMasked> loop(move, piece);
  const Offsets step = move.step;
  const std::int64_t stride = move.steps_per_vector;
  const std::int64_t end = move.count * step.to;
  const Offsets last_piece{(move.count - stride) * step.from, end - stride * step.to};
  const Offsets last_whole{move.source_end - piece.from[piece.windows - 1] - kWindow,
                           kMasked ? last_piece.to : std::min(last_piece.to, end - kWindow)};
  for (const Offsets start : move.starts) {
    std::byte* const target = to + start.to + piece.to;
    for (Offsets at{start.from, 0}; at.to < end;
         at = {at.from + stride * step.from, at.to + stride * step.to}) {
      if constexpr (kPiecesPerLine > 1 && kWindows > 0)
        loop.template run<kPiecesPerLongTurn>(from, target, at, last_whole, ahead);
      loop.template run<kPiecesPerLine>(from, target, at, last_whole, ahead);
      if constexpr (kPiecesPerLine > 1) loop.template run<1>(from, target, at, last_whole, ahead);
      if (at.to >= end) break;
      if (at.to > last_piece.to) at = {start.from + last_piece.from, last_piece.to};
      shuffle_carefully(piece, from + at.from, move.source_end - at.from, target + at.to);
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
  if (move.has_gaps) return shuffle_piece<kWindows, kHasMaskedBytes>(move, piece, from, to, ahead);
  shuffle_piece<kWindows, kWindow == 64>(move, piece, from, to, ahead);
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
  add_shuffled_loads(kernels);
  add_lookups(kernels);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
