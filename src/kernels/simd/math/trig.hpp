// Sine, cosine and tangent.
#pragma once

#include "kernels/large_angles.hpp"
#include "kernels/simd/math/exp_log.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA::math {

/// The sine and cosine of x less a whole number of quarter turns.
template <class V>
struct Quadrant {
  V turns;  ///< That number plus rounder().
  V sine;
  V cosine;

  /// Up to here the parts of pi / 2 are enough. See at_any_angle() for larger arguments.
  static constexpr Scalar<V> kLargest =
      sizeof(Scalar<V>) == 4 ? (HWY_NATIVE_FMA ? 5e4 : 6e3) : (HWY_NATIVE_FMA ? 1e13 : 1e6);
  HWY_INLINE static auto in_range(V x) { return Not(Abs(x) > constant<V>(kLargest)); }

  /// Without a fused multiply-add, the parts must be short for their multiples to be exact.
  static constexpr auto half_pi() {
    if constexpr (HWY_NATIVE_FMA) {
      return Fit<V>::kHalfPi;
    } else {
      return Fit<V>::kHalfPiShort;
    }
  }

  /// A tangent magnifies the error of the reduced argument, so it asks for what each step loses.
  template <bool kCompensated = false>
  HWY_INLINE static Quadrant of(V x) {
    const V turns = MulAdd(x, constant<V>(2 * std::numbers::inv_pi), rounder<V>());
    const V n = turns - rounder<V>();
    V r = x;
    V lost = constant<V>(0);
    HWY_UNROLL(4)
    for (const auto part : half_pi()) {
      const V next = NegMulAdd(n, constant<V>(part), r);
      if constexpr (kCompensated) {
        // A step that cancels has next to no error, and its `taken` would not be exact.
        const V taken = r - next;
        lost = lost + IfThenElseZero(Abs(taken + taken) < Abs(next),
                                     NegMulAdd(n, constant<V>(part), taken));
      }
      r = next;
    }
    if constexpr (kCompensated) r = r + lost;
    const V square = r * r;
    return {turns, MulAdd(r * square, polynomial(square, Fit<V>::kSin), r),
            MulAdd(square, polynomial(square, Fit<V>::kCos), constant<V>(1))};
  }

  HWY_INLINE auto is_odd() const {
    return has_sign_bit(from_bits<V>(ShiftLeft<8 * sizeof(Scalar<V>) - 1>(as_unsigned(turns))));
  }

  HWY_INLINE V sin() const {
    const V half_turns = from_bits<V>(ShiftLeft<8 * sizeof(Scalar<V>) - 2>(as_unsigned(turns)));
    return Xor(IfThenElse(is_odd(), cosine, sine), And(half_turns, constant<V>(-0.0)));
  }
  HWY_INLINE V cos() const { return Quadrant{turns + constant<V>(1), sine, cosine}.sin(); }
  HWY_INLINE V tan() const {
    return IfThenElse(is_odd(), Neg(cosine), sine) / IfThenElse(is_odd(), sine, cosine);
  }
};

/// An odd function of x from its value at |x|. This keeps the sign of 0.
template <class V>
HWY_INLINE V odd_in(V x, V of_magnitude) {
  return Xor(of_magnitude, And(x, constant<V>(-0.0)));
}

// Each has a `plain` form, for |x| up to Quadrant::kLargest, and one for a single larger double.
struct Sine {
  template <class V>
  static HWY_INLINE V plain(V x) {
    return odd_in(x, Quadrant<V>::of(Abs(x)).sin());
  }
  static double of(double x, double /*unused*/) { return sin_of_large(x); }
};

struct Cosine {
  template <class V>
  static HWY_INLINE V plain(V x) {
    return Quadrant<V>::of(x).cos();
  }
  static double of(double x, double /*unused*/) { return cos_of_large(x); }
};

struct Tangent {
  template <class V>
  static HWY_INLINE V plain(V x) {
    return odd_in(x, Quadrant<V>::template of<true>(Abs(x)).tan());
  }
  static double of(double x, double /*unused*/) { return tan_of_large(x); }
};

/// Large floats are computed as doubles, and large doubles one by one.
template <class Function, class V>
HWY_INLINE V at_any_angle(V x) {
  const DFromV<V> d;
  const V plain = Function::plain(x);
  const auto in_range = Quadrant<V>::in_range(x);
  if constexpr (sizeof(TFromV<V>) == 8) {
    return or_scalar<Function>(plain, in_range, x, x);
  } else {
    if (HWY_LIKELY(AllTrue(d, in_range))) return plain;
    const auto of_doubles = [](auto wide)
                                TBLOB_INLINE_LAMBDA { return at_any_angle<Function>(wide); };
    return IfThenElse(in_range, plain, in_doubles(d, of_doubles, x));
  }
}

}  // namespace tblob::core::TBLOB_ISA::math
HWY_AFTER_NAMESPACE();
