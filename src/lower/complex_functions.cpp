#include "lower/complex_functions.hpp"

#include <limits>
#include <numbers>

namespace tblob::core::terms {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Up to here exp(x) is finite.
double exp_limit(Real x) { return x.is_single() ? 88 : 709; }
/// From here on, adding 1 changes nothing.
double huge(Real x) { return x.is_single() ? 0x1p25 : 0x1p54; }

Real larger_part(Complex z) { return of(TB_OP_MAXIMUM, abs(z.re), abs(z.im)); }
Real has_infinity(Complex z) { return is_infinite(z.re) || is_infinite(z.im); }
Real is_huge(Complex z) { return larger_part(z) > huge(z.re) || has_infinity(z); }
Real atan2(Real y, Real x) { return of(TB_OP_ATAN2, y, x); }
Real log1p(Real x) { return of(TB_OP_LOG1P, x); }

/// -i f(iz), which turns a hyperbolic function into a circular one and back.
Complex turned(Complex (*function)(Complex), Complex z) {
  const Complex w = function({-z.im, z.re});
  return {w.im, -w.re};
}

/// A large exp(x) comes in two factors, since its product with a sine may be finite again.
Complex exp(Complex z) {
  const auto [x, y] = z;
  const Real is_large = x > exp_limit(x);
  const Real size = of(TB_OP_EXP, where(is_large, x * 0.5, x));
  const Real rest = where(is_large, size, 1);
  const Real has_no_angle = is_infinite(x) && !is_finite(y);
  return {where(has_no_angle, size, size * of(TB_OP_COS, y) * rest),
          where(is(y, 0), y, where(has_no_angle && x < 0, 0, size * of(TB_OP_SIN, y) * rest))};
}

Complex expm1(Complex z) {
  const Complex whole = exp(z);
  const Real near_zero =
      of(TB_OP_EXPM1, z.re) * of(TB_OP_COS, z.im) - square(of(TB_OP_SIN, z.im * 0.5)) * 2;
  // The array API standard wants +0 for -0, which adding 0 gives.
  return {where(abs(z.re) < 1, near_zero + 0, whole.re - 1), whole.im};
}

/// log |z|, which neither overflows nor cancels near 1.
Real log_of_size(Complex z) {
  const Real large = larger_part(z);
  const Real small = of(TB_OP_MINIMUM, abs(z.re), abs(z.im));
  const Real is_near_one = large > 0.5 && large < 2;
  const Real excess = where(is_near_one, (large - 1) * (large + 1) + square(small),
                            square(small / where(is(large, 0), 1, large)));
  return where(has_infinity(z), kInfinity,
               of(TB_OP_LOG, where(is_near_one, 1, large)) + log1p(excess) * 0.5);
}

Complex log(Complex z) { return {log_of_size(z), atan2(z.im, z.re)}; }

Complex scaled(Complex z, double factor) { return {z.re * factor, z.im * factor}; }

Complex log1p(Complex z) {
  const Complex whole = log({z.re + 1, z.im});
  return {where(larger_part(z) < 0.5, log1p(z.re * (z.re + 2) + square(z.im)) * 0.5, whole.re),
          whole.im};
}

/// The parts are scaled by a power of 4, so that their sum is neither infinite nor subnormal.
Complex sqrt(Complex z) {
  const auto [x, y] = z;
  const Real is_large = abs(x) > 1 || abs(y) > 1;
  const Real scale = where(is_large, 0x1p-2, x.number(0x1p60));
  const Real sum = abs(x) * scale + of(TB_OP_HYPOT, x * scale, y * scale);
  const Real large = of(TB_OP_SQRT, sum * 0.5) * where(is_large, 2, x.number(0x1p-30));
  const Real small = abs(y) / where(is(large, 0), 1, large * 2);
  const Complex root{where(x < 0, small, large), copysign(where(x < 0, large, small), y)};
  return where(is_infinite(y), {abs(y), y}, root);
}

/// sinh(x) and cosh(x), each but for the factor `rest`, as in exp().
struct Hyperbolic {
  explicit Hyperbolic(Real x) : Hyperbolic(x, abs(x) > exp_limit(x)) {}
  Hyperbolic(Real x, Real is_large)
      : sinh(of(TB_OP_SINH, where(is_large, x * 0.5, x))),
        cosh(of(TB_OP_COSH, where(is_large, x * 0.5, x))),
        rest(where(is_large, cosh * 2, 1)) {}

