// The kernels that reduce blocks: see kernels/fold.hpp. The order in which they combine a block's
// elements depends on its number of rows and on Fold::interleave, and on nothing else.
#include "kernels/simd/blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Combines `kCount` results of `leaf(i)` as a tree.
template <int kCount, int kFirst = 0, class Leaf, class Combine>
HWY_INLINE auto pairwise(const Leaf& leaf, const Combine& combine) {
  if constexpr (kCount == 1) {
    return leaf(kFirst);
  } else {
    return combine(pairwise<kCount / 2, kFirst>(leaf, combine),
                   pairwise<kCount / 2, kFirst + kCount / 2>(leaf, combine));
  }
}

/// The processor's own minimum and maximum mishandle NaN and the sign of zero. Mending that once
/// for many vectors takes three instructions each, and not five: a maximum is negative only if all
/// are, and a minimum if any is.
template <bool kIsMaximum, int kCount, class D>
HWY_INLINE Vec<D> extreme_of_floats(D d, const std::byte* from, std::int64_t pitch) {
  using V = Vec<D>;
  struct Part {
    V extreme;
    V signs;
    Mask<D> has_nan;
  };
  const auto of_pair = [=](int i) HWY_ATTR {
    const V a = load(d, from + 2 * i * pitch);
    const V b = load(d, from + (2 * i + 1) * pitch);
    return Part{kIsMaximum ? Max(a, b) : Min(a, b), kIsMaximum ? And(a, b) : Or(a, b),
                IsEitherNaN(a, b)};
  };
  const Part all = pairwise<kCount / 2>(of_pair, [](const Part& a, const Part& b) HWY_ATTR {
    return Part{kIsMaximum ? Max(a.extreme, b.extreme) : Min(a.extreme, b.extreme),
                kIsMaximum ? And(a.signs, b.signs) : Or(a.signs, b.signs),
                Or(a.has_nan, b.has_nan)};
  });
  return Or(CopySign(all.extreme, all.signs), VecFromMask(d, all.has_nan));
}

/// Combines `kCount` vectors.
template <class Op, int kCount, class D>
HWY_INLINE Vec<D> tree(D d, const std::byte* from, std::int64_t pitch) {
  constexpr bool kIsMaximum = std::is_same_v<Op, MaximumOp>;
  if constexpr (kIsFloat<Vec<D>> && kCount > 2 && (kIsMaximum || std::is_same_v<Op, MinimumOp>)) {
    return extreme_of_floats<kIsMaximum, kCount>(d, from, pitch);
  } else {
    return pairwise<kCount>([=](int i) HWY_ATTR { return load(d, from + i * pitch); },
                            [=](Vec<D> a, Vec<D> b) HWY_ATTR { return Op()(d, a, b); });
  }
}

/// Up to kRowsAtOnce rows, and where they go.
struct Rows {
  std::byte* to;
  const std::byte* from;
  std::int64_t pitch;
  std::int64_t count;
  std::int64_t bytes;
  bool adds;  ///< To what `to` holds.
};

/// Prefetches `lines` for each vector of the rows' width.
template <class Op, class T, int kLeastRows>
HWY_INLINE void combine_at_least(const Rows rows, Prefetcher& given, std::int64_t lines) {
  const ScalableTag<T> d;
  const auto column = [=](std::int64_t at) HWY_ATTR {
    auto v = tree<Op, kLeastRows>(d, rows.from + at, rows.pitch);
    for (std::int64_t row = 1; kLeastRows == 1 && row < rows.count; ++row)
      v = Op()(d, v, load(d, rows.from + at + row * rows.pitch));
    return rows.adds ? Op()(d, load(d, rows.to + at), v) : v;
  };
  Prefetcher ahead = given;
  // The last vector may overlap the one before it, so it is read before that is stored.
  const auto last = column(rows.bytes - kVector);
  for (std::int64_t at = 0; at < rows.bytes - kVector; at += kVector) {
    if (lines > 0) ahead.fetch(lines);
    store(column(at), rows.to + at);
  }
  store(last, rows.to + rows.bytes - kVector);
  given.next = ahead.next;
}

/// For rows of a vector or more.
template <class Op, class T>
void combine_rows(const Rows& rows, Prefetcher& ahead, std::int64_t lines) {
  rows.count == kRowsAtOnce ? combine_at_least<Op, T, kRowsAtOnce>(rows, ahead, lines)
                            : combine_at_least<Op, T, 1>(rows, ahead, lines);
}

/// All of a reduction across rows that is the same for every dtype and operation.
class Across {
 public:
  using Combine = void (*)(const Rows& rows, Prefetcher& ahead, std::int64_t lines);

  template <class Op, class T>
  static void kernel(const Fold& fold, FoldData data, Prefetcher ahead) {
    Across(fold, ahead, combine_rows<Op, T>).run(data);
  }

 private:
  /// Wide rows go in strips, whose results stay in the first-level cache.
  static constexpr std::int64_t kStrip = 8 * kKiB;

