// The transposing mover. A block is a square of whole vectors, so that it touches each cache line
// as few times as can be: with a power-of-2 stride, a line does not stay for a second visit.
#include <array>

#include "kernels/simd/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

constexpr int kLaneBytes = 16;

/// Interleaves the elements within each 16-byte lane.
struct ZipElements {
  template <class V>
  static HWY_INLINE void zip(V a, V b, V& low, V& high) {
    low = InterleaveLower(DFromV<V>(), a, b);
    high = InterleaveUpper(DFromV<V>(), a, b);
  }
};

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

 private:
  /// Indices that turn groups of 3/4 kGroup items into groups of kGroup, and back.
  template <class T, int kGroup>
  static constexpr std::array<T, 16> kSpread = [] {
    std::array<T, 16> indices{};
    for (int i = 0; i < 16; ++i) indices[i] = i - i / kGroup * (kGroup / 4);
    return indices;
  }();
  template <class T, int kGroup>
  static constexpr std::array<T, 16> kPack = [] {
    std::array<T, 16> indices{};
    for (int i = 0; i < 12; ++i) indices[i] = i + i / (kGroup / 4 * 3) * (kGroup / 4);
    return indices;
  }();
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

/// A ragged edge is covered by a last block that overlaps the one before.
template <class T, class Units = Whole, std::int64_t kBytes = HWY_MAX_BYTES>
void transpose(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  constexpr std::int64_t kUnit = sizeof(T) * Units::kQuarters / 4;
  constexpr std::int64_t kSide = kBytes / sizeof(T);
  const std::int64_t rows = std::ssize(move.row_to);
  const std::int64_t columns = std::ssize(move.column_from);
  if constexpr (kBytes > kLaneBytes) {
    if (std::min(rows, columns) < kSide)
      return transpose<T, Units, kBytes / 2>(move, from, to, ahead);
  }
  const CappedTag<T, kSide> d;
  const Pace pace = Pace::of(move, ahead, d);
  const std::int64_t* row_to = move.row_to.data();
  const std::int64_t* column_from = move.column_from.data();
  for (const Offsets start : move.starts) {
    for (std::int64_t c = 0; c < columns; c += kSide) {
      const std::int64_t column = std::min(c, columns - kSide);
      for (std::int64_t r = 0; r < rows; r += kSide) {
        const std::int64_t row = std::min(r, rows - kSide);
        transpose_block<Units>(
            d, from + start.from + row * kUnit, column_from + column,
            StoreRows<Units>{pace, to + start.to + column * kUnit, row_to + row});
      }
    }
  }
  ahead.finish();
}

constexpr int kVectorsPerLine = kCacheLine / kVector;

/// Holds the first vectors of each row's line, and streams them with the last.
template <class V, bool kIsLast>
struct StreamRows : Pace {
  V (*held)[kVectorsPerLine];
  int part;
  std::byte* to;
  const std::int64_t* row_to;

  HWY_INLINE void operator()(int row, V v) const {
    if constexpr (kIsLast) {
      std::byte* const line = to + row_to[row];
      HWY_UNROLL(4)
      for (int i = 0; i < kVectorsPerLine - 1; ++i) stream(held[row][i], line + i * kVector);
      stream(v, line + kCacheLine - kVector);
    } else {
      held[row][part] = v;
    }
  }
};

/// A line of each of a block's rows.
template <class T>
HWY_INLINE void stream_lines(const std::byte* from, const std::int64_t* column_from, std::byte* to,
                             const std::int64_t* row_to, const Pace& pace) {
  const ScalableTag<T> d;
  using V = Vec<decltype(d)>;
  V held[MaxLanes(d)][kVectorsPerLine];
  for (int part = 0; part < kVectorsPerLine - 1; ++part, column_from += MaxLanes(d))
    transpose_block<Whole>(d, from, column_from, StreamRows<V, false>{pace, held, part, {}, {}});
  transpose_block<Whole>(d, from, column_from, StreamRows<V, true>{pace, held, 0, to, row_to});
}

/// For Move::streams. It goes along the source in bands of two lines of the destination: memory
/// takes such pairs faster than single lines, and wider bands would read too many rows at once.
template <class T>
void transpose_streaming(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  constexpr std::int64_t kSide = kVector / sizeof(T);
  constexpr std::int64_t kLine = kCacheLine / sizeof(T);
  const std::int64_t rows = std::ssize(move.row_to);
  const std::int64_t columns = std::ssize(move.column_from);
  const Pace pace = Pace::of(move, ahead, ScalableTag<T>());
  for (const Offsets start : move.starts) {
    for (std::int64_t band = 0; band < columns; band += 2 * kLine) {
      const std::int64_t end = std::min(band + 2 * kLine, columns);
      for (std::int64_t r = 0; r < rows; r += kSide) {
        const std::int64_t row = std::min(r, rows - kSide);
        for (std::int64_t column = band; column < end; column += kLine) {
          stream_lines<T>(from + start.from + row * sizeof(T), &move.column_from[column],
                          to + start.to + column * sizeof(T), &move.row_to[row], pace);
        }
      }
    }
  }
  ahead.finish();
}

void move_transposed(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  if (move.streams && reinterpret_cast<std::uintptr_t>(to) % kCacheLine == 0) {
    switch (move.unit) {
      case 1: return transpose_streaming<std::uint8_t>(move, from, to, ahead);
      case 2: return transpose_streaming<std::uint16_t>(move, from, to, ahead);
      case 4: return transpose_streaming<std::uint32_t>(move, from, to, ahead);
      default: return transpose_streaming<std::uint64_t>(move, from, to, ahead);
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
