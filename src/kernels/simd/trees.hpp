// How reductions combine a few vectors. Their order of combining depends on a segment's number of
// rows and on Reducer::interleave, and on nothing else.
#pragma once

#include "kernels/simd/readers.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

/// Combines `kCount` results of `leaf(i)` as a tree.
template <int kCount, int kFirst = 0, class Leaf, class Combine>
HWY_INLINE auto pairwise(const Leaf& leaf, const Combine& combine) {
  if constexpr (kCount == 1) {
    return leaf(kFirst);
  } else {
    const auto first = pairwise<kCount / 2, kFirst>(leaf, combine);
    return combine(first, pairwise<kCount / 2, kFirst + kCount / 2>(leaf, combine));
  }
}

/// The processor's own minimum and maximum mishandle NaN and the sign of zero. Mending that once
/// for many vectors takes three instructions each, and not five: a maximum is negative only if all
/// are, and a minimum if any is.
template <bool kIsMaximum, int kCount, class D, class Leaf>
HWY_INLINE Vec<D> extreme_of_floats(D d, const Leaf& leaf) {
  using V = Vec<D>;
  struct Part {
    V extreme;
    V signs;
    Mask<D> has_nan;
  };
  const auto of_pair = [&](int i) TBLOB_INLINE_LAMBDA {
    const V a = leaf(2 * i);
    const V b = leaf(2 * i + 1);
    return Part{kIsMaximum ? Max(a, b) : Min(a, b), kIsMaximum ? And(a, b) : Or(a, b),
                IsEitherNaN(a, b)};
  };
  const Part all =
      pairwise<kCount / 2>(of_pair, [](const Part& a, const Part& b) TBLOB_INLINE_LAMBDA {
        return Part{kIsMaximum ? Max(a.extreme, b.extreme) : Min(a.extreme, b.extreme),
                    kIsMaximum ? And(a.signs, b.signs) : Or(a.signs, b.signs),
                    Or(a.has_nan, b.has_nan)};
      });
  return Or(CopySign(all.extreme, all.signs), VecFromMask(d, all.has_nan));
}

/// Combines `kCount` vectors, which `leaf(i)` gives.
template <class Op, int kCount, class D, class Leaf>
HWY_INLINE Vec<D> tree(D d, const Leaf& leaf) {
  constexpr bool kIsMaximum = std::is_same_v<Op, MaximumOp>;
  if constexpr (kIsFloat<Vec<D>> && kCount > 2 && (kIsMaximum || std::is_same_v<Op, MinimumOp>)) {
    return extreme_of_floats<kIsMaximum, kCount>(d, leaf);
  } else {
    return pairwise<kCount>(leaf,
                            [=](Vec<D> a, Vec<D> b) TBLOB_INLINE_LAMBDA { return Op()(d, a, b); });
  }
}

/// Calls `Enter::template one<Op, Reader>(entry)` for each real reduction that runs both across
/// and along.
template <class Enter>
void enter_reductions(Kernels& kernels) {
  const auto enter = [&]<class Op, class... T>(Op /*op*/, tb_op op, Types<T...> /*types*/) {
    (Enter::template one<Op, Reader<T>>(kernels.reductions[op][dtype_of<T>]), ...);
  };
  enter(AddOp(), TB_OP_ADD, kFloats + Types<std::int32_t, std::int64_t>());
  enter(MultiplyOp(), TB_OP_MULTIPLY, Types<double, std::int64_t>());
  enter(MinimumOp(), TB_OP_MINIMUM, kReals);
  enter(MaximumOp(), TB_OP_MAXIMUM, kReals);
  enter(SkippingOp<false>(), TB_OP_FMIN, kFloats);
  enter(SkippingOp<true>(), TB_OP_FMAX, kFloats);
  for (const tb_op op : {TB_OP_ADD, TB_OP_MULTIPLY})
    kernels.reductions[op][DType::kUInt64] = kernels.reductions[op][DType::kInt64];
  Enter::template one<AddOp, Reader<double, float>>(
      kernels.widening_sums[DType::kFloat32][DType::kFloat64]);
  Enter::template one<AddOp, Reader<double, float, true>>(kernels.sum_of_squares);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
