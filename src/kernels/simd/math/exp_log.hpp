// Exponentials and logarithms, on which the other functions build.
#pragma once

#include <numbers>

#include "kernels/simd/math/batch.hpp"
#include "kernels/simd/math/coefficients.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA::math {

template <class V>
using Fit = Coefficients<Scalar<V>>;
template <class V>
inline constexpr int kMantissaBits = hwy::MantissaBits<Scalar<V>>();
template <class V>
inline constexpr int kBias = std::numeric_limits<Scalar<V>>::max_exponent - 1;

template <class V>
HWY_INLINE V by_precision(double for_float, double for_double) {
  return constant<V>(sizeof(Scalar<V>) == 4 ? for_float : for_double);
}

template <class V, class T, std::size_t kTerms>
HWY_INLINE V polynomial(V x, const std::array<T, kTerms>& coefficients) {
  V sum = constant<V>(coefficients[0]);
  HWY_UNROLL(32)
  for (std::size_t i = 1; i < kTerms; ++i) sum = MulAdd(sum, x, constant<V>(coefficients[i]));
  return sum;
}

/// Adding this rounds a small number to an integer, and leaves that in the low bits of the sum.
template <class V>
HWY_INLINE V rounder() {
  return constant<V>(std::uint64_t{3} << (kMantissaBits<V> - 1));
}

/// x = n ln(2) + r, with n as an integer plus rounder().
template <class V>
struct Reduced {
  V n;
  V r;

  HWY_INLINE static Reduced of(V x) {
    const V shifted = MulAdd(x, constant<V>(std::numbers::log2e), rounder<V>());
    const V n = shifted - rounder<V>();
    return {shifted, NegMulAdd(n, constant<V>(Fit<V>::kLn2[1]),
                               NegMulAdd(n, constant<V>(Fit<V>::kLn2[0]), x))};
  }

  HWY_INLINE V expm1_of_r() const { return MulAdd(r * r, polynomial(r, Fit<V>::kExp), r); }

  /// 2^(n + kOffset), which must be a normal number.
  template <int kOffset = 0>
  HWY_INLINE V power() const {
    return from_bits<V>(ShiftLeft<kMantissaBits<V>>(as_signed(n)) +
                        as_signed(constant<V>(kOffset == 0 ? 1 : 0.5)));
  }

  /// x 2^(n + kOffset), in two factors so that it may overflow or be subnormal.
  template <int kOffset = 0>
  HWY_INLINE V scale(V x) const {
    const V half = MulAdd(n - rounder<V>(), constant<V>(0.5), rounder<V>());
    const Reduced first{half, r};
    const Reduced second{n - (half - rounder<V>()), r};
    return x * first.template power<kOffset>() * second.power();
  }
};

/// Beyond this, in either direction, exp() and half of it have overflowed or vanished.
template <class V>
HWY_INLINE V exp_limit() {
  return by_precision<V>(104, 746);
}

/// exp(x) 2^kOffset, for kOffset 0 or -1.
template <int kOffset = 0, class V>
HWY_INLINE V exp(V x) {
  // Lanes that vanish are computed as exp(0), because an underflow takes the CPU a long time.
  const auto vanishes = x < Neg(exp_limit<V>());
  const auto reduced = Reduced<V>::of(IfThenZeroElse(vanishes, at_most(x, exp_limit<V>())));
  return IfThenZeroElse(vanishes,
                        reduced.template scale<kOffset>(constant<V>(1) + reduced.expm1_of_r()));
}

/// The bits of exp(x), for |x| below kPlainExp: there the result is a normal number.
template <class V>
HWY_INLINE V plain_exp(V x) {
  const auto reduced = Reduced<V>::of(x);
  return from_bits<V>(as_signed(constant<V>(1) + reduced.expm1_of_r()) +
                      ShiftLeft<kMantissaBits<V>>(as_signed(reduced.n)));
}
template <class T>
inline constexpr T kPlainExp = sizeof(T) == 4 ? 86 : 704;

/// Through exp(-|x|), which cannot overflow and keeps the small tail accurate.
template <bool kPlain = false, class V>
HWY_INLINE V sigmoid(V x) {
  const V one = constant<V>(1);
  V small = Neg(Abs(x));
  if constexpr (kPlain) {
    small = plain_exp(small);
  } else {
    small = exp(small);
  }
  return IfThenElse(has_sign_bit(x), small, one) / (one + small);
}

template <bool kPlain = false, class V>
HWY_INLINE V silu(V x) {
  return x * sigmoid<kPlain>(x);
}