  HWY_INLINE Across(const Fold& fold, const Prefetcher& ahead, Combine wide)
      : fold_(fold), ahead_(ahead), wide_(wide) {}

  HWY_NOINLINE void run(const FoldData& data) {
    if (!ahead_.done()) {
      const std::int64_t groups =
          fold_.sheets.extent * ceil_div(fold_.rows, kRowsAtOnce * fold_.interleave);
      lines_ = ceil_div(ahead_.lines(), groups * ceil_div(fold_.width * fold_.interleave, kVector));
    }
    for_each_block<false>(fold_, data, [&](const FoldData& block, std::int64_t rows) HWY_ATTR {
      fold_.interleave > 1 ? interleaved(block, rows) : strips(block, rows);
    });
    ahead_.finish();
  }

  HWY_NOINLINE void combine_narrow(const Rows& rows) {
    alignas(kVector) std::byte padded[1 + kRowsAtOnce][kVector];
    if (rows.adds) store(load_bytes(rows.to, rows.bytes), padded[0]);
    for (std::int64_t row = 0; row < rows.count; ++row)
      store(load_bytes(rows.from + row * rows.pitch, rows.bytes), padded[1 + row]);
    wide_({padded[0], padded[1], kVector, rows.count, kVector, rows.adds}, ahead_, 0);
    copy_short(padded[0], rows.to, rows.bytes);
  }

  HWY_INLINE void combine(const Rows& rows, std::int64_t lines = 0) {
    rows.bytes < kVector ? combine_narrow(rows) : wide_(rows, ahead_, lines);
    if (lines > 0) ahead_.fetch(lines);
  }

  HWY_INLINE void all_rows(std::byte* to, const std::byte* from, std::int64_t pitch,
                           std::int64_t rows, std::int64_t bytes) {
    for (std::int64_t row = 0; row < rows; row += kRowsAtOnce)
      combine({to, from + row * pitch, pitch, std::min(rows - row, kRowsAtOnce), bytes, row > 0},
              lines_);
  }

  HWY_INLINE void strips(const FoldData& block, std::int64_t rows) {
    for (std::int64_t at = 0, bytes = 0; at < fold_.width; at += bytes) {
      bytes = fold_.width - at < 2 * kStrip ? fold_.width - at : kStrip;
      all_rows(block.result + at, block.source + at, fold_.pitch.source, rows, bytes);
    }
  }

  HWY_INLINE void interleaved(const FoldData& block, std::int64_t rows) {
    alignas(kVector) std::byte totals[2 * kInterleavedBytes];
    const std::int64_t width = fold_.width;
    std::int64_t left = std::min(rows, fold_.interleave);
    all_rows(totals, block.source, left * width, rows / left, left * width);
    if (const std::int64_t rest = rows % left; rest > 0)
      combine({totals, block.source + (rows - rest) * width, 0, 1, rest * width, true});
    for (; left > 1; left -= left / 2)
      combine({totals, totals + (left - left / 2) * width, 0, 1, left / 2 * width, true});
    copy_any(totals, block.result, width);
  }

  const Fold& fold_;
  Prefetcher ahead_;
  Combine wide_;
  std::int64_t lines_ = 0;  ///< To prefetch for each vector of a group of rows.
};

/// Each block first becomes one vector. A batch of those is then halved until a lane is left of
/// each, which takes about one step a block where a single vector would take several.
template <class Op, class T>
class Along {
 public:
  static void run(const Fold& fold, FoldData data, Prefetcher ahead) {
    Along along(fold, data, ahead);
    std::int64_t sheet = 0;
    const std::int64_t bytes = fold.rows * kSize;
    if (bytes <= kVector && std::has_single_bit<std::uint64_t>(bytes) &&
        fold.sheets.steps.source == bytes)
      sheet = along.packed_rows(data.source, fold.sheets.extent, bytes);
    for (; sheet < fold.sheets.extent; ++sheet)
      along.row(data.source + sheet * fold.sheets.steps.source, bytes, fold.block * kSize);
    along.flush();
  }

 private:
  static constexpr ScalableTag<T> kTag{};
  static constexpr std::int64_t kSize = sizeof(T);
  static constexpr std::int64_t kLanes = kVector / kSize;
  static constexpr std::int64_t kBatch = 64;
  static constexpr std::int64_t kGroup = kRowsAtOnce * kVector;
  using V = Vec<ScalableTag<T>>;

  HWY_INLINE Along(const Fold& fold, const FoldData& data, const Prefetcher& ahead)
      : to_(data.result),
        end_(data.source +
             std::max<std::int64_t>((fold.sheets.extent - 1) * fold.sheets.steps.source, 0) +
             fold.rows * kSize),
        prefetcher_(ahead, fold, std::min(fold.block, kRowsAtOnce * kLanes)) {}