  Real sinh;
  Real cosh;
  Real rest;
};

Complex sinh(Complex z) {
  const auto [x, y] = z;
  const Hyperbolic h(x);
  return {
      where((is(x, 0) || is_infinite(x)) && !is_finite(y), x, h.sinh * of(TB_OP_COS, y) * h.rest),
      where(is(y, 0), y, h.cosh * of(TB_OP_SIN, y) * h.rest)};
}

Complex cosh(Complex z) {
  const auto [x, y] = z;
  const Hyperbolic h(x);
  return {where(is_infinite(x) && !is_finite(y), kInfinity, h.cosh * of(TB_OP_COS, y) * h.rest),
          where(is(y, 0), y * copysign(1, x),
                where(is(x, 0) && !is_finite(y), 0, h.sinh * of(TB_OP_SIN, y) * h.rest))};
}

Complex tanh(Complex z) {
  const auto [x, y] = z;
  const Real tangent = of(TB_OP_TAN, y);
  const Real secant_squared = square(tangent) + 1;
  const Real s = of(TB_OP_SINH, x);
  const Real divisor = secant_squared * square(s) + 1;
  const Complex near{secant_squared * of(TB_OP_COSH, x) * s / divisor, tangent / divisor};
  const Complex far{
      copysign(1, x),
      where(is_finite(y), tangent / secant_squared * 4 * of(TB_OP_EXP, abs(x) * -2), 0)};
  const Real rounds_to_one = abs(x) > (x.is_single() ? 10 : 22);
  const Complex result = where((rounds_to_one && is_finite(y)) || is_infinite(x), far, near);
  return {where(is(x, 0), x, result.re), where(is(y, 0), y, result.im)};
}

/// What asin and acos share. Their imaginary parts differ only in sign.
struct Inverse {
  explicit Inverse(Complex z)
      : is_far(is_huge(z)),
        below(sqrt({1 - z.re, -z.im})),
        above(sqrt({z.re + 1, z.im})),
        im(copysign(where(is_far, log_of_size(z) + std::numbers::ln2,
                          of(TB_OP_ASINH, below.re * above.im - below.im * above.re)),
                    z.im)) {}

  Real is_far;
  Complex below;
  Complex above;
  Real im;
};

Complex asin(Complex z) {
  const Inverse parts(z);
  const Real cosine = where(parts.is_far, abs(z.im), (parts.below * parts.above).re);
  return {where(is(z.re, 0), z.re, atan2(z.re, cosine)), parts.im};
}

Complex acos(Complex z) {
  const Inverse parts(z);
  const Complex leg = where(parts.is_far, {z.re, abs(z.im)}, {parts.above.re, parts.below.re});
  const Real angle = atan2(leg.im, leg.re) * where(parts.is_far, 1, z.re.number(2));
  return {where(is(z.re, 0), std::numbers::pi / 2, angle), -parts.im};
}

Complex acosh(Complex z) {
  const Complex w = acos(z);
  return {abs(w.im), copysign(w.re, z.im)};
}

Complex atanh(Complex z) {
  const Real x = abs(z.re);
  const Real y = z.im;
  // Beside the pole, the square of y would underflow.
  const Real re =
      where(is(x, 1) && abs(y) < 1 / huge(y), of(TB_OP_LOG, abs(y)) * -0.5 + std::numbers::ln2 / 2,
            log1p(x * 4 / (square(1 - x) + square(y))) * 0.25);
  const Real im = atan2(y * 2, (1 - x) * (x + 1) - square(y)) * 0.5;
  const Real size = of(TB_OP_HYPOT, x, y);
  const Complex far{where(is_infinite(size), 0, x / size / size),
                    where(holds(TB_OP_ISNAN, y), y, copysign(std::numbers::pi / 2, y))};
  const Complex result = where(is_huge(z), far, {re, im});
  return {copysign(where(is(x, 0), 0, result.re), z.re), result.im};
}

/// z / |z|. As in NumPy, one infinite part gives its axis, and two give NaN.
Complex sign(Complex z) {
  const Real large = larger_part(z);
  const auto share = [&](Real part, Real other) {
    return where(is_infinite(part) && is_finite(other), copysign(1, part), part / large);
  };
  const Complex w{share(z.re, z.im), share(z.im, z.re)};
  const Real size = of(TB_OP_HYPOT, w.re, w.im);
  return {where(is(large, 0), 0, w.re / size), where(is(large, 0), 0, w.im / size)};
}

}  // namespace

Complex function_of(tb_op op, Complex z) {
  switch (op) {
    case TB_OP_ROUND: return {of(op, z.re), of(op, z.im)};
    case TB_OP_SIGN: return sign(z);
    case TB_OP_SQRT: return sqrt(z);
    case TB_OP_EXP: return exp(z);
    case TB_OP_EXPM1: return expm1(z);
    case TB_OP_LOG: return log(z);
    case TB_OP_LOG1P: return log1p(z);
    case TB_OP_LOG2: return scaled(log(z), std::numbers::log2e);
    case TB_OP_LOG10: return scaled(log(z), std::numbers::log10e);
    case TB_OP_SIN: return turned(sinh, z);
    case TB_OP_COS: return cosh({-z.im, z.re});
    case TB_OP_TAN: return turned(tanh, z);
    case TB_OP_ASIN: return asin(z);
    case TB_OP_ACOS: return acos(z);
    case TB_OP_ATAN: return turned(atanh, z);
    case TB_OP_SINH: return sinh(z);
    case TB_OP_COSH: return cosh(z);
    case TB_OP_TANH: return tanh(z);
    case TB_OP_ASINH: return turned(asin, z);
    case TB_OP_ACOSH: return acosh(z);
    case TB_OP_ATANH: return atanh(z);
    default: detail::fail(TB_ERROR_INTERNAL, kOps[op].name, " has no complex form");
  }
}

Complex power_of(Complex base, Complex exponent) {
  const Real zero = base.re.number(0);
  const Complex general = exp(exponent * log(base));
  return where(is(larger_part(exponent), 0), {zero.number(1), zero},
               where(is(larger_part(base), 0) && exponent.re > 0, {zero, zero}, general));
}

}  // namespace tblob::core::terms
