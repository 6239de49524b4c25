// The kernels that scan blocks: see kernels/fold.hpp. A result is put together from the inside out:
//
//   carry + (rest of the carry + (earlier groups + (earlier rows or vectors + earlier lanes)))
//
// A group has 8 rows or vectors, so no element goes through a long chain of roundings. And where a
// bracket ends, its last value becomes exactly the next one's start. Rounding keeps order, so a
// result never moves against its own term: a sum stays level over a 0, and a product over a 1.
#include "kernels/simd/blocks.hpp"
#include "kernels/simd/math/scaling.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Wide rows go in strips, whose running values stay in the first-level cache.
constexpr std::int64_t kStripVectors = 4 * kKiB / kVector;

/// Some vectors of the columns of a fold across.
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
  HWY_INLINE auto read(const std::byte* from) const {
    return kIsNarrow ? load_first(ScalableTag<T>(), from, width) : load(ScalableTag<T>(), from);
  }
  template <class V>
  HWY_INLINE void write(V v, std::byte* to) const {
    kIsNarrow ? store_first(v, to, width) : store(v, to);
  }
};

/// `Body::strip(fold, block, rows, columns)` does a part of a block's columns.
template <class Body, class T, bool kIsScan>
void run_across(const Fold& fold, FoldData data, Prefetcher ahead) {
  EvenPrefetcher prefetcher(ahead, fold, fold.block);
  for_each_block<kIsScan>(fold, data, [&](const FoldData& block, std::int64_t rows) HWY_ATTR {
    prefetcher.turn();
    if (fold.width < kVector)
      return Body::strip(fold, block, rows, Columns<T, true>{fold.width, 0});
    for (std::int64_t at = 0; at < fold.width; at += kStripVectors * kVector)
      Body::strip(fold, block, rows, Columns<T, false>{fold.width, at});
  });
}

/// ScanPart::kResults, or else ScanPart::kTotals.
template <class Op, bool kResults>
struct ScanAcross {
  template <class T, bool kIsNarrow>
  static HWY_INLINE void strip(const Fold& fold, const FoldData block, std::int64_t rows,
                               const Columns<T, kIsNarrow> columns) {
    const ScalableTag<T> d;
    const FoldSteps pitch = fold.pitch;
    const std::int64_t vectors = columns.vectors();
    Vec<decltype(d)> earlier_groups[kStripVectors];
    for (std::int64_t first = 0; first < rows; first += kRowsAtOnce) {
      const std::int64_t end = std::min(first + kRowsAtOnce, rows);
      for (std::int64_t i = 0; i < vectors; ++i) {
        const std::int64_t at = columns.offset(i);
        const auto given = [&](const std::byte* row) TBLOB_INLINE_LAMBDA {
          return kResults && row != nullptr ? columns.read(row + at) : identity<Op>(d);
        };
        const auto carry = given(block.per_block);
        const auto rest = given(block.per_element);
        const auto groups = first == 0 ? identity<Op>(d) : earlier_groups[i];
        auto run = identity<Op>(d);
        for (std::int64_t row = first; row < end; ++row) {
          run = Op()(d, run, columns.read(block.source + row * pitch.source + at));
          if constexpr (kResults) {
            columns.write(Op()(d, carry, Op()(d, rest, Op()(d, groups, run))),
                          block.result + row * pitch.result + at);
          }
        }
        earlier_groups[i] = Op()(d, groups, run);
        if (!kResults && end == rows) columns.write(earlier_groups[i], block.result + at);
      }
    }
  }
};

/// ScanPart::kCarries and ScanPart::kCarryRests.
template <class Op>
struct Carries {
  template <class T, bool kIsNarrow>
  static HWY_INLINE void strip(const Fold& fold, const FoldData block, std::int64_t rows,
                               const Columns<T, kIsNarrow> columns) {
    const ScalableTag<T> d;
    const std::int64_t vectors = columns.vectors();
    Vec<decltype(d)> carries[kStripVectors];
    Vec<decltype(d)> rests[kStripVectors];
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t i = 0; i < vectors; ++i) {
        const std::int64_t at = columns.offset(i);
        auto carry = row == 0 ? identity<Op>(d) : carries[i];
        auto rest = row == 0 ? identity<AddOp>(d) : rests[i];
        columns.write(fold.part == ScanPart::kCarries ? carry : rest,
                      block.result + row * fold.pitch.result + at);
        advance(d, carry, rest, columns.read(block.source + row * fold.pitch.source + at));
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
      // Knuth's two-sum. With the error carried on, a long chain of blocks loses no accuracy.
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

/// As ScanAcross. An element has `kSize` bytes.
template <class Op, class T, std::int64_t kSize, bool kResults>
void scan_along(const Fold& fold, FoldData data, Prefetcher ahead) {
  const ScalableTag<T> d;
  EvenPrefetcher prefetcher(ahead, fold, kRowsAtOnce * kVector / kSize);
  for_each_block<kResults>(fold, data, [&](const FoldData block, std::int64_t rows) HWY_ATTR {
    const std::int64_t bytes = rows * kSize;
    const auto given = [&](const std::byte* element) TBLOB_INLINE_LAMBDA {
      return kResults && element != nullptr ? BitCast(d, repeat_unit<kSize>(element))
                                            : identity<Op>(d);
    };
    const auto carry = given(block.per_block);
    const auto rest = given(block.per_element);
    auto groups = identity<Op>(d);
    for (std::int64_t at = 0; at < bytes;) {
      prefetcher.turn();
      auto run = identity<Op>(d);
      for (const std::int64_t end = std::min(at + kRowsAtOnce * kVector, bytes); at < end;
           at += kVector) {
        // Only a row's last block has a partial vector, and nothing reads that block's total.
        const bool is_whole = HWY_LIKELY(at + kVector <= bytes);
        auto lanes =
            is_whole ? load(d, block.source + at) : load_first(d, block.source + at, bytes - at);
        auto total = lanes;
        scan_lanes<Op, kSize>(d, lanes, total);
        if constexpr (kResults) {
          const auto result = Op()(d, carry, Op()(d, rest, Op()(d, groups, Op()(d, run, lanes))));
          is_whole ? store(result, block.result + at)
                   : store_first(result, block.result + at, bytes - at);
        }
        run = Op()(d, run, total);
      }
      groups = Op()(d, groups, run);
    }
    if constexpr (!kResults) std::memcpy(block.result, &groups, kSize);
  });
}

template <class Op, class... Element>
void add_scan(Kernels& kernels, tb_op op, Types<Element...> /*types*/) {
  const auto enter = [&]<class T, std::int64_t kSize>(DType dtype) {
    kernels.scans[op][dtype] = {
        {run_across<ScanAcross<Op, true>, T, true>, scan_along<Op, T, kSize, true>},
        {run_across<ScanAcross<Op, false>, T, false>, scan_along<Op, T, kSize, false>},
        {run_across<Carries<Op>, T, true>}};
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
