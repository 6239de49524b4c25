// The functions of the C library, and activations.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/simd/math/hyperbolic.hpp"
#include "kernels/simd/math/pow.hpp"
#include "kernels/simd/math/trig.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

template <class D, class V>
HWY_INLINE V log_add_exp(D /*d*/, V a, V b) {
  const V gap = IfThenZeroElse(a == b, Abs(a - b));  // equal infinities have no difference
  return IfThenElse(a > b, a, b) + math::log1p(math::exp(Neg(gap)));
}

struct RsqrtOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    return splat(d, 1) / Sqrt(x);
  }
};
struct ExpOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::exp(x);
  }
};
struct Expm1Op {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::expm1(x);
  }
};
struct LogOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::log(x);
  }
};
struct Log1pOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::log1p(x);
  }
};
struct Log2Op {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::log2(x);
  }
};
struct Log10Op {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::log10(x);
  }
};
template <class Function>
struct CircularOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::at_any_angle<Function>(x);
  }
};

struct SinhOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::sinh(x);
  }
};
struct CoshOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::cosh(x);
  }
};
struct TanhOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::tanh(x);
  }
};
struct AsinhOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::asinh(x);
  }
};
struct AcoshOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::acosh(x);
  }
};
struct AtanhOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::atanh(x);
  }
};
struct ErfOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::erf(x);
  }
};
struct AsinOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    return Asin(d, x);
  }
};
struct AcosOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    return Acos(d, x);
  }
};
struct AtanOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    return Atan(d, x);
  }
};
struct SigmoidOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::sigmoid(x);
  }
};
struct SiluOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return math::silu(x);
  }
};
struct SoftsignOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    return x / (splat(d, 1) + Abs(x));
  }
};
struct PowOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x, V y) const {
    return math::pow(x, y);
  }
};
struct HypotOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    // Only where a square could overflow or lose bits do the arguments need scaling.
    using T = TFromD<D>;
    constexpr T kLargest = sizeof(T) == 4 ? 0x1p48 : 0x1p480;
    const V large = Max(Abs(a), Abs(b));
    const V small = Min(Abs(a), Abs(b));
    const V root = Sqrt(MulAdd(large, large, small * small));
    const auto is_usual =
        And(Abs(a) + Abs(b) < Set(d, kLargest), Or(large > Set(d, 1 / kLargest), large == Zero(d)));
    return HWY_LIKELY(AllTrue(d, is_usual)) ? root : IfThenElse(is_usual, root, Hypot(d, a, b));
  }
};
struct LogAddExpOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    return log_add_exp(d, a, b);
  }
};
struct LeakyReluOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x, V slope) const {
    return IfThenElse(x > Zero(d), x, x * slope);
  }
};
struct EluOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x, V alpha) const {
    return IfThenElse(x > Zero(d), x, alpha * math::expm1(x));
  }
};

struct Atan2Op {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V y, V x) const {
    const V a = Abs(x);
    const V b = Abs(y);
    const auto steep = b > a;
    const V ratio = IfThenElse(steep, a, b) / IfThenElse(steep, b, a);
    // Equal sizes include 0 / 0, which lies on the x axis, and two infinities, on the diagonal.
    V angle = Atan(d, IfThenElse(a == b, IfThenZeroElse(a == Zero(d), splat(d, 1)), ratio));
    angle = IfThenElse(steep, splat(d, std::numbers::pi / 2) - angle, angle);
    return CopySign(IfThenElse(has_sign_bit(x), splat(d, std::numbers::pi) - angle, angle), y);
  }
};

struct HardSigmoidOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    const V six = splat(d, 6);
    return at_most(at_least(x + splat(d, 3), Zero(d)), six) / six;
  }
};
struct SoftplusOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x, V beta, V threshold) const {
    const V scaled = x * beta;
    return IfThenElse(scaled > threshold, x, log_add_exp(d, scaled, Zero(d)) / beta);
  }
};
struct GeluOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return x * math::normal_cdf(x);
  }
};

/// (1 + tanh(u)) / 2 is sigmoid(2 u), which does not cancel.
struct GeluTanhOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    constexpr double kScale = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    return x * math::sigmoid(x * MulAdd(x * x, splat(d, kScale * 0.044715), splat(d, kScale)));
  }
};

}  // namespace

void add_functions(Kernels& kernels) {
  add_stages<RsqrtOp, 1>(kernels, TB_OP_RSQRT, kFloats);
  add_kernel<ExpOp, 1>(kernels, TB_OP_EXP, kFloats);
  add_kernel<Expm1Op, 1>(kernels, TB_OP_EXPM1, kFloats);
  add_kernel<LogOp, 1>(kernels, TB_OP_LOG, kFloats);
  add_kernel<Log1pOp, 1>(kernels, TB_OP_LOG1P, kFloats);
  add_kernel<Log2Op, 1>(kernels, TB_OP_LOG2, kFloats);
  add_kernel<Log10Op, 1>(kernels, TB_OP_LOG10, kFloats);
  add_kernel<CircularOp<math::Sine>, 1>(kernels, TB_OP_SIN, kFloats);
  add_kernel<CircularOp<math::Cosine>, 1>(kernels, TB_OP_COS, kFloats);
  add_kernel<CircularOp<math::Tangent>, 1>(kernels, TB_OP_TAN, kFloats);
  add_kernel<SinhOp, 1>(kernels, TB_OP_SINH, kFloats);
  add_kernel<CoshOp, 1>(kernels, TB_OP_COSH, kFloats);
  add_kernel<TanhOp, 1>(kernels, TB_OP_TANH, kFloats);
  add_kernel<AsinhOp, 1>(kernels, TB_OP_ASINH, kFloats);
  add_kernel<AcoshOp, 1>(kernels, TB_OP_ACOSH, kFloats);
  add_kernel<AtanhOp, 1>(kernels, TB_OP_ATANH, kFloats);
  add_kernel<ErfOp, 1>(kernels, TB_OP_ERF, kFloats);
  add_kernel<AsinOp, 1>(kernels, TB_OP_ASIN, kFloats);
  add_kernel<AcosOp, 1>(kernels, TB_OP_ACOS, kFloats);
  add_kernel<AtanOp, 1>(kernels, TB_OP_ATAN, kFloats);
  add_kernel<SigmoidOp, 1>(kernels, TB_OP_SIGMOID, kFloats);
  add_kernel<SiluOp, 1>(kernels, TB_OP_SILU, kFloats);
  add_stages<SoftsignOp, 1>(kernels, TB_OP_SOFTSIGN, kFloats);
  add_stages<HardSigmoidOp, 1>(kernels, TB_OP_HARD_SIGMOID, kFloats);
  add_kernel<GeluOp, 1>(kernels, TB_OP_GELU, kFloats);
  add_kernel<GeluTanhOp, 1>(kernels, TB_OP_GELU_TANH, kFloats);
  add_kernel<PowOp, 2>(kernels, TB_OP_POW, kFloats);
  add_kernel<HypotOp, 2>(kernels, TB_OP_HYPOT, kFloats);
  add_kernel<Atan2Op, 2>(kernels, TB_OP_ATAN2, kFloats);
  add_kernel<LogAddExpOp, 2>(kernels, TB_OP_LOGADDEXP, kFloats);
  add_stages<LeakyReluOp, 2>(kernels, TB_OP_LEAKY_RELU, kFloats);
  add_kernel<EluOp, 2>(kernels, TB_OP_ELU, kFloats);
  add_kernel<SoftplusOp, 3>(kernels, TB_OP_SOFTPLUS, kFloats);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
