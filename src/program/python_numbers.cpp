#include "program/python_numbers.hpp"

#include <algorithm>
#include <cmath>
#include <compare>

#include "platform/float_mode.hpp"

namespace tblob::core {
namespace {

Int128 checked(Int128 value, bool overflowed = false) {
  if (overflowed || value >= kIntegerLimit || value <= -kIntegerLimit) {
    detail::fail(TB_ERROR_OVERFLOW, "an integer constant exceeds 125 bits");
  }
  return value;
}

Int128 magnitude(Int128 a) { return a < 0 ? -a : a; }

Int128 multiply(Int128 a, Int128 b) {
  checked(0, a != 0 && magnitude(b) > kIntegerLimit / magnitude(a));
  return a * b;
}

Int128 power(Int128 base, Int128 exponent) {
  if (exponent == 0) return 1;
  const Int128 root = power(base, exponent / 2);
  return multiply(multiply(root, root), exponent % 2 == 0 ? 1 : base);
}

Int128 floor_divide(Int128 a, Int128 b) {
  if (b == 0) return 0;
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

std::optional<Int128> fold(tb_op op, Int128 a, Int128 b) {
  switch (op) {
    case TB_OP_ADD: return a + b;
    case TB_OP_SUBTRACT: return a - b;
    case TB_OP_MULTIPLY: return multiply(a, b);
    case TB_OP_SQUARE: return multiply(a, a);
    case TB_OP_FLOOR_DIVIDE: return floor_divide(a, b);
    case TB_OP_REMAINDER: return b == 0 ? 0 : a - b * floor_divide(a, b);
    case TB_OP_NEGATIVE: return -a;
    case TB_OP_POSITIVE:
    case TB_OP_CEIL:
    case TB_OP_FLOOR:
    case TB_OP_TRUNC:
    case TB_OP_ROUND:
    case TB_OP_REAL:
    case TB_OP_CONJ: return a;
    case TB_OP_IMAG: return 0;
    case TB_OP_SIGN: return std::clamp<Int128>(a, -1, 1);
    case TB_OP_RELU: return std::max<Int128>(a, 0);
    case TB_OP_ABS: return magnitude(a);
    case TB_OP_MINIMUM: return std::min(a, b);
    case TB_OP_MAXIMUM: return std::max(a, b);
    case TB_OP_BITWISE_AND: return a & b;
    case TB_OP_BITWISE_OR: return a | b;
    case TB_OP_BITWISE_XOR: return a ^ b;
    case TB_OP_BITWISE_INVERT: return ~a;
    default: break;
  }
  if (b < 0) return std::nullopt;
  switch (op) {
    case TB_OP_POW: return power(a, b);
    case TB_OP_BITWISE_LEFT_SHIFT: return a == 0 ? 0 : multiply(a, power(2, b));
    case TB_OP_BITWISE_RIGHT_SHIFT: return a >> std::min<Int128>(b, 127);
    default: return std::nullopt;
  }
}

/// Rounded once, where a quotient of floats would round three times. `b` is not 0.
double quotient(Int128 a, Int128 b) {
  constexpr Int128 kEnoughBits = Int128{1} << 60;
  const Int128 divisor = magnitude(b);
  Int128 digits = magnitude(a) / divisor;
  Int128 rest = magnitude(a) % divisor;
  int exponent = 0;
  for (; rest != 0 && digits < kEnoughBits; --exponent) {
    digits = 2 * digits + 2 * rest / divisor;
    rest = 2 * rest % divisor;
  }
  const double size = std::ldexp(static_cast<double>(digits | (rest != 0 ? 1 : 0)), exponent);
  return (a < 0) != (b < 0) ? -size : size;
}

double as_real(const Number& number) {
  return number.kind == kFloatKind || number.is_huge() ? number.re
                                                       : static_cast<double>(number.integer);
}

std::partial_ordering order_of(const Number& a, const Number& b) {
  // Rounding keeps an order, so only numbers that round alike need a closer look.
  if (const auto rounded = as_real(a) <=> as_real(b);
      std::is_neq(rounded) || (a.kind == kFloatKind && b.kind == kFloatKind))
    return rounded;
  const auto exactly = [](const Number& number) {
    const bool is_real = number.kind == kFloatKind;
    checked(0, is_real && std::abs(number.re) >= static_cast<double>(kIntegerLimit));
    return checked(is_real ? static_cast<Int128>(number.re) : number.integer);
  };
  return exactly(a) <=> exactly(b);
}

}  // namespace

std::optional<Number> fold_integers(tb_op op, const Number& a, const Number& b) {
  const DefaultFloatMode mode;
  if (a.is_huge() || b.is_huge()) {
    if (op == TB_OP_NEGATIVE) return Number::of_huge(-a.re);
    checked(0, fold(op, 1, 1).has_value());
    return std::nullopt;
  }
  if (op == TB_OP_DIVIDE && b.integer != 0) return Number::of_real(quotient(a.integer, b.integer));
  const std::optional<Int128> result = fold(op, a.integer, b.integer);
  if (!result) return std::nullopt;
  return Number::of_integer(checked(*result));
}

bool compare_numbers(tb_op op, const Number& a, const Number& b) {
  const DefaultFloatMode mode;
  const std::partial_ordering order = order_of(a, b);
  switch (op) {
    case TB_OP_EQUAL: return std::is_eq(order);
    case TB_OP_NOT_EQUAL: return std::is_neq(order);
    case TB_OP_LESS: return std::is_lt(order);
    case TB_OP_LESS_EQUAL: return std::is_lteq(order);
    case TB_OP_GREATER: return std::is_gt(order);
    default: return std::is_gteq(order);
  }
}

Number real_power(const Number& base, const Number& exponent) {
  const DefaultFloatMode mode;
  return Number::of_real(std::pow(as_real(base), as_real(exponent)));
}

}  // namespace tblob::core