template <class V>
HWY_INLINE V expm1(V x) {
  const V limit = constant<V>(80);
  const auto reduced = Reduced<V>::of(at_least(at_most(x, limit), Neg(limit)));
  const V power = reduced.power();
  const V result = CopySign(MulAdd(power, reduced.expm1_of_r(), power - constant<V>(1)), x);
  return HWY_LIKELY(AllFalse(DFromV<V>(), x > limit)) ? result
                                                      : IfThenElse(x > limit, exp(x), result);
}

/// x = 2^exponent (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). Where x is not a positive
/// finite number, f is 0 and `exponent` is the logarithm: an infinity or NaN.
template <class V>
struct Split {
  V exponent;
  V f;

  HWY_INLINE static Split of(V x) {
    const DFromV<V> d;
    const auto is_normal = And(x >= constant<V>(std::numeric_limits<Scalar<V>>::min()), x < Inf(d));
    if (HWY_LIKELY(AllTrue(d, is_normal))) return of_normal(x);
    const Split scaled = of_normal(IfThenElse(is_normal, x, x * constant<V>(0x1p60)));
    const auto regular = And(x > Zero(d), x < Inf(d));
    const V special = IfThenElse(x == Zero(d), Neg(Inf(d)), IfThenElse(x < Zero(d), NaN(d), x));
    return {
        IfThenElse(regular, scaled.exponent - IfThenZeroElse(is_normal, constant<V>(60)), special),
        IfThenElseZero(regular, scaled.f)};
  }

  /// log(1 + f) - f. With s = f / (2 + f), log(1 + f) is 2 atanh(s), and 2 s is f - s f.
  HWY_INLINE V log_minus_f() const {
    const V s = f / (constant<V>(2) + f);
    const V square = s * s;
    return s * MulSub(square, polynomial(square, Fit<V>::kLog), f);
  }

  /// exponent * (unit[0] + unit[1]) + rest. An infinite exponent must meet only one part.
  template <class Unit>
  HWY_INLINE V add_exponent(const Unit& unit, V rest) const {
    static_assert(std::tuple_size_v<Unit> == 2);
    const V finite = Max(Min(exponent, constant<V>(2 * kBias<V>)), constant<V>(-2 * kBias<V>));
    return MulAdd(exponent, constant<V>(unit[0]), MulAdd(finite, constant<V>(unit[1]), rest));
  }

  HWY_INLINE static Split of_normal(V x) {
    const auto one = as_unsigned(constant<V>(1));
    const auto least = as_unsigned(constant<V>(std::numbers::sqrt2 / 2));
    const auto biased = ShiftRight<kMantissaBits<V>>(as_unsigned(x) + (one - least));
    const V mantissa = from_bits<V>(as_unsigned(x) - ShiftLeft<kMantissaBits<V>>(biased) + one);
    return {
        from_bits<V>(as_unsigned(rounder<V>()) + biased) - (rounder<V>() + constant<V>(kBias<V>)),
        mantissa - constant<V>(1)};
  }
};

template <class V>
HWY_INLINE V log(V x) {
  const auto split = Split<V>::of(x);
  return split.add_exponent(Fit<V>::kLn2, split.f + split.log_minus_f());
}

/// The bits of log(x), for a positive normal x.
template <class V>
HWY_INLINE V plain_log(V x) {
  const auto split = Split<V>::of_normal(x);
  return MulAdd(
      split.exponent, constant<V>(Fit<V>::kLn2[0]),
      MulAdd(split.exponent, constant<V>(Fit<V>::kLn2[1]), split.f + split.log_minus_f()));
}

template <class V>
HWY_INLINE V log2(V x) {
  const auto split = Split<V>::of(x);
  const V scale = constant<V>(std::numbers::log2e);
  return split.exponent + MulAdd(split.f, scale, split.log_minus_f() * scale);
}

template <class V>
HWY_INLINE V log10(V x) {
  const auto split = Split<V>::of(x);
  const V scale = constant<V>(std::numbers::log10e);
  return split.add_exponent(Fit<V>::kLog10Of2, MulAdd(split.f, scale, split.log_minus_f() * scale));
}

template <class V>
HWY_INLINE V log1p(V x) {
  const V one = constant<V>(1);
  const V sum = one + x;
  const V lost = (x - (sum - one)) / sum;  // what rounding the sum did to its logarithm
  const auto split = Split<V>::of(sum);
  const V small = split.log_minus_f() + IfThenZeroElse(IsNaN(lost), lost);
  return CopySign(split.add_exponent(Fit<V>::kLn2, split.f + small), x);
}

}  // namespace tblob::core::TBLOB_ISA::math
HWY_AFTER_NAMESPACE();
