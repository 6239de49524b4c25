// Operations on real numbers whose results are exact or correctly rounded.
#include "kernels/simd/combiners.hpp"
#include "kernels/simd/narrow_float.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

struct DivideOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return a / b;
  }
};
struct SquareOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return x * x;
  }
};
struct SqrtOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return Sqrt(x);
  }
};
struct AbsOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return Abs(x);
  }
};

/// Where Highway emulates rounding, it may lose the sign of a zero.
template <class V>
HWY_INLINE V with_sign_of(V x, V rounded) {
  return HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4 ? rounded : CopySign(rounded, x);
}

struct CeilOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return with_sign_of(x, Ceil(x));
  }
};
struct FloorOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return with_sign_of(x, Floor(x));
  }
};
struct TruncOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return with_sign_of(x, Trunc(x));
  }
};
struct RoundOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return with_sign_of(x, Round(x));
  }
};
struct CopySignOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return CopySign(a, b);
  }
};

struct AtMostOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x, V limit) const {
    return at_most(x, limit);
  }
};
struct AtLeastOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x, V limit) const {
    return at_least(x, limit);
  }
};
struct ReluOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    return IfThenZeroElse(x <= Zero(d), x);
  }
};

struct NegativeOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    if constexpr (kIsFloat<V>) {
      return Neg(x);
    } else {
      return Zero(d) - x;
    }
  }
};

struct SignOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    const V zero = Zero(d);
    return IfThenElse(x > zero, splat(d, 1),
                      IfThenElse(x < zero, splat(d, -1), IfThenZeroElse(x == zero, x)));
  }
};

struct ReciprocalOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    if constexpr (kIsFloat<V>) {
      return splat(d, 1) / x;
    } else if constexpr (std::is_signed_v<TFromV<V>>) {
      return IfThenElseZero(Abs(x) == splat(d, 1), x);
    } else {
      return IfThenElseZero(x == splat(d, 1), x);
    }
  }
};

struct IntegerPowOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V base, V exponent) const {
    const RebindToUnsigned<D> du;
    const V one = splat(d, 1);
    V result = one;
    if constexpr (std::is_signed_v<TFromV<V>>) {
      // A negative power truncates to 0, except those of 1 and -1, where only the parity counts.
      const auto negative = exponent < Zero(d);
      result = IfThenZeroElse(AndNot(Abs(base) == one, negative), one);
      exponent = IfThenElse(negative, And(exponent, one), exponent);
    }
    for (auto left = as_unsigned(exponent); !AllTrue(du, left == Zero(du));
         left = ShiftRight<1>(left)) {
      result = IfThenElse(TestBit(BitCast(d, left), one), result * base, result);
      base = base * base;
    }
    return result;
  }
};

/// On the bits, so that narrow floats step in their own format and not in float32's.
template <class T>
struct NextAfterOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V from, V toward) const {
    const RebindToSigned<D> di;
    const auto a = as_signed(from);
    const auto b = as_signed(toward);
    const auto zero = Zero(di);
    const auto one = splat(di, 1);
    const auto size_a = AndNot(SignBit(di), a);
    const auto size_b = AndNot(SignBit(di), b);
    const auto grows = AndNot(Xor(a, b) < zero, size_b > size_a);
    auto next = IfThenElse(grows, a + one, a - one);
    next = IfThenElse(size_a == zero, OrAnd(one, b, SignBit(di)), next);
    next = IfThenElse(Or(a == b, Or(size_a, size_b) == zero), b, next);
    const auto is_nan = Max(size_a, size_b) > splat(di, Format<T>::kLastNumber);
    return BitCast(d, IfThenElse(is_nan, splat(di, Format<T>::kNaN), next));
  }
};

template <class... T>
void add_next_after(Kernels& kernels, Types<T...> /*types*/) {
  (add_kernel<NextAfterOp<T>, 2>(kernels, TB_OP_NEXTAFTER, Types<T>()), ...);
}

}  // namespace

void add_arithmetic(Kernels& kernels) {
  add_stages<NegativeOp, 1>(kernels, TB_OP_NEGATIVE, kUnsigned + kFloats);
  add_stages<SquareOp, 1>(kernels, TB_OP_SQUARE, kUnsigned + kFloats);
  for (const tb_op op : {TB_OP_NEGATIVE, TB_OP_SQUARE}) {
    share_with_signed(kernels, op);
  }
  add_stages<DivideOp, 2>(kernels, TB_OP_DIVIDE, kFloats);
  add_kernel<IntegerPowOp, 2>(kernels, TB_OP_POW, kIntegers);
  add_stages<AbsOp, 1>(kernels, TB_OP_ABS, kSigned + kFloats);
  add_stages<SignOp, 1>(kernels, TB_OP_SIGN, kReals);
  add_stages<ReciprocalOp, 1>(kernels, TB_OP_RECIPROCAL, kReals);
  add_stages<SqrtOp, 1>(kernels, TB_OP_SQRT, kFloats);
  add_stages<MinimumOp, 2>(kernels, TB_OP_MINIMUM, kReals);
  add_stages<MaximumOp, 2>(kernels, TB_OP_MAXIMUM, kReals);
  kernels.ops[TB_OP_FMIN] = kernels.ops[TB_OP_MINIMUM];
  kernels.ops[TB_OP_FMAX] = kernels.ops[TB_OP_MAXIMUM];
  add_stages<SkippingOp<false>, 2>(kernels, TB_OP_FMIN, kFloats);
  add_stages<SkippingOp<true>, 2>(kernels, TB_OP_FMAX, kFloats);
  add_stages<AtMostOp, 2>(kernels, kAtMost, kFloats);
  add_stages<AtLeastOp, 2>(kernels, kAtLeast, kFloats);
  add_stages<ReluOp, 1>(kernels, TB_OP_RELU, kSigned + kFloats);
  add_stages<CeilOp, 1>(kernels, TB_OP_CEIL, kFloats);
  add_stages<FloorOp, 1>(kernels, TB_OP_FLOOR, kFloats);
  add_stages<TruncOp, 1>(kernels, TB_OP_TRUNC, kFloats);
  add_stages<RoundOp, 1>(kernels, TB_OP_ROUND, kFloats);
  add_stages<CopySignOp, 2>(kernels, TB_OP_COPYSIGN, kFloats);
  add_next_after(kernels, kFloats + kNarrowFloats);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
