// The transposing mover for vectors that are shorter than a cache line. It turns squares of
// whole lines, each of which it reads or writes in one go: where rows lie a power of 2 apart, they
// share a few sets of the cache, and a line does not stay for a second visit.

#include "kernels/simd/zips.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

using HalfLine = CappedTag<std::uint8_t, kCacheLine / 2>;
using Part = Vec<HalfLine>;
constexpr int kPartBytes = MaxLanes(HalfLine());
constexpr int kLoadedLanes = kPartBytes / kLaneBytes;
constexpr int kPartsPerLine = kCacheLine / kPartBytes;
constexpr int kLanesPerLine = kCacheLine / kLaneBytes;

/// One vector of each of a few rows. `lane_of(i)` points at these rows' elements in column i.
/// Loading each lane by itself spares the shuffles between lanes.
template <class T, class LaneOf, class Prepare>
HWY_INLINE void turn(const LaneOf& lane_of, const Prepare& prepare, Part* rows) {
  constexpr int kSide = kLaneBytes / sizeof(T);
  const Repartition<T, HalfLine> d;
  const CappedTag<std::uint8_t, kLaneBytes> lane;
  Vec<decltype(d)> v[kSide];
  HWY_UNROLL(4)
  for (int i = 0; i < kSide; ++i) {
    Part lanes = ResizeBitCast(HalfLine(), load(lane, lane_of(i)));
    if constexpr (kLoadedLanes == 2)
      lanes = InsertBlock<kLoadedLanes - 1>(lanes, load(lane, lane_of(kSide + i)));
    v[i] = BitCast(d, prepare(lanes));
  }
  transpose_vectors<ZipElements, kSide>(v);
  HWY_UNROLL(4)
  for (int i = 0; i < kSide; ++i) rows[i] = BitCast(HalfLine(), v[i]);
}

struct AsIs {
  HWY_INLINE Part operator()(Part v) const { return v; }
};

/// Units of 4 or 8 bytes.
template <class T, bool kStreams>
struct WideSquare {
  static constexpr std::int64_t kUnit = sizeof(T);
  static constexpr int kSide = kCacheLine / kUnit;
  static constexpr int kRows = kLaneBytes / kUnit;
  static constexpr int kTurns = kPartsPerLine;  ///< How often it calls `fetch`.

  template <class Fetch>
  static HWY_INLINE void run(const SquarePlace square, const Fetch& fetch) {
    Part held[kPartsPerLine][kSide];
    HWY_UNROLL(4)
    for (int part = 0; part < kPartsPerLine; ++part) {
      const std::byte* columns[kPartBytes / kUnit];
      HWY_UNROLL(8)
      for (int i = 0; i < kPartBytes / kUnit; ++i)
        columns[i] = square.from + square.column_from[part * kPartBytes / kUnit + i];
      HWY_UNROLL(4)
      for (int lane = 0; lane < kLanesPerLine; ++lane) {
        Part* const rows = &held[part][lane * kRows];
        turn<T>([&](int i) { return columns[i] + lane * kLaneBytes; }, AsIs(), rows);
        if (part < kPartsPerLine - 1) continue;
        HWY_UNROLL(4)
        for (int row = lane * kRows; row < (lane + 1) * kRows; ++row) {
          std::byte* const to = square.to + square.row_to[row];
          HWY_UNROLL(4)
          for (int i = 0; i < kPartsPerLine; ++i)
            store_or_stream<kStreams>(held[i][row], to + i * kPartBytes);
        }
      }
      fetch();
    }
  }
};

/// Units of 1 or 2 bytes. A square of them has more vectors than there are registers. So a first
/// pass zips neighbouring columns into units of 4 bytes, and a second transposes those.
template <class T, bool kStreams>
struct NarrowSquare {
  static constexpr std::int64_t kUnit = sizeof(T);
  static constexpr int kSide = kCacheLine / kUnit;
  static constexpr int kZipped = 4 / kUnit;
  static constexpr int kGroups = kSide / kZipped;
  static constexpr int kTurns = kGroups / 4 + kZipped * kLanesPerLine;

  template <class Fetch>
  static HWY_INLINE void run(const SquarePlace square, const Fetch& fetch) {
    const Repartition<T, HalfLine> d;
    alignas(kCacheLine) std::byte zipped[kGroups][kZipped][kCacheLine];
    for (int first = 0; first < kGroups; first += 4) {
      HWY_UNROLL(4)
      for (int group = first; group < first + 4; ++group) {
        const std::byte* columns[kZipped];
        HWY_UNROLL(4)
        for (int i = 0; i < kZipped; ++i)
          columns[i] = square.from + square.column_from[group * kZipped + i];
        HWY_UNROLL(4)
        for (int at = 0; at < kCacheLine; at += kPartBytes) {
          Vec<decltype(d)> v[kZipped];
          HWY_UNROLL(4)
          for (int i = 0; i < kZipped; ++i) v[i] = load(d, columns[i] + at);
          transpose_vectors<ZipElements, kZipped>(v);
          HWY_UNROLL(4)
          for (int i = 0; i < kZipped; ++i) store(v[i], &zipped[group][i][at]);
        }
      }
      fetch();
    }
    const std::int64_t* row_to = square.row_to;
    for (int at = 0; at < kCacheLine; at += kLaneBytes) {
      for (int k = 0; k < kZipped; ++k, row_to += 4) {
        Part rows[kPartsPerLine][4];
        HWY_UNROLL(4)
        for (int part = 0; part < kPartsPerLine; ++part) {
          turn<std::uint32_t>([&](int i) { return &zipped[part * kPartBytes / 4 + i][k][at]; },
                              AsIs(), rows[part]);
        }
        HWY_UNROLL(4)
        for (int row = 0; row < 4; ++row) {
          std::byte* const to = square.to + row_to[row];
          HWY_UNROLL(4)
          for (int part = 0; part < kPartsPerLine; ++part)
            store_or_stream<kStreams>(rows[part][row], to + part * kPartBytes);
        }
        fetch();
      }
    }
  }
};

