// The transposing mover. A block is a square of whole vectors. Where those are shorter than a cache
// line, transpose_lines.cpp takes all but the narrowest matrices.
#include <array>

#include "kernels/simd/zips.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Interleaves whole 16-byte lanes.
struct ZipLanes {
  template <class V>
  static HWY_INLINE void zip(V a, V b, V& low, V& high) {
    const DFromV<V> d;
    if constexpr (sizeof(V) == 2 * kLaneBytes) {
      low = ConcatLowerLower(d, b, a);
      high = ConcatUpperUpper(d, b, a);
    } else {
      static constexpr std::uint64_t kPicks[] = {0, 1, 8,  9,  2, 3, 10, 11,
                                                 4, 5, 12, 13, 6, 7, 14, 15};
      const Repartition<std::uint64_t, decltype(d)> words;
      low = BitCast(d, TwoTablesLookupLanes(words, BitCast(words, a), BitCast(words, b),
                                            SetTableIndices(words, kPicks)));
      high = BitCast(d, TwoTablesLookupLanes(words, BitCast(words, a), BitCast(words, b),
                                             SetTableIndices(words, kPicks + 8)));
    }
  }
};

/// Units that fill their lanes.
struct Whole {
  static constexpr int kQuarters = 4;
  template <class D>
  static HWY_INLINE Vec<D> read(D d, const std::byte* from) {
    return load(d, from);
  }
  template <class V>
  static HWY_INLINE void write(V v, std::byte* to) {
    store(v, to);
  }
};

struct Streamed : Whole {
  template <class V>
  static HWY_INLINE void write(V v, std::byte* to) {
    stream(v, to);
  }
};

/// Units of 3 or 6 bytes, such as RGB pixels, which travel in lanes of 4 or 8. Memory sees half a
/// vector and a quarter, since masked accesses are slow before AVX-512.
struct Padded {
  static constexpr int kQuarters = 3;

  template <class D>
  static HWY_INLINE Vec<D> read(D d, const std::byte* from) {
    const Repartition<std::uint8_t, D> bytes;
    const Repartition<std::uint32_t, D> words;
    const Half<decltype(words)> half;
    const auto last_quarter =
        ResizeBitCast(half, load(Half<decltype(half)>(), from + sizeof(Vec<D>) / 2));
    const auto packed = Combine(words, last_quarter, load(half, from));
    const auto spread =
        TableLookupLanes(packed, SetTableIndices(words, kSpread<std::uint32_t, 4>.data()));
    return BitCast(
        d, TableLookupBytes(BitCast(bytes, spread),
                            LoadDup128(bytes, kSpread<std::uint8_t, sizeof(TFromD<D>)>.data())));
  }

  template <class V>
  static HWY_INLINE void write(V v, std::byte* to) {
    const Repartition<std::uint8_t, DFromV<V>> bytes;
    const Repartition<std::uint32_t, DFromV<V>> words;
    const auto lanes = TableLookupBytes(
        BitCast(bytes, v), LoadDup128(bytes, kPack<std::uint8_t, sizeof(TFromV<V>)>.data()));
    const auto packed = TableLookupLanes(BitCast(words, lanes),
                                         SetTableIndices(words, kPack<std::uint32_t, 4>.data()));
    const Half<decltype(words)> half;
    store(LowerHalf(half, packed), to);
    store(LowerHalf(Half<decltype(half)>(), UpperHalf(half, packed)), to + sizeof(V) / 2);
  }
};

