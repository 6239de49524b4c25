// The kernels that scan blocks: see kernels/fold.hpp. A result is the sum of three parts: what
// precedes its block, what precedes its group of 8 rows or vectors in that, and the rest. So no
// element goes through a long chain of roundings.
#include "kernels/simd/blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

template <class Op, class T>
class ScanAcross {
 public:
  static void run(const Fold& fold, FoldData data, Prefetcher ahead) {
    EvenPrefetcher prefetcher(ahead, fold, fold.block);
    for_each_block<true>(fold, data, [&](const FoldData& block, std::int64_t rows) HWY_ATTR {
      prefetcher.turn();
      if (fold.width < kVector) return strip<true>(fold, block, rows, 0);
      for (std::int64_t at = 0; at < fold.width; at += kStripVectors * kVector)
        strip<false>(fold, block, rows, at);
    });
  }

 private:
  static constexpr std::int64_t kStripVectors = 4 * kKiB / kVector;

  template <bool kIsNarrow>
  static HWY_INLINE void strip(const Fold& given, const FoldData block, std::int64_t rows,
                               std::int64_t start) {
    const ScalableTag<T> d;
    const std::int64_t width = given.width;
    const FoldSteps pitch = given.pitch;
    const bool is_exclusive = given.is_exclusive;
    const auto read = [=](const std::byte* from) HWY_ATTR {
      return kIsNarrow ? load_first(d, from, width) : load(d, from);
    };
    const std::int64_t vectors = std::min(ceil_div(width - start, kVector), kStripVectors);
    Vec<decltype(d)> before_group[kStripVectors];
    for (std::int64_t first = 0; first < rows; first += kRowsAtOnce) {
      const std::int64_t end = std::min(first + kRowsAtOnce, rows);
      for (std::int64_t i = 0; i < vectors; ++i) {
        // The last vector may overlap the one before it, and then stores the same values again.
        const std::int64_t at = kIsNarrow ? 0 : std::min(start + i * kVector, width - kVector);
        const auto before = first == 0 ? identity<Op>(d) : before_group[i];
        const auto base =
            block.per_block != nullptr ? Op()(d, read(block.per_block + at), before) : before;
        auto total = identity<Op>(d);
        for (std::int64_t row = first; row < end; ++row) {
          const auto next = Op()(d, total, read(block.source + row * pitch.source + at));
          const auto result = Op()(d, base, is_exclusive ? total : next);
          std::byte* const to = block.result + row * pitch.result + at;
          kIsNarrow ? store_first(result, to, width) : store(result, to);
          total = next;
        }
        before_group[i] = Op()(d, before, total);
      }
    }
  }
};

/// Moves the lanes up by `kLanes`, and fills the gap with the identity.
template <class Op, std::size_t kLanes, class D>
HWY_INLINE Vec<D> delayed(D d, Vec<D> v) {
  return IfThenElse(FirstN(d, kLanes), identity<Op>(d), SlideUpLanes(d, v, kLanes));
}

template <class Op, std::size_t kLanes = 1, class D>
HWY_INLINE Vec<D> scan_lanes(D d, Vec<D> v) {
  if constexpr (kLanes < MaxLanes(D())) {
    return scan_lanes<Op, 2 * kLanes>(d, Op()(d, delayed<Op, kLanes>(d, v), v));
  } else {
    return v;
  }
}

template <class Op, class T>
void scan_along(const Fold& fold, FoldData data, Prefetcher ahead) {
  const ScalableTag<T> d;
  const bool is_exclusive = fold.is_exclusive;
  EvenPrefetcher prefetcher(ahead, fold, kRowsAtOnce * MaxLanes(d));
  for_each_block<true>(fold, data, [&](const FoldData block, std::int64_t rows) HWY_ATTR {
    const std::int64_t bytes = rows * sizeof(T);
    const auto before_block = block.per_block != nullptr
                                  ? BitCast(d, repeat_unit<sizeof(T)>(block.per_block))
                                  : identity<Op>(d);
    auto before_group = identity<Op>(d);
    for (std::int64_t at = 0; at < bytes;) {
      prefetcher.turn();
      const auto base = Op()(d, before_block, before_group);
      auto total = identity<Op>(d);
      for (const std::int64_t end = std::min(at + kRowsAtOnce * kVector, bytes); at < end;
           at += kVector) {
        const bool is_whole = HWY_LIKELY(at + kVector <= bytes);
        const auto v = scan_lanes<Op>(d, is_whole ? load(d, block.source + at)
                                                  : load_first(d, block.source + at, bytes - at));
        const auto result = Op()(d, base, Op()(d, total, is_exclusive ? delayed<Op, 1>(d, v) : v));
        is_whole ? store(result, block.result + at)
                 : store_first(result, block.result + at, bytes - at);
        total = Op()(d, total, BroadcastLane<MaxLanes(ScalableTag<T>()) - 1>(v));
      }
      before_group = Op()(d, before_group, total);
    }
  });
}

template <class Op, class... T>
void add_scan(Kernels& kernels, tb_op op, Types<T...> /*types*/) {
  ((kernels.scans[op][dtype_of<T>] = {ScanAcross<Op, T>::run, scan_along<Op, T>}), ...);
  kernels.scans[op][DType::kUInt64] = kernels.scans[op][DType::kInt64];
}

}  // namespace

void add_scans(Kernels& kernels) {
  add_scan<AddOp>(kernels, TB_OP_ADD, kFloats + Types<std::int64_t>());
  add_scan<MultiplyOp>(kernels, TB_OP_MULTIPLY, Types<double, std::int64_t>());
  ByDType<FoldKernels>& sums = kernels.scans[TB_OP_ADD];
  sums[DType::kComplex64].across = sums[DType::kFloat32].across;
  sums[DType::kComplex128].across = sums[DType::kFloat64].across;
  kernels.scans[TB_OP_MULTIPLY][DType::kComplex128].across =
      ScanAcross<ComplexMultiplyOp, double>::run;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