/// Units of 3 or 6 bytes, which travel as a T. A side of the square has 48 bytes.
template <class T>
struct PaddedSquare {
  static constexpr std::int64_t kUnit = sizeof(T) * 3 / 4;
  static constexpr int kSide = kCacheLine / sizeof(T);
  static constexpr int kRows = kLaneBytes / sizeof(T);
  static constexpr int kTurns = 1;

  template <class Fetch>
  static HWY_INLINE void run(const SquarePlace square, const Fetch& fetch) {
    HWY_UNROLL(4)
    for (int lane = 0; lane < kLanesPerLine; ++lane) {
      // The last lane is loaded from 4 bytes earlier, so as to end with the square.
      const bool is_last = lane == kLanesPerLine - 1;
      const std::byte* const from = square.from + lane * 12 - (is_last ? 4 : 0);
      const Part indices =
          LoadDup128(HalfLine(), is_last ? kSpread<std::uint8_t, sizeof(T), 4>.data()
                                         : kSpread<std::uint8_t, sizeof(T)>.data());
      const auto spread = [&](Part v) TBLOB_INLINE_LAMBDA { return TableLookupBytes(v, indices); };
      Part rows[kPartsPerLine][kRows];
      HWY_UNROLL(4)
      for (int part = 0; part < kPartsPerLine; ++part) {
        const std::int64_t* const columns = square.column_from + part * kPartBytes / sizeof(T);
        turn<T>([&](int i) { return from + columns[i]; }, spread, rows[part]);
      }
      HWY_UNROLL(4)
      for (int row = 0; row < kRows; ++row)
        write(rows, row, square.to + square.row_to[lane * kRows + row]);
    }
    fetch();
  }

 private:
  static HWY_INLINE void write(const Part (*rows)[kRows], int row, std::byte* to) {
    const Repartition<std::uint32_t, HalfLine> words;
    const auto packed = [&](int part) TBLOB_INLINE_LAMBDA {
      const Part indices = LoadDup128(HalfLine(), kPack<std::uint8_t, sizeof(T)>.data());
      return BitCast(words, TableLookupBytes(rows[part][row], indices));
    };
    if constexpr (kLoadedLanes == 2) {
      // The two stores overlap, and the second half's first words go where the first has none.
      static constexpr std::uint32_t kOrders[2][8] = {{0, 1, 2, 4, 5, 6, 0, 0},
                                                      {2, 4, 5, 6, 0, 0, 0, 1}};
      const auto first = TableLookupLanes(packed(0), SetTableIndices(words, kOrders[0]));
      const auto second = TableLookupLanes(packed(1), SetTableIndices(words, kOrders[1]));
      store(IfThenElse(FirstN(words, 6), first, second), to);
      store(ResizeBitCast(Full128<std::uint32_t>(), second), to + kPartBytes);
    } else {
      HWY_UNROLL(4)
      for (int part = 0; part < 3; ++part) store(packed(part), to + 12 * part);
      StoreN(BitCast(HalfLine(), packed(kPartsPerLine - 1)), HalfLine(),
             reinterpret_cast<std::uint8_t*>(to + 36), 12);
    }
  }
};

template <class Square, bool kStreams = false>
bool transpose_squares(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  constexpr std::int64_t kSide = Square::kSide;
  const std::int64_t rows = std::ssize(move.row_to);
  const std::int64_t columns = std::ssize(move.column_from);
  if (std::min(rows, columns) < kSide) return false;
  const Prefetcher::Pace pace = ahead.pace(std::ssize(move.starts) * ceil_div(rows, kSide) *
                                           ceil_div(columns, kSide) * Square::kTurns);
  const auto fetch = [&]() TBLOB_INLINE_LAMBDA {
    if (!ahead.done()) ahead.fetch(pace);
  };
  for_each_block<kSide, kStreams>(
      move, [&](Offsets start, std::int64_t row, std::int64_t column) TBLOB_INLINE_LAMBDA {
        Square::run(place_square<Square::kUnit>(move, from, to, start, row, column), fetch);
      });
  ahead.finish();
  return true;
}

template <bool kStreams>
bool transpose_any(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  switch (move.unit) {
    case 1:
      return transpose_squares<NarrowSquare<std::uint8_t, kStreams>, kStreams>(move, from, to,
                                                                               ahead);
    case 2:
      return transpose_squares<NarrowSquare<std::uint16_t, kStreams>, kStreams>(move, from, to,
                                                                                ahead);
    case 3: return transpose_squares<PaddedSquare<std::uint32_t>>(move, from, to, ahead);
    case 4:
      return transpose_squares<WideSquare<std::uint32_t, kStreams>, kStreams>(move, from, to,
                                                                              ahead);
    case 6: return transpose_squares<PaddedSquare<std::uint64_t>>(move, from, to, ahead);
    default:
      return transpose_squares<WideSquare<std::uint64_t, kStreams>, kStreams>(move, from, to,
                                                                              ahead);
  }
}

}  // namespace

bool transpose_by_lines(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  if constexpr (kVector < kCacheLine) {
    return move.streams_to(to) ? transpose_any<true>(move, from, to, ahead)
                               : transpose_any<false>(move, from, to, ahead);
  }
  return false;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
