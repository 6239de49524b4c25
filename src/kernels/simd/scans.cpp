// The kernels that scan segments: see kernels/reducer.hpp. A result is put together from the inside
// out:
//
//   carry + (rest of the carry + (earlier groups + (earlier rows or vectors + earlier lanes)))
//
// A group has 8 rows or vectors, so no element goes through a long chain of roundings. And where a
// bracket ends, its last value becomes exactly the next one's start. Rounding keeps order, so a
// result never moves against its own term: a sum stays level over a 0, and a product over a 1.
#include "kernels/simd/math/scaling.hpp"
#include "kernels/simd/segments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Wide rows go in strips, whose running values stay in the first-level cache.
constexpr std::int64_t kStripVectors = 4 * kKiB / kVector;

/// Up to this many elements of a row are scanned one by one, which is faster than partial vectors.
constexpr std::int64_t kShortRow = 32;

/// Some vectors of the columns of a reducer across.
template <class T, bool kIsNarrow>
struct Columns {
  std::int64_t width;
  std::int64_t start;

  HWY_INLINE std::int64_t vectors() const {
    return std::min(ceil_div(width - start, kVector), kStripVectors);
  }
  /// The last vector may overlap the one before it, and then stores the same values again.
  HWY_INLINE std::int64_t offset(std::int64_t i) const {
    return kIsNarrow ? 0 : std::min(start + i * kVector, width - kVector);
  }
  /// For how many rows a whole vector may be read and written. It may run on into adjacent narrow
  /// rows of its segment, which are written after it.
  HWY_INLINE std::int64_t whole_rows(std::int64_t rows, const ReducerSteps& pitch) const {
    const bool are_adjacent = pitch.source == width && pitch.result == width;
    return kIsNarrow && are_adjacent ? rows + 1 - ceil_div(kVector, width) : 0;
  }
  HWY_INLINE auto read(const std::byte* from, bool is_whole = false) const {
    const ScalableTag<T> d;
    return kIsNarrow && !is_whole ? load_first(d, from, width) : load(d, from);
  }
  template <class V>
  HWY_INLINE void write(V v, std::byte* to, bool is_whole = false) const {
    kIsNarrow && !is_whole ? store_first(v, to, width) : store(v, to);
  }
};

/// `Body::strip(reducer, segment, rows, columns)` does a part of a segment's columns.
template <class Body, class T, bool kIsScan>
void run_across(const Reducer& reducer, ReducerData data, Prefetcher ahead) {
  EvenPrefetcher prefetcher(ahead, reducer, reducer.segment);
  for_each_segment<kIsScan>(
      reducer, data, [&](const ReducerData& segment, std::int64_t rows) HWY_ATTR {
        prefetcher.turn();
        if (reducer.width < kVector)
          return Body::strip(reducer, segment, rows, Columns<T, true>{reducer.width, 0});
        for (std::int64_t at = 0; at < reducer.width; at += kStripVectors * kVector)
          Body::strip(reducer, segment, rows, Columns<T, false>{reducer.width, at});
      });
}

/// ScanPart::kResults, or else ScanPart::kTotals.
template <class Op, bool kResults>
struct ScanAcross {
  template <class T, bool kIsNarrow>
  static HWY_INLINE void strip(const Reducer& reducer, const ReducerData segment, std::int64_t rows,
                               const Columns<T, kIsNarrow> columns) {
    const ScalableTag<T> d;
    const ReducerSteps pitch = reducer.pitch;
    const std::int64_t vectors = columns.vectors();
    const std::int64_t whole_rows = columns.whole_rows(rows, pitch);
    const auto given = [&](const std::byte* row, std::int64_t at) TBLOB_INLINE_LAMBDA {
      return kResults && row != nullptr ? columns.read(row + at) : identity<Op>(d);
    };
    auto carry = identity<Op>(d);
    auto rest = carry;
    Vec<decltype(d)> earlier_groups[kStripVectors];
    for (std::int64_t first = 0; first < rows; first += kRowsAtOnce) {
      const std::int64_t end = std::min(first + kRowsAtOnce, rows);
      for (std::int64_t i = 0; i < vectors; ++i) {
        const std::int64_t at = columns.offset(i);
        if (!kIsNarrow || first == 0) {
          carry = given(segment.per_segment, at);
          rest = given(segment.per_element, at);
        }
        const auto groups = first == 0 ? identity<Op>(d) : earlier_groups[i];
        auto run = identity<Op>(d);
        for (std::int64_t row = first; row < end; ++row) {
          run = Op()(d, run,
                     columns.read(segment.source + row * pitch.source + at, row < whole_rows));
          if constexpr (kResults) {
            columns.write(Op()(d, carry, Op()(d, rest, Op()(d, groups, run))),
                          segment.result + row * pitch.result + at, row < whole_rows);
          }
        }
        earlier_groups[i] = Op()(d, groups, run);
        if (!kResults && end == rows) columns.write(earlier_groups[i], segment.result + at);
      }
    }
  }
};

