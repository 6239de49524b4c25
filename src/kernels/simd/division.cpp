// Division with a remainder, as Python defines it.
#include "kernels/simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

struct Fmod {
  template <class T>
  static T of(T a, T b) {
    return std::fmod(a, b);
  }
};

/// The remainder of x / y, for x, y >= 0. While the quotient is a small integer, one fused step
/// gives it exactly, or it less y.
template <class D, class V>
HWY_INLINE V remainder_step(D d, V x, V y) {
  const V rest = NegMulAdd(Trunc(x / y), y, x);
  return IfThenElse(rest < Zero(d), rest + y, rest);
}

template <class D, class V>
HWY_INLINE V exact_fmod(D d, V a, V b) {
  using T = TFromV<V>;
  constexpr int kMantissa = hwy::MantissaBits<T>();
  const V y = Abs(b);
  V x = Abs(a);
  if constexpr (!HWY_NATIVE_FMA) return or_scalar<Fmod>(a, And(x < y, IsFinite(y)), a, b);

  const auto is_plain =
      And(IsFinite(x), And(y >= splat(d, std::numeric_limits<T>::min()), IsFinite(y)));
  const V limit = y * splat(d, std::uint64_t{1} << kMantissa);
  // A larger quotient is cut down by dividing by y's mantissa under an exponent not far below x's.
  for (auto large = And(is_plain, x >= limit); !AllFalse(d, large);
       large = And(large, x >= limit)) {
    const V exponent = And(x, Inf(d)) * splat(d, T{2} / (std::uint64_t{1} << kMantissa));
    x = IfThenElse(large, remainder_step(d, x, Or(exponent, AndNot(Inf(d), y))), x);
  }
  return or_scalar<Fmod>(CopySignToAbs(remainder_step(d, x, y), a), is_plain, a, b);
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

/// With it, passes/simplify.cpp divides by a constant.
struct MultiplyHighOp : Commutative {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    if constexpr (sizeof(TFromV<V>) < 8) {
      return MulHigh(a, b);
    } else {
      // Long multiplication on 32-bit halves, which stays in vectors.
      const V middle = times(ShiftRight<32>(a), b) + ShiftRight<32>(times(a, b));
      const V other = times(a, ShiftRight<32>(b)) + And(middle, splat(d, 0xFFFFFFFF));
      return times(ShiftRight<32>(a), ShiftRight<32>(b)) + ShiftRight<32>(middle) +
             ShiftRight<32>(other);
    }
  }

  /// The product of the low halves.
  template <class V>
  static HWY_INLINE V times(V a, V b) {
    const Repartition<std::uint32_t, DFromV<V>> halves;
    return MulEven(BitCast(halves, a), BitCast(halves, b));
  }
};

}  // namespace

void add_division(Kernels& kernels) {
  add_kernel<FloorDivideOp, 2>(kernels, TB_OP_FLOOR_DIVIDE, kReals);
  add_kernel<RemainderOp, 2>(kernels, TB_OP_REMAINDER, kReals);
  add_stages<MultiplyHighOp, 2>(kernels, kMultiplyHigh, kUnsigned);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
