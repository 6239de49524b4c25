// The hyperbolic functions, their inverses, and the error function.
#pragma once

#include "kernels/simd/math/exp_log.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA::math {

template <class V>
HWY_INLINE V sinh(V x) {
  const V a = Abs(x);
  const V half_exp = exp<-1>(a);
  const V near_zero = MulAdd(a * a * a, polynomial(a * a, Fit<V>::kSinh), a);
  return CopySign(
      IfThenElse(a < constant<V>(1), near_zero, half_exp - constant<V>(0.25) / half_exp), x);
}

template <class V>
HWY_INLINE V cosh(V x) {
  const V half_exp = exp<-1>(Abs(x));
  return half_exp + constant<V>(0.25) / half_exp;
}

/// With x = n ln(2) / 2 + h, this is tanh of a sum: that of the first part
/// is (2^n - 1) / (2^n + 1), and h is so small that a short series gives its own.
template <class V>
HWY_INLINE V tanh(V x) {
  const V one = constant<V>(1);
  const V limit = constant<V>(20);  // from here the result rounds to 1
  x = at_least(at_most(x, limit), Neg(limit));
  const V biased_rounder = rounder<V>() + constant<V>(kBias<V>);
  const V shifted = MulAdd(x, constant<V>(2 * std::numbers::log2e), biased_rounder);
  const V n = shifted - biased_rounder;
  const V power = from_bits<V>(ShiftLeft<kMantissaBits<V>>(as_signed(shifted)));
  // The result flattens as n grows, so one part of ln(2) is enough.
  const V h = NegMulAdd(n, constant<V>(std::numbers::ln2 / 2), x);
  const V square = h * h;
  // As a product and then a difference, so that -0 stays -0.
  const V small = h * MulAdd(square, polynomial(square, Fit<V>::kTanh), one);
  return MulSub(one + power, small, one - power) / NegMulAdd(one - power, small, one + power);
}

/// log(2 a) where `a` is so large that 1 is lost beside it, else log1p(`rest`).
template <class V>
HWY_INLINE V inverse_hyperbolic(V a, V rest) {
  const auto large = a > by_precision<V>(0x1p25, 0x1p54);
  return log1p(IfThenElse(large, a, rest)) + IfThenElseZero(large, constant<V>(std::numbers::ln2));
}

template <class V>
HWY_INLINE V asinh(V x) {
  const V a = Abs(x);
  const V one = constant<V>(1);
  return CopySign(inverse_hyperbolic(a, MulAdd(a, a / (one + Sqrt(MulAdd(a, a, one))), a)), x);
}

template <class V>
HWY_INLINE V acosh(V x) {
  const V t = x - constant<V>(1);
  return IfThenElse(x < constant<V>(1), NaN(DFromV<V>()),
                    inverse_hyperbolic(x, t + Sqrt(MulAdd(t, t, t + t))));
}

template <class V>
HWY_INLINE V atanh(V x) {
  const V a = Abs(x);
  return CopySign(constant<V>(0.5) * log1p((a + a) / (constant<V>(1) - a)), x);
}

template <class V>
HWY_INLINE V erf(V x) {
  const V one = constant<V>(1);
  const V a = at_most(Abs(x), by_precision<V>(4, 6));  // from here the result rounds to 1
  const V near_zero = MulAdd(a, polynomial(a * a, Fit<V>::kErf), a);
  const auto reduced = Reduced<V>::of(polynomial(a - one, Fit<V>::kLogErfc));
  const V beyond = NegMulAdd(reduced.power(), one + reduced.expm1_of_r(), one);
  return CopySign(IfThenElse(a < one, near_zero, beyond), x);
}

/// The normal distribution's Phi(x). (1 + erf) / 2 would cancel for negative x, and lose the tail.
template <class V>
HWY_INLINE V normal_cdf(V x) {
  const V a = at_most(Abs(x), by_precision<V>(15, 39));  // from here the tail rounds to 0
  const V inverse = constant<V>(1) / (a + constant<V>(4));
  const V tail = polynomial((a - constant<V>(4)) * inverse, Fit<V>::kNormalTail) * inverse *
                 exp(a * a * constant<V>(-0.5));
  return IfThenElse(x < Zero(DFromV<V>()), tail, constant<V>(1) - tail);
}

}  // namespace tblob::core::TBLOB_ISA::math
HWY_AFTER_NAMESPACE();
