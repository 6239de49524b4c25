// Operations on real numbers whose results are exact or correctly rounded.
#include "kernels/simd/lanes.hpp"
#include "kernels/simd/narrow_float.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

struct AddOp : Cheap {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return a + b;
  }
};
struct SubtractOp : Cheap {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return a - b;
  }
};
struct MultiplyOp : Cheap {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return a * b;
  }
};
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
struct CeilOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return CopySign(Ceil(x), x);
  }
};
struct FloorOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return CopySign(Floor(x), x);
  }
};
struct TruncOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return CopySign(Trunc(x), x);
  }
};
struct RoundOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return CopySign(Round(x), x);
  }
};
struct CopySignOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return CopySign(a, b);
  }
};
struct MinimumOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return minimum(a, b);
  }
};
struct MaximumOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return maximum(a, b);
  }
};
struct ReluOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    return IfThenZeroElse(x <= Zero(d), x);
  }
};

struct ClipOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x, V low, V high) const {
    return minimum(maximum(x, low), high);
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

struct Fmod {
  template <class T>
  static T of(T a, T b) {
    return std::fmod(a, b);
  }
};

/// While the quotient is a small integer, one fused step gives the exact remainder, or that less b.
template <class D, class V>
HWY_INLINE V exact_fmod(D d, V a, V b) {
  const V x = Abs(a);
  const V y = Abs(b);
  const V quotient = Trunc(x / y);
  V rest = NegMulAdd(quotient, y, x);
  rest = IfThenElse(rest < Zero(d), rest + y, rest);
  const V limit = splat(d, HWY_NATIVE_FMA ? std::uint64_t{1} << hwy::MantissaBits<TFromV<V>>() : 1);
  return or_scalar<Fmod>(CopySignToAbs(rest, a), And(quotient < limit, IsFinite(y)), a, b);
}

template <class V>
struct Division {
  V quotient;
  V rest;
};

/// Python's divmod. Integers divided by 0 give 0 and 0.
template <class D, class V>
HWY_INLINE Division<V> divide_down(D d, V a, V b) {
  const V zero = Zero(d);
  const V one = splat(d, 1);
  if constexpr (kIsFloat<V>) {
    const V rest = exact_fmod(d, a, b);
    const auto wraps = And(Abs(rest) > zero, Xor(rest < zero, b < zero));
    const V near = (a - rest) / b - IfThenElseZero(wraps, one);
    const V below = Floor(near);
    const V quotient = IfThenElse(near - below > splat(d, 0.5), below + one, below);
    const V ratio = a / b;
    return {IfThenElse(b == zero, ratio,
                       IfThenElse(near == zero, CopySignToAbs(zero, ratio), quotient)),
            CopySign(IfThenElse(wraps, rest + b, rest), b)};
  } else if constexpr (std::is_signed_v<TFromV<V>>) {
    // Dividing by -1 can trap, and is a negation.
    const auto negates = b == splat(d, -1);
    const V divisor = IfThenElse(Or(b == zero, negates), one, b);
    const V toward_zero = Div(a, divisor);
    const V rest = a - toward_zero * divisor;
    const auto wraps = AndNot(rest == zero, Xor(rest, b) < zero);
    const V quotient = IfThenElse(negates, zero - a, toward_zero - IfThenElseZero(wraps, one));
    return {IfThenZeroElse(b == zero, quotient), rest + IfThenElseZero(wraps, b)};
  } else {
    const V divisor = Max(b, one);
    const V quotient = Div(a, divisor);
    return {IfThenZeroElse(b == zero, quotient), a - quotient * divisor};
  }
}

struct FloorDivideOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    return divide_down(d, a, b).quotient;
  }
};
struct RemainderOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    return divide_down(d, a, b).rest;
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

/// The same result as casts around the float32 kernel, in one step in place of four.
template <class Op, class T>
struct OnHalfFloats : ViaFloat32 {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    const Rebind<float, D> wide;
    return Narrow<T, false>()(wide, Op()(wide, Widen<T>()(d, a), Widen<T>()(d, b)));
  }
};

template <class Op>
void add_for_half_floats(Kernels& kernels, tb_op op) {
  add_op<OnHalfFloats<Op, Float16>, 2>(kernels, op, Types<Float16>());
  add_op<OnHalfFloats<Op, BFloat16>, 2>(kernels, op, Types<BFloat16>());
}

template <class... T>
void add_next_after(Kernels& kernels, Types<T...> /*types*/) {
  (add_op<NextAfterOp<T>, 2>(kernels, TB_OP_NEXTAFTER, Types<T>()), ...);
}

}  // namespace

void add_arithmetic(Kernels& kernels) {
  add_op<AddOp, 2>(kernels, TB_OP_ADD, kUnsigned + kFloats);
  add_op<SubtractOp, 2>(kernels, TB_OP_SUBTRACT, kUnsigned + kFloats);
  add_op<MultiplyOp, 2>(kernels, TB_OP_MULTIPLY, kUnsigned + kFloats);
  add_op<NegativeOp, 1>(kernels, TB_OP_NEGATIVE, kUnsigned + kFloats);
  add_op<SquareOp, 1>(kernels, TB_OP_SQUARE, kUnsigned + kFloats);
  for (const tb_op op : {TB_OP_ADD, TB_OP_SUBTRACT, TB_OP_MULTIPLY, TB_OP_NEGATIVE, TB_OP_SQUARE}) {
    share_with_signed(kernels, op);
  }
  add_op<DivideOp, 2>(kernels, TB_OP_DIVIDE, kFloats);
  add_for_half_floats<AddOp>(kernels, TB_OP_ADD);
  add_for_half_floats<SubtractOp>(kernels, TB_OP_SUBTRACT);
  add_for_half_floats<MultiplyOp>(kernels, TB_OP_MULTIPLY);
  add_for_half_floats<DivideOp>(kernels, TB_OP_DIVIDE);
  add_op<FloorDivideOp, 2>(kernels, TB_OP_FLOOR_DIVIDE, kReals);
  add_op<RemainderOp, 2>(kernels, TB_OP_REMAINDER, kReals);
  add_op<IntegerPowOp, 2>(kernels, TB_OP_POW, kIntegers);
  add_op<AbsOp, 1>(kernels, TB_OP_ABS, kSigned + kFloats);
  add_op<SignOp, 1>(kernels, TB_OP_SIGN, kReals);
  add_op<ReciprocalOp, 1>(kernels, TB_OP_RECIPROCAL, kReals);
  add_op<SqrtOp, 1>(kernels, TB_OP_SQRT, kFloats);
  add_op<MinimumOp, 2>(kernels, TB_OP_MINIMUM, kReals);
  add_op<MaximumOp, 2>(kernels, TB_OP_MAXIMUM, kReals);
  add_op<ClipOp, 3>(kernels, TB_OP_CLIP, kReals);
  add_op<ReluOp, 1>(kernels, TB_OP_RELU, kSigned + kFloats);
  add_op<CeilOp, 1>(kernels, TB_OP_CEIL, kFloats);
  add_op<FloorOp, 1>(kernels, TB_OP_FLOOR, kFloats);
  add_op<TruncOp, 1>(kernels, TB_OP_TRUNC, kFloats);
  add_op<RoundOp, 1>(kernels, TB_OP_ROUND, kFloats);
  add_op<CopySignOp, 2>(kernels, TB_OP_COPYSIGN, kFloats);
  add_next_after(kernels, kFloats + kNarrowFloats);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