  /// Combines neighbouring lanes, until each `lanes` of them are one. The results go to batch_.
  HWY_NOINLINE void halve(const std::byte* from, std::int64_t vectors, std::int64_t lanes) {
    for (; lanes > 1; lanes /= 2, vectors = (vectors + 1) / 2, from = batch_) {
      for (std::int64_t i = 0; i < vectors; i += 2) {
        const V low = load(kTag, from + i * kVector);
        const V high = load(kTag, from + std::min(i + 1, vectors - 1) * kVector);
        store(Op()(kTag, ConcatEven(kTag, high, low), ConcatOdd(kTag, high, low)),
              batch_ + i / 2 * kVector);
      }
    }
  }

  HWY_INLINE void give(std::int64_t count) {
    std::memcpy(std::exchange(to_, to_ + count * kSize), batch_, count * kSize);
  }

  HWY_NOINLINE void flush() {
    if (count_ == 0) return;
    halve(batch_, count_, kLanes);
    give(std::exchange(count_, 0));
  }

  /// Where whole rows fill each vector. Returns how many it has done.
  HWY_INLINE std::int64_t packed_rows(const std::byte* from, std::int64_t rows,
                                      std::int64_t bytes) {
    if (bytes == kSize) return 0;
    const int shift = std::countr_zero<std::uint64_t>(bytes);
    const std::int64_t vectors = rows * bytes / kVector;
    for (std::int64_t at = 0; at < vectors; at += kBatch) {
      const std::int64_t count = std::min(vectors - at, kBatch);
      halve(from + at * kVector, count, bytes / kSize);
      give(count * kVector >> shift);
      prefetcher_.turn(count * kVector >> shift);
    }
    return vectors * kVector >> shift;
  }

  /// Of fewer than kRowsAtOnce vectors.
  HWY_INLINE V short_run(const std::byte* from, std::int64_t bytes) const {
    if (bytes < kVector) {
      const V v = from + kVector <= end_ ? load(kTag, from) : load_first(kTag, from, bytes);
      return IfThenElse(FirstN(kTag, bytes / kSize), v, identity<Op>(kTag));
    }
    std::int64_t at = bytes < 4 * kVector ? kVector : 4 * kVector;
    V total = at == kVector ? load(kTag, from) : tree<Op, 4>(kTag, from, kVector);
    for (; at + kVector <= bytes; at += kVector) total = Op()(kTag, total, load(kTag, from + at));
    if (at == bytes) return total;
    const auto is_old = FirstN(kTag, (at + kVector - bytes) / kSize);
    return Op()(kTag, total,
                IfThenElse(is_old, identity<Op>(kTag), load(kTag, from + bytes - kVector)));
  }

  HWY_INLINE V block(const std::byte* from, std::int64_t bytes) {
    V total = identity<Op>(kTag);
    std::int64_t at = 0;
    for (; at + kGroup <= bytes; at += kGroup) {
      prefetcher_.turn();
      total = Op()(kTag, total, tree<Op, kRowsAtOnce>(kTag, from + at, kVector));
    }
    if (at == bytes) return total;
    prefetcher_.turn();
    const V rest = short_run(from + at, bytes - at);
    return at == 0 ? rest : Op()(kTag, total, rest);
  }

  HWY_INLINE void row(const std::byte* from, std::int64_t bytes, std::int64_t block_bytes) {
    for (std::int64_t at = 0; at < bytes; at += block_bytes) {
      const std::int64_t place = count_++;
      store(block(from + at, std::min(bytes - at, block_bytes)), batch_ + place * kVector);
      if (place + 1 == kBatch) flush();
    }
  }

  alignas(kVector) std::byte batch_[kBatch * kVector];
  std::int64_t count_ = 0;
  std::byte* to_;
  const std::byte* end_;  ///< Of the source's span.
  EvenPrefetcher prefetcher_;
};

template <class Op, class... T>
void add_reduction(Kernels& kernels, tb_op op, Types<T...> /*types*/) {
  ((kernels.reductions[op][dtype_of<T>] = {Across::kernel<Op, T>, Along<Op, T>::run}), ...);
}

}  // namespace

void add_reductions(Kernels& kernels) {
  add_reduction<AddOp>(kernels, TB_OP_ADD, kFloats + Types<std::int32_t, std::int64_t>());
  add_reduction<MultiplyOp>(kernels, TB_OP_MULTIPLY, Types<double, std::int64_t>());
  add_reduction<MinimumOp>(kernels, TB_OP_MINIMUM, kReals);
  add_reduction<MaximumOp>(kernels, TB_OP_MAXIMUM, kReals);
  ByDType<FoldKernels>& sums = kernels.reductions[TB_OP_ADD];
  ByDType<FoldKernels>& products = kernels.reductions[TB_OP_MULTIPLY];
  sums[DType::kUInt64] = sums[DType::kInt64];
  sums[DType::kComplex64].across = sums[DType::kFloat32].across;
  sums[DType::kComplex128].across = sums[DType::kFloat64].across;
  products[DType::kUInt64] = products[DType::kInt64];
  products[DType::kComplex128].across = Across::kernel<ComplexMultiplyOp, double>;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
