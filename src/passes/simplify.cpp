#include "passes/simplify.hpp"

#include <bit>
#include <cmath>
#include <optional>

namespace tblob::core {
namespace {

/// Integer arithmetic on a value and a constant.
Value with_constant(Program& out, tb_op op, Value x, Int128 constant) {
  return out.add(op, {x, out.constant(Constant::of_integer(out.dtype(x), constant))});
}

/// Unsigned `x` over a constant, by Granlund and Montgomery's multiplication with a rounded-up
/// reciprocal. That needs one bit more than x has, unless x is known to be at most half the range.
Value divide_unsigned(Program& out, Value x, std::uint64_t divisor, bool has_spare_bit) {
  const int bits = static_cast<int>(8 * itemsize(out.dtype(x)));
  const auto log = static_cast<int>(std::bit_width(divisor - 1));
  if (std::has_single_bit(divisor)) return with_constant(out, TB_OP_BITWISE_RIGHT_SHIFT, x, log);
  const UInt128 scaled =
      has_spare_bit ? UInt128{1} << (bits - 1 + log) : ((UInt128{1} << log) - divisor) << bits;
  Value high = with_constant(out, kMultiplyHigh, x, static_cast<Int128>(scaled / divisor + 1));
  if (!has_spare_bit) {  // the mean of x and `high`, without overflow
    const Value gap = out.add(TB_OP_SUBTRACT, {x, high});
    high = out.add(TB_OP_ADD, {with_constant(out, TB_OP_BITWISE_RIGHT_SHIFT, gap, 1), high});
  }
  return with_constant(out, TB_OP_BITWISE_RIGHT_SHIFT, high, log - 1);
}

bool is_power_of_2(Int128 value) {
  return value > 0 && std::has_single_bit(static_cast<std::uint64_t>(value));
}

/// For a negative quotient, floor(x / d) is ~(~x / d), which leaves a division of unsigned numbers.
Value floor_divide(Program& out, Value x, Int128 divisor) {
  const DType dtype = out.dtype(x);
  const auto size = static_cast<std::uint64_t>(divisor < 0 ? -divisor : divisor);
  if (is_power_of_2(divisor))
    return with_constant(out, TB_OP_BITWISE_RIGHT_SHIFT, x, std::countr_zero(size));
  if (is_kind(dtype, kUnsignedKind)) return divide_unsigned(out, x, size, false);

  Value flip = with_constant(out, TB_OP_BITWISE_RIGHT_SHIFT, x, 8 * itemsize(dtype) - 1);
  if (divisor < 0) {
    const Value is_positive = out.add(TB_OP_GREATER, DType::kBool, {x, out.constant({dtype})});
    flip = out.add(TB_OP_NEGATIVE, {out.cast(is_positive, dtype)});
    x = out.add(TB_OP_NEGATIVE, {x});
  }
  const Value flipped =
      out.cast(out.add(TB_OP_BITWISE_XOR, {x, flip}), integer_of(itemsize(dtype), false));
  return out.add(TB_OP_BITWISE_XOR,
                 {out.cast(divide_unsigned(out, flipped, size, true), dtype), flip});
}

Value divide_integers(Program& out, tb_op op, Value x, Int128 divisor) {
  if (divisor == 0) return out.constant({out.dtype(x)});
  if (op == TB_OP_FLOOR_DIVIDE) return floor_divide(out, x, divisor);
  if (is_power_of_2(divisor)) return with_constant(out, TB_OP_BITWISE_AND, x, divisor - 1);
  return out.add(TB_OP_SUBTRACT,
                 {x, with_constant(out, TB_OP_MULTIPLY, floor_divide(out, x, divisor), divisor)});
}

/// Only a power of 2 has one. The limit keeps it a normal float32.
std::optional<double> exact_reciprocal(double divisor) {
  int exponent = 0;
  if (std::abs(std::frexp(divisor, &exponent)) != 0.5 || std::abs(exponent) > 120)
    return std::nullopt;
  return 1 / divisor;
}

Value simplified(Program& out, const Instruction& next) {
  if (next.argument_count != 2) return out.add(next);
  const Value x = next.slots[0];
  if (next.opcode == TB_OP_MULTIPLY && next.slots[1] == x) return out.add(TB_OP_SQUARE, {x});
  if (out[next.slots[1]].opcode != kConstant) return out.add(next);

  const Constant divisor = out[next.slots[1]].constant();
  if ((next.opcode == TB_OP_FLOOR_DIVIDE || next.opcode == TB_OP_REMAINDER) &&
      is_kind(next.dtype, kIntegers)) {
    return divide_integers(out, next.opcode, x, divisor.integer());
  }
  if (next.opcode == TB_OP_DIVIDE && is_kind(next.dtype, kFloatKind)) {
    if (const std::optional<double> factor = exact_reciprocal(divisor.real()))
      return out.add(TB_OP_MULTIPLY, {x, out.constant(Constant::of_real(next.dtype, *factor))});
  }
  return out.add(next);
}

}  // namespace

Program simplify(const Program& program) { return rewrite(program, simplified); }

}  // namespace tblob::core
