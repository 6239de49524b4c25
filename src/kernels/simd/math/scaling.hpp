// kExponent and kScale, with which a product keeps its power of 2 apart, and so cannot overflow
// before its end.
#pragma once

#include "kernels/simd/trees.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

/// Added to a small whole float64, it leaves that number in the low bits.
inline constexpr double kWholeAnchor = 0x1p52;
inline constexpr double kExponentBias = 1023;

struct ExponentOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    const V size = Abs(x);
    const auto is_subnormal = size < Set(d, std::numeric_limits<double>::min());
    const V normal = IfThenElse(is_subnormal, size * Set(d, 0x1p64), size);
    const V field = Or(BitCast(d, ShiftRight<52>(as_unsigned(normal))), Set(d, kWholeAnchor));
    return field - IfThenElse(is_subnormal, Set(d, kWholeAnchor + kExponentBias + 64),
                              Set(d, kWholeAnchor + kExponentBias));
  }
};

/// Two factors reach from any product of a block's mantissas to either end of the range. The more
/// extreme comes last, so that only its product rounds.
struct ScaleOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x, V power) const {
    const auto within_range = [=](V given) TBLOB_INLINE_LAMBDA {
      return Min(Max(given, Set(d, 1 - kExponentBias)), Set(d, kExponentBias));
    };
    const auto two_to = [=](V given) TBLOB_INLINE_LAMBDA {
      return BitCast(d, ShiftLeft<52>(as_unsigned(given + Set(d, kWholeAnchor + kExponentBias))));
    };
    const V last = within_range(power);
    return x * two_to(within_range(power - last)) * two_to(last);
  }
};

template <class V>
struct ProductParts {
  V mantissa;
  V exponent;
};

/// The product of `factor(0)` and so on, as a tree. It splits each factor only if a plain product
/// leaves the normal range on the way. Both ways round alike.
template <int kCount, class D, class Factor>
HWY_INLINE ProductParts<Vec<D>> product_in_parts(D d, const Factor& factor) {
  using V = Vec<D>;
  V least = Inf(d);
  const V plain = pairwise<kCount>(factor, [&](V a, V b) TBLOB_INLINE_LAMBDA {
    least = Min(least, Abs(a * b));
    return a * b;
  });
  if (HWY_LIKELY(AllTrue(
          d, And(least > Set(d, std::numeric_limits<double>::min()), Abs(plain) < Inf(d))))) {
    const V field = Or(BitCast(d, ShiftRight<52>(as_unsigned(Abs(plain)))), Set(d, kWholeAnchor));
    return {Or(AndNot(Inf(d), plain), Set(d, 1.0)), field - Set(d, kWholeAnchor + kExponentBias)};
  }
  V sum = Zero(d);
  const V mantissa = pairwise<kCount>(
      [&](std::int64_t i) TBLOB_INLINE_LAMBDA {
        const V exponent = ExponentOp()(d, factor(i));
        sum = sum + exponent;
        return ScaleOp()(d, factor(i), Neg(exponent));
      },
      [](V a, V b) TBLOB_INLINE_LAMBDA { return a * b; });
  return {mantissa, sum};
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
