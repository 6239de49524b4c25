// x to the power y, as exp(y log(x)) with a logarithm of more than the result's precision.
#pragma once

#include "kernels/simd/math/exp_log.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA::math {

/// An unevaluated sum, for twice the precision.
template <class V>
struct Pair {
  V high;
  V low;

  /// For |a| >= |b|, or a = 0.
  HWY_INLINE static Pair sum(V a, V b) { return {a + b, b - ((a + b) - a)}; }
  HWY_INLINE static Pair product(V a, V b) {
    if constexpr (HWY_NATIVE_FMA) {
      return {a * b, MulSub(a, b, a * b)};
    } else {
      // Dekker's way: the products of half-length parts are exact.
      const V a1 = from_bits<V>(ShiftLeft<27>(ShiftRight<27>(as_unsigned(a))));
      const V b1 = from_bits<V>(ShiftLeft<27>(ShiftRight<27>(as_unsigned(b))));
      return {a * b, a1 * b1 - a * b + a1 * (b - b1) + (a - a1) * b1 + (a - a1) * (b - b1)};
    }
  }
  /// x - a b, where the two nearly cancel.
  HWY_INLINE static V residue(V x, V a, V b) {
    if constexpr (HWY_NATIVE_FMA) {
      return NegMulAdd(a, b, x);
    } else {
      const Pair whole = product(a, b);
      return x - whole.high - whole.low;
    }
  }
  HWY_INLINE Pair times(Pair other) const {
    const Pair result = product(high, other.high);
    return {result.high, MulAdd(high, other.low, MulAdd(low, other.high, result.low))};
  }
};

/// log(x) to about 2^-64: y may magnify its error by 700.
template <class V>
HWY_INLINE Pair<V> precise_log(V x) {
  const auto split = Split<V>::of(x);
  const auto divisor = Pair<V>::sum(constant<V>(2), split.f);
  const V inverse = constant<V>(1) / divisor.high;
  const V s = split.f * inverse;
  const Pair<V> ratio{
      s, NegMulAdd(s, divisor.low, Pair<V>::residue(split.f, s, divisor.high)) * inverse};
  const Pair<V> square = ratio.times(ratio);
  const Pair<V> cube = square.times(ratio);
  const Pair<V> second = cube.times({constant<V>(2.0 / 3), constant<V>(0x1p-53 / 3)});
  const V tail = (cube.high + cube.low) * (square.high + square.low) *
                 polynomial(square.high, Fit<V>::kLogTail);
  const auto series = Pair<V>::sum(s + s, second.high);
  const auto total = Pair<V>::sum(split.exponent * constant<V>(Fit<V>::kLn2[0]), series.high);
  const V low = MulAdd(split.exponent, constant<V>(Fit<V>::kLn2[1]),
                       total.low + series.low + (ratio.low + ratio.low) + second.low + tail);
  const auto finite = IsFinite(split.exponent);
  return Pair<V>::sum(total.high, IfThenElseZero(finite, low));
}

/// For x >= 0. pow() mends 1^y and x^0.
template <class V>
HWY_INLINE V pow_of_magnitude(V x, V y) {
  const DFromV<V> d;
  if constexpr (sizeof(TFromV<V>) == 4) {
    return in_doubles(
        d, [](auto base, auto power) TBLOB_INLINE_LAMBDA { return exp(power * log(base)); }, x, y);
  } else {
    const Pair<V> power = precise_log(x).times({y, Zero(d)});
    const auto saturates = Abs(power.high) > exp_limit<V>();
    const auto reduced = Reduced<V>::of(IfThenZeroElse(saturates, power.high));
    // Summed from the smallest part up, so that a result which is exact comes out exact.
    const auto head = Pair<V>::sum(constant<V>(1), reduced.r);
    const V curve = reduced.r * reduced.r * polynomial(reduced.r, Fit<V>::kExp);
    const V result =
        reduced.scale(head.high + (MulAdd(power.low, head.high + curve, head.low) + curve));
    return IfThenElse(saturates, IfThenElseZero(power.high > Zero(d), Inf(d)), result);
  }
}

template <class V>
HWY_INLINE V pow(V x, V y) {
  const DFromV<V> d;
  const V one = constant<V>(1);
  const V half_y = y * constant<V>(0.5);
  const auto whole = Trunc(y) == y;
  const auto odd = AndNot(Trunc(half_y) == half_y, whole);
  V result = IfThenElse(Or(y == Zero(d), And(Abs(x) == one, Or(x == one, IsInf(y)))), one,
                        pow_of_magnitude(Abs(x), y));
  result = IfThenElse(odd, CopySign(result, x), result);
  return IfThenElse(AndNot(whole, And(x < Zero(d), IsFinite(x))), NaN(d), result);
}

}  // namespace tblob::core::TBLOB_ISA::math
HWY_AFTER_NAMESPACE();