/// ScanPart::kCarries and ScanPart::kCarryRests.
template <class Op>
struct Carries {
  template <class T, bool kIsNarrow>
  static HWY_INLINE void strip(const Reducer& reducer, const ReducerData segment, std::int64_t rows,
                               const Columns<T, kIsNarrow> columns) {
    const ScalableTag<T> d;
    const std::int64_t vectors = columns.vectors();
    const std::int64_t whole_rows = columns.whole_rows(rows, reducer.pitch);
    Vec<decltype(d)> carries[kStripVectors];
    Vec<decltype(d)> rests[kStripVectors];
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t i = 0; i < vectors; ++i) {
        const std::int64_t at = columns.offset(i);
        auto carry = row == 0 ? identity<Op>(d) : carries[i];
        auto rest = row == 0 ? identity<AddOp>(d) : rests[i];
        columns.write(reducer.part == ScanPart::kCarries ? carry : rest,
                      segment.result + row * reducer.pitch.result + at, row < whole_rows);
        advance(d, carry, rest,
                columns.read(segment.source + row * reducer.pitch.source + at, row < whole_rows));
        carries[i] = carry;
        rests[i] = rest;
      }
    }
  }

  template <class D, class V>
  static HWY_INLINE void advance(D d, V& carry, V& rest, V total) {
    if constexpr (!kIsFloat<V>) {
      carry = Op()(d, carry, total);
    } else if constexpr (std::is_same_v<Op, AddOp>) {
      // Knuth's two-sum. With the error carried on, a long chain of segments loses no accuracy.
      const V term = rest + total;
      const V sum = carry + term;
      const V taken = sum - carry;
      const V error = (carry - (sum - taken)) + (term - taken);
      rest = IfThenElse(And(IsFinite(error), error != Zero(d)), error, identity<AddOp>(d));
      carry = sum;
    } else {
      const V product = Op()(d, carry, total);
      V size = Abs(product);
      if constexpr (std::is_same_v<Op, ComplexMultiplyOp>) size = Max(size, Reverse2(d, size));
      const V power = ExponentOp()(d, size);
      carry = ScaleOp()(d, product, Neg(power));
      rest = rest + power;
    }
  }
};

/// Exchanges the two halves of each span of `2 * kBytes`.
template <std::int64_t kBytes, class D>
HWY_INLINE Vec<D> swapped_halves(D d, Vec<D> v) {
  if constexpr (kBytes <= 8) {
    const Repartition<hwy::UnsignedFromSize<kBytes>, D> units;
    return BitCast(d, Reverse2(units, BitCast(units, v)));
  } else if constexpr (kBytes == 16) {
    return SwapAdjacentBlocks(v);
  } else {
    return ConcatLowerUpper(d, v, v);
  }
}

/// Takes the upper half of each such span from one vector, and the lower half from another.
template <std::int64_t kBytes, class D>
HWY_INLINE Vec<D> joined_halves(D d, Vec<D> upper, Vec<D> lower) {
  if constexpr (kBytes <= 8) {
    const Repartition<hwy::FloatFromSize<kBytes>, D> units;
    return BitCast(d, OddEven(BitCast(units, upper), BitCast(units, lower)));
  } else if constexpr (kBytes == 16) {
    return OddEvenBlocks(upper, lower);
  } else {
    return ConcatUpperLower(d, upper, lower);
  }
}

/// Sklansky's scan, from spans of `kBytes` up: the upper half of each span takes in the total of
/// its lower half. Both vectors start as the elements, and every element of `total` ends as the
/// last of `running`.
template <class Op, std::int64_t kBytes, class D>
HWY_INLINE void scan_lanes(D d, Vec<D>& running, Vec<D>& total) {
  if constexpr (kBytes < kVector) {
    const Vec<D> other = swapped_halves<kBytes>(d, total);
    running = joined_halves<kBytes>(d, Op()(d, other, running), running);
    total = Op()(d, other, total);
    scan_lanes<Op, 2 * kBytes>(d, running, total);
  }
}

/// Scans along contiguous elements of `kSize` bytes.
template <class Op, class T, std::int64_t kSize>
class ScanAlong {
 public:
  static void totals(const Reducer& reducer, ReducerData data, Prefetcher ahead) {
    EvenPrefetcher prefetcher(ahead, reducer, kGroup / kSize);
    for_each_segment<false>(
        reducer, data, [&](const ReducerData segment, std::int64_t rows) HWY_ATTR {
          const V total =
              scan<false>(segment, rows, identity<Op>(kTag), identity<Op>(kTag), prefetcher);
          std::memcpy(segment.result, &total, kSize);
        });
  }