/// Calls `write(row, vector)` for each row of a block's result.
template <class Units, class D, class Write>
HWY_INLINE void transpose_block(D d, const std::byte* from, const std::int64_t* column_from,
                                const Write& write) {
  constexpr int kSide = kLaneBytes / sizeof(TFromD<D>);
  constexpr int kLanes = MaxLanes(D()) / kSide;
  Vec<D> v[kLanes][kSide];
  HWY_UNROLL(4)
  for (int group = 0; group < kLanes; ++group) {
    HWY_UNROLL(16)
    for (int i = 0; i < kSide; ++i)
      v[group][i] = Units::read(d, from + column_from[group * kSide + i]);
    transpose_vectors<ZipElements, kSide>(v[group]);
    write.between_groups();
  }
  HWY_UNROLL(16)
  for (int i = 0; i < kSide; ++i) {
    Vec<D> rows[kLanes];
    HWY_UNROLL(4)
    for (int group = 0; group < kLanes; ++group) rows[group] = v[group][i];
    transpose_vectors<ZipLanes, kLanes>(rows);
    HWY_UNROLL(4)
    for (int lane = 0; lane < kLanes; ++lane) write(lane * kSide + i, rows[lane]);
  }
}

/// Spreads a move's prefetches evenly over the groups of its blocks.
struct Pace {
  Prefetcher& ahead;
  std::int64_t lines;

  template <class D>
  static HWY_INLINE Pace of(const Move& move, Prefetcher& ahead, D d) {
    if (ahead.done()) return {ahead, 0};
    const std::int64_t units =
        std::ssize(move.starts) * std::ssize(move.row_to) * std::ssize(move.column_from);
    return {ahead, ceil_div(ahead.lines() * MaxLanes(d) * (kLaneBytes / sizeof(TFromD<D>)), units)};
  }
  HWY_INLINE void between_groups() const {
    if (!ahead.done()) ahead.fetch(lines);
  }
};

template <class Units>
struct StoreRows : Pace {
  std::byte* to;
  const std::int64_t* row_to;

  template <class V>
  HWY_INLINE void operator()(int row, V v) const {
    Units::write(v, to + row_to[row]);
  }
};

template <class T, class Units = Whole, std::int64_t kBytes = HWY_MAX_BYTES>
void transpose(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  constexpr std::int64_t kUnit = sizeof(T) * Units::kQuarters / 4;
  constexpr std::int64_t kSide = kBytes / sizeof(T);
  if constexpr (kBytes > kLaneBytes && !std::is_same_v<Units, Streamed>) {
    if (std::min(std::ssize(move.row_to), std::ssize(move.column_from)) < kSide)
      return transpose<T, Units, kBytes / 2>(move, from, to, ahead);
  }
  const CappedTag<T, kSide> d;
  const Pace pace = Pace::of(move, ahead, d);
  for_each_block<kSide, std::is_same_v<Units, Streamed>>(
      move, [&](Offsets start, std::int64_t row, std::int64_t column) TBLOB_INLINE_LAMBDA {
        const SquarePlace square = place_square<kUnit>(move, from, to, start, row, column);
        transpose_block<Units>(d, square.from, square.column_from,
                               StoreRows<Units>{pace, square.to, square.row_to});
      });
  ahead.finish();
}

void move_transposed(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  if (transpose_by_lines(move, from, to, ahead)) return;
  if (kVector == kCacheLine && move.streams_to(to)) {
    switch (move.unit) {
      case 1: return transpose<std::uint8_t, Streamed>(move, from, to, ahead);
      case 2: return transpose<std::uint16_t, Streamed>(move, from, to, ahead);
      case 4: return transpose<std::uint32_t, Streamed>(move, from, to, ahead);
      default: return transpose<std::uint64_t, Streamed>(move, from, to, ahead);
    }
  }
  switch (move.unit) {
    case 1: return transpose<std::uint8_t>(move, from, to, ahead);
    case 2: return transpose<std::uint16_t>(move, from, to, ahead);
    case 3: return transpose<std::uint32_t, Padded>(move, from, to, ahead);
    case 4: return transpose<std::uint32_t>(move, from, to, ahead);
    case 6: return transpose<std::uint64_t, Padded>(move, from, to, ahead);
    default: return transpose<std::uint64_t>(move, from, to, ahead);
  }
}

}  // namespace

void add_transpose(Kernels& kernels) {
  kernels.movers[static_cast<int>(Mover::kTranspose)] = move_transposed;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
