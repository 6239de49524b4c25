#include "passes/powers.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace tblob::core {
namespace {

/// A rounding adds less than 1 ULP to the result's error, and the last at most half of one.
constexpr int kMostRoundings = 4;

struct Exponent {
  explicit Exponent(double value)
      : whole(static_cast<unsigned>(std::abs(value))),
        half(std::abs(value) != whole),
        negative(value < 0) {}

  /// Each counts as often as the later products repeat its error.
  int roundings() const {
    const int factors = static_cast<int>(whole) + (half ? 1 : 0);
    return (factors - 1) + (half ? 1 : 0) + (negative ? factors : 0);
  }

  unsigned whole;
  bool half;
  bool negative;
};

/// x to a positive power, by squaring.
Value whole_power(Program& out, Value x, unsigned power) {
  Value result = x;
  for (unsigned bit = std::bit_floor(power) / 2; bit > 0; bit /= 2) {
    result = out.add(TB_OP_SQUARE, {result});
    if ((power & bit) != 0) result = out.add(TB_OP_MULTIPLY, {result, x});
  }
  return result;
}

/// pow(x, 0.5), which differs from sqrt(x) at -0 and at minus infinity.
Value half_power(Program& out, Value x) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Value lowest = out.constant(Constant::of_real(out.dtype(x), -kInfinity));
  const Value highest = out.constant(Constant::of_real(out.dtype(x), kInfinity));
  const Value is_lowest = out.add(TB_OP_EQUAL, DType::kBool, {x, lowest});
  return out.add(TB_OP_ABS, {out.add(TB_OP_SQRT, {out.add(TB_OP_WHERE, {is_lowest, highest, x})})});
}

/// The reciprocal comes first: x^n may overflow where x^-n is still a subnormal number.
Value expand(Program& out, Value x, Exponent exponent) {
  const auto factor = [&](Value value) {
    return exponent.negative ? out.add(TB_OP_RECIPROCAL, {value}) : value;
  };
  if (!exponent.half) return whole_power(out, factor(x), exponent.whole);
  const Value root = factor(half_power(out, x));
  if (exponent.whole == 0) return root;
  return out.add(TB_OP_MULTIPLY,
                 {whole_power(out, factor(out.add(TB_OP_ABS, {x})), exponent.whole), root});
}

Value power(Program& out, Value x, double value) {
  const DType dtype = out.dtype(x);
  const bool is_integer = is_kind(dtype, kIntegers);
  if (value == 0) {
    const Constant one =
        is_integer ? Constant::of_integer(dtype, 1) : Constant::of_real(part_of(dtype), 1);
    return out.constant({dtype, one.bytes});
  }
  const Exponent exponent(value);
  if (!is_kind(dtype, kFloatKind) || exponent.roundings() <= kMostRoundings)
    return expand(out, x, exponent);
  if (dtype == DType::kFloat32)
    return out.cast(expand(out, out.cast(x, DType::kFloat64), exponent), dtype);
  return out.add(TB_OP_POW, {x, out.constant(Constant::of(value))});
}

}  // namespace

Program expand_powers(const Program& program) {
  return rewrite(program, [](Program& out, const Instruction& next) {
    if (next.opcode != kConstantPower) return out.add(next);
    return power(out, next.slots[0], Constant{DType::kFloat64, next.bytes}.real());
  });
}

}  // namespace tblob::core
