// Operations on complex numbers.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/simd/map.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

template <class V>
HWY_INLINE Parts<V> multiply(Parts<V> a, Parts<V> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// Smith's method: scaling by the divisor's larger part avoids the overflow of its square.
template <class V>
HWY_INLINE Parts<V> divide(Parts<V> a, Parts<V> b) {
  const auto real_leads = Abs(b.re) >= Abs(b.im);
  const V large = IfThenElse(real_leads, b.re, b.im);
  const V small = IfThenElse(real_leads, b.im, b.re);
  const auto by_zero = And(real_leads, large == Zero(DFromV<V>()));
  const V ratio = small / large;
  const V scale = IfThenZeroElse(by_zero, large + small * ratio);
  const V re = IfThenElse(real_leads, a.re + a.im * ratio, a.re * ratio + a.im);
  const V im = IfThenElse(real_leads, a.im - a.re * ratio, a.im * ratio - a.re);
  return {IfThenElse(by_zero, a.re, re) / scale, IfThenElse(by_zero, a.im, im) / scale};
}

struct AddOp {
  template <class D, class Z>
  HWY_INLINE Z operator()(D /*d*/, Z a, Z b) const {
    return {a.re + b.re, a.im + b.im};
  }
};
struct SubtractOp {
  template <class D, class Z>
  HWY_INLINE Z operator()(D /*d*/, Z a, Z b) const {
    return {a.re - b.re, a.im - b.im};
  }
};
struct MultiplyOp {
  template <class D, class Z>
  HWY_INLINE Z operator()(D /*d*/, Z a, Z b) const {
    return multiply(a, b);
  }
};
struct DivideOp {
  template <class D, class Z>
  HWY_INLINE Z operator()(D /*d*/, Z a, Z b) const {
    return divide(a, b);
  }
};
struct SquareOp {
  template <class D, class Z>
  HWY_INLINE Z operator()(D /*d*/, Z z) const {
    return multiply(z, z);
  }
};
struct ReciprocalOp {
  template <class D, class Z>
  HWY_INLINE Z operator()(D d, Z z) const {
    return divide(Z{splat(d, 1), Zero(d)}, z);
  }
};
struct NegativeOp {
  template <class D, class Z>
  HWY_INLINE Z operator()(D /*d*/, Z z) const {
    return {Neg(z.re), Neg(z.im)};
  }
};
struct ConjOp {
  template <class D, class Z>
  HWY_INLINE Z operator()(D /*d*/, Z z) const {
    return {z.re, Neg(z.im)};
  }
};
struct RealOp {
  template <class D, class Z>
  HWY_INLINE auto operator()(D /*d*/, Z z) const {
    return z.re;
  }
};
struct ImagOp {
  template <class D, class Z>
  HWY_INLINE auto operator()(D /*d*/, Z z) const {
    return z.im;
  }
};
struct AbsOp {
  template <class D, class Z>
  HWY_INLINE auto operator()(D d, Z z) const {
    return Hypot(d, z.re, z.im);
  }
};
struct EqualOp {
  template <class D, class Z>
  HWY_INLINE auto operator()(D d, Z a, Z b) const {
    return to_bool(d, And(a.re == b.re, a.im == b.im));
  }
};
struct NotEqualOp {
  template <class D, class Z>
  HWY_INLINE auto operator()(D d, Z a, Z b) const {
    return to_bool(d, Not(And(a.re == b.re, a.im == b.im)));
  }
};
struct IsFiniteOp {
  template <class D, class Z>
  HWY_INLINE auto operator()(D d, Z z) const {
    return to_bool(d, And(IsFinite(z.re), IsFinite(z.im)));
  }
};
struct IsInfOp {
  template <class D, class Z>
  HWY_INLINE auto operator()(D d, Z z) const {
    return to_bool(d, Or(IsInf(z.re), IsInf(z.im)));
  }
};
struct IsNanOp {
  template <class D, class Z>
  HWY_INLINE auto operator()(D d, Z z) const {
    return to_bool(d, Or(IsNaN(z.re), IsNaN(z.im)));
  }
};

}  // namespace

void add_complex(Kernels& kernels) {
  add_op<AddOp, 2>(kernels, TB_OP_ADD, kComplexes);
  add_op<SubtractOp, 2>(kernels, TB_OP_SUBTRACT, kComplexes);
  add_op<MultiplyOp, 2>(kernels, TB_OP_MULTIPLY, kComplexes);
  add_op<DivideOp, 2>(kernels, TB_OP_DIVIDE, kComplexes);
  add_op<SquareOp, 1>(kernels, TB_OP_SQUARE, kComplexes);
  add_op<ReciprocalOp, 1>(kernels, TB_OP_RECIPROCAL, kComplexes);
  add_op<NegativeOp, 1>(kernels, TB_OP_NEGATIVE, kComplexes);
  add_op<ConjOp, 1>(kernels, TB_OP_CONJ, kComplexes);
  add_op<RealOp, 1, LaneOf>(kernels, TB_OP_REAL, kComplexes);
  add_op<ImagOp, 1, LaneOf>(kernels, TB_OP_IMAG, kComplexes);
  add_op<AbsOp, 1, LaneOf>(kernels, TB_OP_ABS, kComplexes);
  add_op<EqualOp, 2, Bool>(kernels, TB_OP_EQUAL, kComplexes);
  add_op<NotEqualOp, 2, Bool>(kernels, TB_OP_NOT_EQUAL, kComplexes);
  add_op<IsFiniteOp, 1, Bool>(kernels, TB_OP_ISFINITE, kComplexes);
  add_op<IsInfOp, 1, Bool>(kernels, TB_OP_ISINF, kComplexes);
  add_op<IsNanOp, 1, Bool>(kernels, TB_OP_ISNAN, kComplexes);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
