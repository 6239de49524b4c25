// Lets a lowering be written as a formula. Each operator appends an instruction to a program.
#pragma once

#include "program/program.hpp"

namespace tblob::core::terms {

/// A float or a truth value of a program.
struct Real {
  Program* program;
  Value value;

  DType dtype() const { return program->dtype(value); }
  bool is_single() const { return dtype() == DType::kFloat32; }
  /// A constant of this dtype.
  Real number(double x) const {
    return {program, program->constant(Constant::of_real(dtype(), x))};
  }
};

struct Complex {
  Real re;
  Real im;
};

template <class... Others>
Real of(Opcode op, Real x, Others... others) {
  return {x.program, x.program->add(op, {x.value, others.value...})};
}

template <class... Others>
Real holds(Opcode test, Real x, Others... others) {
  return {x.program, x.program->add(test, DType::kBool, {x.value, others.value...})};
}

inline Real operator-(Real x) { return of(TB_OP_NEGATIVE, x); }
inline Real operator+(Real a, Real b) { return of(TB_OP_ADD, a, b); }
inline Real operator-(Real a, Real b) { return of(TB_OP_SUBTRACT, a, b); }
inline Real operator*(Real a, Real b) { return of(TB_OP_MULTIPLY, a, b); }
inline Real operator/(Real a, Real b) { return of(TB_OP_DIVIDE, a, b); }
inline Real operator+(Real a, double b) { return a + a.number(b); }
inline Real operator-(Real a, double b) { return a - a.number(b); }
inline Real operator-(double a, Real b) { return b.number(a) - b; }
inline Real operator*(Real a, double b) { return a * a.number(b); }
inline Real operator<(Real a, double b) { return holds(TB_OP_LESS, a, a.number(b)); }
inline Real operator>(Real a, double b) { return holds(TB_OP_GREATER, a, a.number(b)); }
inline Real operator!(Real x) { return of(TB_OP_LOGICAL_NOT, x); }
inline Real operator&&(Real a, Real b) { return of(TB_OP_LOGICAL_AND, a, b); }
inline Real operator||(Real a, Real b) { return of(TB_OP_LOGICAL_OR, a, b); }

inline Real is(Real a, double b) { return holds(TB_OP_EQUAL, a, a.number(b)); }
inline Real is_infinite(Real x) { return holds(TB_OP_ISINF, x); }
inline Real is_finite(Real x) { return holds(TB_OP_ISFINITE, x); }
inline Real abs(Real x) { return of(TB_OP_ABS, x); }
inline Real square(Real x) { return of(TB_OP_SQUARE, x); }
inline Real copysign(Real size, Real sign) { return of(TB_OP_COPYSIGN, size, sign); }
inline Real copysign(double size, Real sign) { return copysign(sign.number(size), sign); }

inline Real where(Real condition, Real a, Real b) { return of(TB_OP_WHERE, condition, a, b); }
inline Real where(Real condition, double a, Real b) { return where(condition, b.number(a), b); }
inline Real where(Real condition, Real a, double b) { return where(condition, a, a.number(b)); }
inline Complex where(Real condition, Complex a, Complex b) {
  return {where(condition, a.re, b.re), where(condition, a.im, b.im)};
}

/// It rounds where NumPy's does, so that an iteration such as z * z + c takes the same path.
inline Complex operator*(Complex a, Complex b) {
  return {of(kMultiplySubtract, a.re, b.re, a.im * b.im),
          of(kMultiplyAdd, a.re, b.im, a.im * b.re)};
}

}  // namespace tblob::core::terms