  static void results(const Reducer& reducer, ReducerData data, Prefetcher ahead) {
    if (reducer.rows <= kShortRow && data.per_segment == nullptr)
      return short_rows(reducer, data, ahead);
    EvenPrefetcher prefetcher(ahead, reducer, kGroup / kSize);
    V carry = identity<Op>(kTag);
    V rest = carry;
    std::int64_t done = 0;  // of this row
    for_each_segment<true>(reducer, data,
                           [&](const ReducerData segment, std::int64_t rows) HWY_ATTR {
                             if (done == 0 || segment.per_segment != nullptr) {
                               carry = given(segment.per_segment);
                               rest = given(segment.per_element);
                             }
                             const V total = scan<true>(segment, rows, carry, rest, prefetcher);
                             done = done + rows < reducer.rows ? done + rows : 0;
                             if (done > 0 && segment.per_segment == nullptr)
                               Carries<Op>::advance(kTag, carry, rest, total);
                           });
  }

 private:
  using V = Vec<ScalableTag<T>>;
  static constexpr ScalableTag<T> kTag{};
  static constexpr std::int64_t kGroup = kRowsAtOnce * kVector;

  static HWY_INLINE V given(const std::byte* element) {
    return element != nullptr ? BitCast(kTag, repeat_unit<kSize>(element)) : identity<Op>(kTag);
  }

  static HWY_INLINE void short_rows(const Reducer& reducer, ReducerData data, Prefetcher ahead) {
    constexpr std::int64_t kRowsPerFetch = 16;
    const CappedTag<T, kSize / sizeof(T)> d;
    const ReducerAxis sheets = reducer.sheets;
    const std::int64_t bytes = reducer.rows * kSize;
    EvenPrefetcher prefetcher(ahead, reducer, reducer.rows);
    for (std::int64_t sheet = 0; sheet < sheets.extent; ++sheet) {
      if (sheet % kRowsPerFetch == 0) prefetcher.turn(kRowsPerFetch);
      const std::byte* const from = data.source + sheet * sheets.steps.source;
      std::byte* const to = data.result + sheet * sheets.steps.result;
      auto run = load(d, from);
      store(run, to);
      for (std::int64_t at = kSize; at < bytes; at += kSize)
        store(run = Op()(d, run, load(d, from + at)), to + at);
    }
  }

  /// One segment. Returns its total.
  template <bool kResults>
  static HWY_INLINE V scan(const ReducerData& segment, std::int64_t rows, V carry, V rest,
                           EvenPrefetcher& prefetcher) {
    const ScalableTag<T> d;
    const std::int64_t bytes = rows * kSize;
    V groups = identity<Op>(d);
    for (std::int64_t at = 0; at < bytes;) {
      prefetcher.turn();
      // Integers are exact in any order, so their brackets need not stay apart.
      V run = kIsFloat<V> ? identity<Op>(d) : groups;
      for (const std::int64_t end = std::min(at + kGroup, bytes); at < end; at += kVector) {
        // Only a row's last segment has a partial vector, and nothing reads that segment's total.
        const bool is_whole = HWY_LIKELY(at + kVector <= bytes);
        V lanes = is_whole ? load(d, segment.source + at)
                           : load_first(d, segment.source + at, bytes - at);
        V total = lanes;
        scan_lanes<Op, kSize>(d, lanes, total);
        if constexpr (kResults) {
          const V inner = Op()(d, run, lanes);
          const V result =
              Op()(d, carry, kIsFloat<V> ? Op()(d, rest, Op()(d, groups, inner)) : inner);
          is_whole ? store(result, segment.result + at)
                   : store_first(result, segment.result + at, bytes - at);
        }
        run = Op()(d, run, total);
      }
      groups = kIsFloat<V> ? Op()(d, groups, run) : run;
    }
    return groups;
  }
};

template <class Op, class... Element>
void add_scan(Kernels& kernels, tb_op op, Types<Element...> /*types*/) {
  const auto enter = [&]<class T, std::int64_t kSize>(DType dtype) {
    kernels.scans[op][dtype] = {
        {run_across<ScanAcross<Op, true>, T, true>, ScanAlong<Op, T, kSize>::results},
        {},
        {run_across<Carries<Op>, T, true>}};
    if constexpr (std::is_floating_point_v<T>) {
      kernels.scans[op][dtype].totals = {run_across<ScanAcross<Op, false>, T, false>,
                                         ScanAlong<Op, T, kSize>::totals};
    }
  };
  (enter.template operator()<LaneOf<Element>, sizeof(Element)>(dtype_of<Element>), ...);
  kernels.scans[op][DType::kUInt64] = kernels.scans[op][DType::kInt64];
}

}  // namespace

void add_scans(Kernels& kernels) {
  add_scan<AddOp>(kernels, TB_OP_ADD,
                  kFloats + Types<std::int64_t, std::complex<float>, std::complex<double>>());
  add_scan<MultiplyOp>(kernels, TB_OP_MULTIPLY, Types<double, std::int64_t>());
  add_scan<ComplexMultiplyOp>(kernels, TB_OP_MULTIPLY, Types<std::complex<double>>());
  add_stages<ExponentOp, 1>(kernels, kExponent, Types<double>());
  add_stages<ScaleOp, 2>(kernels, kScale, Types<double>());
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
