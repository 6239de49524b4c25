#include "reference/complex.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace tblob::reference {
namespace {

bool is_finite(Scalar z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }

/// C has no expm1 or log1p of a complex number. Near 0 they are their series.
Scalar expm1_of(Scalar z) {
  if (std::abs(z) < 1e-3L)
    return z + z * z * (0.5L + z * (1.0L / 6 + z * (1.0L / 24 + z * (1.0L / 120 + z / 720.0L))));
  return std::exp(z) - 1.0L;
}

Scalar log1p_of(Scalar z) {
  if (std::abs(z) < 1e-3L)
    return z - z * z * (0.5L - z * (1.0L / 3 - z * (0.25L - z * (0.2L - z / 6.0L))));
  return std::log(z + 1.0L);
}

Scalar sign_of(Scalar z) {
  if (is_finite(z)) return z == Scalar(0) ? 0 : z / std::abs(z);
  if (std::isinf(z.real()) && std::isfinite(z.imag())) return std::copysign(1.0L, z.real());
  if (std::isinf(z.imag()) && std::isfinite(z.real())) return {0, std::copysign(1.0L, z.imag())};
  return {NAN, NAN};
}

const std::map<tb_op, Scalar (*)(Scalar)> kComplexFunctions{
    {TB_OP_SIGN, sign_of},
    {TB_OP_EXPM1, expm1_of},
    {TB_OP_LOG1P, log1p_of},
    {TB_OP_SQRT, [](Scalar z) { return std::sqrt(z); }},
    {TB_OP_EXP, [](Scalar z) { return std::exp(z); }},
    {TB_OP_LOG, [](Scalar z) { return std::log(z); }},
    {TB_OP_LOG2, [](Scalar z) { return std::log(z) / std::numbers::ln2_v<Real>; }},
    {TB_OP_LOG10, [](Scalar z) { return std::log(z) / std::numbers::ln10_v<Real>; }},
    {TB_OP_SIN, [](Scalar z) { return std::sin(z); }},
    {TB_OP_COS, [](Scalar z) { return std::cos(z); }},
    {TB_OP_TAN, [](Scalar z) { return std::tan(z); }},
    {TB_OP_ASIN, [](Scalar z) { return std::asin(z); }},
    {TB_OP_ACOS, [](Scalar z) { return std::acos(z); }},
    {TB_OP_ATAN, [](Scalar z) { return std::atan(z); }},
    {TB_OP_SINH, [](Scalar z) { return std::sinh(z); }},
    {TB_OP_COSH, [](Scalar z) { return std::cosh(z); }},
    {TB_OP_TANH, [](Scalar z) { return std::tanh(z); }},
    {TB_OP_ASINH, [](Scalar z) { return std::asinh(z); }},
    {TB_OP_ACOSH, [](Scalar z) { return std::acosh(z); }},
    {TB_OP_ATANH, [](Scalar z) { return std::atanh(z); }}};

/// A power is promised where its logarithm is moderate, and its error grows with that.
bool accepts_power(DType part, Scalar z, Scalar exponent, Scalar got) {
  if (exponent == Scalar(0)) return got == Scalar(1);
  if (z == Scalar(0) && exponent.real() > 0) return got == Scalar(0);
  const Scalar logarithm = exponent * std::log(z);
  if (!is_finite(logarithm) || std::abs(logarithm) > 80) return true;
  const Scalar truth = std::exp(logarithm);
  return std::abs(got - truth) <=
         kComplexUlps * std::max(std::abs(logarithm), 1.0L) * ulp(part, std::abs(truth));
}

/// See kJudgesAllComplex.
bool accepts_roughly(tb_op op, DType part, Scalar z, Scalar exponent, Scalar got) {
  const auto is_tame = [](Scalar w) {
    return is_finite(w) && std::min(std::abs(w.real()), std::abs(w.imag())) > 0.01 &&
           std::abs(w) < 8;
  };
  if (!is_tame(z) || (op == TB_OP_POW && !is_tame(exponent))) return true;
  const Scalar truth =
      op == TB_OP_POW ? std::exp(exponent * std::log(z)) : kComplexFunctions.at(op)(z);
  return std::abs(got - truth) <= 1024 * ulp(part, std::abs(truth));
}

}  // namespace

bool is_complex_function(tb_op op) { return op == TB_OP_POW || kComplexFunctions.contains(op); }

bool accepts_complex_function(tb_op op, DType part, Scalar z, Scalar exponent, Scalar got) {
  if (!kJudgesAllComplex) return accepts_roughly(op, part, z, exponent, got);
  if (op == TB_OP_POW) return accepts_power(part, z, exponent, got);
  const Scalar truth = kComplexFunctions.at(op)(z);
  const auto finite_size = [](Real x) { return std::isfinite(x) ? std::abs(x) : 0; };
  const Real size = std::hypot(finite_size(truth.real()), finite_size(truth.imag()));
  const Real beyond = highest(part) + ulp(part, highest(part));
  // Annex G leaves signs open where an input's part is NaN or an infinite angle.
  const bool has_open_signs =
      !is_finite(z) && (std::isnan(z.real()) || std::isnan(z.imag()) || std::isnan(truth.real()) ||
                        std::isnan(truth.imag()));
  const auto is_close = [&](Real mine, Real right) {
    if (std::isnan(mine) || std::isnan(right)) return std::isnan(mine) && std::isnan(right);
    if (right == 0 && mine == 0 && is_finite(z) && op != TB_OP_SIGN && op != TB_OP_EXPM1 &&
        op != TB_OP_LOG1P)
      return std::signbit(mine) == std::signbit(right);
    if (has_open_signs && std::abs(mine) == std::abs(right)) return true;
    if (std::abs(truth) >= beyond && is_finite(z) && std::abs(right) < beyond) return true;
    return std::abs(std::clamp(mine, -beyond, beyond) - std::clamp(right, -beyond, beyond)) <=
           kComplexUlps * ulp(part, std::min(size, highest(part)));
  };
  return is_close(got.real(), truth.real()) && is_close(got.imag(), truth.imag());
}

}  // namespace tblob::reference
