/// @file
/// Operators and math functions on Tensor and Variable.
///
/// Operands are tensors, variables and numbers, which are weak. With a variable among them, a call
/// records a node and gives a Variable. Otherwise it runs at once and gives a new Tensor, so fuse a
/// long formula with Expr or Graph.
///
/// The operators are `+ - * / % & | ^ << >> ~` and the comparisons, which are all elementwise and
/// mean what they do in NumPy. `+=` and the like write into a tensor, and rebind a variable. Every
/// other operation of #tb_op_values but the logical ones is a function with its name in lower case,
/// such as `exp(x)`, `pow(x, 2)` and `where(x > 0, x, 0)`. So is each method of Reducible.
#pragma once

#include <type_traits>

#include "tblob/handles/variable.hpp"

namespace tblob {
namespace detail {

template <class T>
concept IsTensor = std::is_convertible_v<const T&, Tensor>;

template <class T>
concept IsVariable = !Number<T> && !IsTensor<T> && std::is_convertible_v<const T&, Variable>;

/// Numbers alone are left to the standard library's functions of the same names.
template <class... T>
concept AreOperands = ((Number<T> || IsTensor<T> || IsVariable<T>)&&...) && !(Number<T> && ...);

template <class... T>
inline constexpr bool kHasVariable = (IsVariable<T> || ...);

/// Variable if any of the types is one, and else Tensor.
template <class... T>
using ResultOf = std::conditional_t<kHasVariable<T...>, Variable, Tensor>;

template <class Result, class T>
Result to_operand(const T& value) {
  if constexpr (Number<T>) {
    return Tensor::scalar(value);
  } else if constexpr (IsTensor<T>) {
    return static_cast<const Tensor&>(value);
  } else {
    return value;
  }
}

template <class... T>
auto operate(Op op, const T&... inputs) {
  if constexpr (kHasVariable<T...>) {
    return Variable::apply(op, {to_operand<Variable>(inputs)...});
  } else {
    return apply_new(op, {to_operand<Tensor>(inputs)...});
  }
}

}  // namespace detail

/// @cond
// These are templates, so that a program's own overloads for Tensor take precedence.
#define TBLOB_UNARY(symbol, op)   \
  template <class X>              \
  requires detail::AreOperands<X> \
  auto operator symbol(const X& x) { return detail::operate(TB_OP_##op, x); }

#define TBLOB_BINARY(symbol, op)     \
  template <class A, class B>        \
  requires detail::AreOperands<A, B> \
  auto operator symbol(const A& a, const B& b) { return detail::operate(TB_OP_##op, a, b); }

#define TBLOB_ARITHMETIC(symbol, op)                                                   \
  TBLOB_BINARY(symbol, op)                                                             \
  template <class B>                                                                   \
  requires detail::Number<B> || detail::IsTensor<B>                                    \
  const Tensor& operator symbol##=(const Tensor& a, const B& b) {                      \
    apply(TB_OP_##op, a, {a, detail::to_operand<Tensor>(b)});                          \
    return a;                                                                          \
  }                                                                                    \
  template <class B>                                                                   \
  requires detail::AreOperands<Variable, B> Variable& operator symbol##=(Variable& a,  \
                                                                         const B& b) { \
    return a = detail::operate(TB_OP_##op, a, b);                                      \
  }

#define TBLOB_FUNCTION(name, op, least, most)                                                   \
  template <class... X>                                                                         \
  requires(sizeof...(X) >= (least) && sizeof...(X) <= (most) && detail::AreOperands<X...>) auto \
  name(const X&... inputs) {                                                                    \
    return detail::operate(TB_OP_##op, inputs...);                                              \
  }

#define TBLOB_REDUCTION(name, kind, usual)                                                  \
  template <class X>                                                                        \
  requires detail::AreOperands<X>                                                           \
  auto name(const X& x, const ReducedAxes& axes = (usual), const ReduceOptions& how = {}) { \
    return detail::to_operand<detail::ResultOf<X>>(x).name(axes, how);                      \
  }
/// @endcond

TBLOB_UNARY(-, NEGATIVE)
TBLOB_UNARY(+, POSITIVE)
TBLOB_UNARY(~, BITWISE_INVERT)
TBLOB_ARITHMETIC(+, ADD)
TBLOB_ARITHMETIC(-, SUBTRACT)
TBLOB_ARITHMETIC(*, MULTIPLY)
TBLOB_ARITHMETIC(/, DIVIDE)
TBLOB_ARITHMETIC(%, REMAINDER)
TBLOB_ARITHMETIC(&, BITWISE_AND)
TBLOB_ARITHMETIC(|, BITWISE_OR)
TBLOB_ARITHMETIC(^, BITWISE_XOR)
TBLOB_ARITHMETIC(<<, BITWISE_LEFT_SHIFT)
TBLOB_ARITHMETIC(>>, BITWISE_RIGHT_SHIFT)
TBLOB_BINARY(==, EQUAL)
TBLOB_BINARY(!=, NOT_EQUAL)
TBLOB_BINARY(<, LESS)
TBLOB_BINARY(<=, LESS_EQUAL)
TBLOB_BINARY(>, GREATER)
TBLOB_BINARY(>=, GREATER_EQUAL)

TBLOB_FUNCTION(abs, ABS, 1, 1)
TBLOB_FUNCTION(sign, SIGN, 1, 1)
TBLOB_FUNCTION(square, SQUARE, 1, 1)
TBLOB_FUNCTION(reciprocal, RECIPROCAL, 1, 1)
TBLOB_FUNCTION(sqrt, SQRT, 1, 1)
TBLOB_FUNCTION(rsqrt, RSQRT, 1, 1)
TBLOB_FUNCTION(ceil, CEIL, 1, 1)
TBLOB_FUNCTION(floor, FLOOR, 1, 1)
TBLOB_FUNCTION(trunc, TRUNC, 1, 1)
TBLOB_FUNCTION(round, ROUND, 1, 1)
TBLOB_FUNCTION(real, REAL, 1, 1)
TBLOB_FUNCTION(imag, IMAG, 1, 1)
TBLOB_FUNCTION(conj, CONJ, 1, 1)
TBLOB_FUNCTION(isfinite, ISFINITE, 1, 1)
TBLOB_FUNCTION(isinf, ISINF, 1, 1)
TBLOB_FUNCTION(isnan, ISNAN, 1, 1)
TBLOB_FUNCTION(signbit, SIGNBIT, 1, 1)
TBLOB_FUNCTION(exp, EXP, 1, 1)
TBLOB_FUNCTION(expm1, EXPM1, 1, 1)
TBLOB_FUNCTION(log, LOG, 1, 1)
TBLOB_FUNCTION(log1p, LOG1P, 1, 1)
TBLOB_FUNCTION(log2, LOG2, 1, 1)
TBLOB_FUNCTION(log10, LOG10, 1, 1)
TBLOB_FUNCTION(erf, ERF, 1, 1)
TBLOB_FUNCTION(sin, SIN, 1, 1)
TBLOB_FUNCTION(cos, COS, 1, 1)
TBLOB_FUNCTION(tan, TAN, 1, 1)
TBLOB_FUNCTION(asin, ASIN, 1, 1)
TBLOB_FUNCTION(acos, ACOS, 1, 1)
TBLOB_FUNCTION(atan, ATAN, 1, 1)
TBLOB_FUNCTION(sinh, SINH, 1, 1)
TBLOB_FUNCTION(cosh, COSH, 1, 1)
TBLOB_FUNCTION(tanh, TANH, 1, 1)
TBLOB_FUNCTION(asinh, ASINH, 1, 1)
TBLOB_FUNCTION(acosh, ACOSH, 1, 1)
TBLOB_FUNCTION(atanh, ATANH, 1, 1)
TBLOB_FUNCTION(relu, RELU, 1, 1)
TBLOB_FUNCTION(sigmoid, SIGMOID, 1, 1)
TBLOB_FUNCTION(hard_sigmoid, HARD_SIGMOID, 1, 1)
TBLOB_FUNCTION(softsign, SOFTSIGN, 1, 1)
TBLOB_FUNCTION(silu, SILU, 1, 1)
TBLOB_FUNCTION(gelu, GELU, 1, 1)
TBLOB_FUNCTION(gelu_tanh, GELU_TANH, 1, 1)
TBLOB_FUNCTION(pow, POW, 2, 2)
TBLOB_FUNCTION(floor_divide, FLOOR_DIVIDE, 2, 2)
TBLOB_FUNCTION(minimum, MINIMUM, 2, 2)
TBLOB_FUNCTION(maximum, MAXIMUM, 2, 2)
TBLOB_FUNCTION(fmin, FMIN, 2, 2)
TBLOB_FUNCTION(fmax, FMAX, 2, 2)
TBLOB_FUNCTION(copysign, COPYSIGN, 2, 2)
TBLOB_FUNCTION(nextafter, NEXTAFTER, 2, 2)
TBLOB_FUNCTION(logaddexp, LOGADDEXP, 2, 2)
TBLOB_FUNCTION(atan2, ATAN2, 2, 2)
TBLOB_FUNCTION(hypot, HYPOT, 2, 2)
TBLOB_FUNCTION(clip, CLIP, 3, 3)
TBLOB_FUNCTION(where, WHERE, 3, 3)
TBLOB_FUNCTION(leaky_relu, LEAKY_RELU, 1, 2)
TBLOB_FUNCTION(elu, ELU, 1, 2)
TBLOB_FUNCTION(softplus, SOFTPLUS, 1, 3)
TBLOB_REDUCTIONS(TBLOB_REDUCTION)
TBLOB_REDUCTION(cumsum, CUMULATIVE_SUM, kAllAxes)
TBLOB_REDUCTION(cumprod, CUMULATIVE_PROD, kAllAxes)

#undef TBLOB_UNARY
#undef TBLOB_BINARY
#undef TBLOB_ARITHMETIC
#undef TBLOB_FUNCTION
#undef TBLOB_REDUCTION
#undef TBLOB_REDUCTIONS

}  // namespace tblob
