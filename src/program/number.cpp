#include "program/number.hpp"

#include <algorithm>
#include <bit>

namespace tblob::core {
namespace {

template <class T>
T read(const void* element) {
  T value{};
  std::memcpy(&value, element, sizeof(value));
  return value;
}

/// Below this bound, sums and negations need no check of their own.
constexpr Int128 kIntegerLimit = Int128{1} << 125;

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
    case TB_OP_POSITIVE: return a;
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

bool fits(Int128 value, DType dtype) {
  return value >= lowest_of(dtype) && value <= highest_of(dtype);
}

}  // namespace

Int128 lowest_of(DType dtype) { return is_kind(dtype, kSignedKind) ? -highest_of(dtype) - 1 : 0; }

Int128 highest_of(DType dtype) {
  return (Int128{1} << (8 * itemsize(dtype) - (is_kind(dtype, kSignedKind) ? 1 : 0))) - 1;
}

Constant Constant::of_integer(DType dtype, Int128 value) {
  static_assert(std::endian::native == std::endian::little);
  Constant constant{dtype};
  std::memcpy(constant.bytes.data(), &value, itemsize(dtype));
  return constant;
}

Constant Constant::of_real(DType dtype, double value) {
  return dtype == DType::kFloat32 ? of(static_cast<float>(value)) : of(value);
}

Int128 Constant::integer() const {
  const auto bits = read<Int128>(bytes.data());
  return bits > highest_of(dtype) ? bits + 2 * lowest_of(dtype) : bits;
}

double Constant::real() const {
  return dtype == DType::kFloat32 ? read<float>(bytes.data()) : read<double>(bytes.data());
}

Number Number::of_element(DType dtype, const void* element) {
  switch (dtype) {
    case DType::kBool: return of_bool(read<std::uint8_t>(element) != 0);
    case DType::kInt64: return of_integer(read<std::int64_t>(element));
    case DType::kUInt64: return of_integer(read<std::uint64_t>(element));
    case DType::kFloat64: return of_real(read<double>(element));
    default: {
      const auto parts = read<std::array<double, 2>>(element);
      return {kComplexKind, 0, parts[0], parts[1]};
    }
  }
}

Constant Number::to_constant() const {
  if (kind == kBoolKind) return Constant::of(integer != 0);
  if (kind == kFloatKind) return Constant::of(re);
  if (kind == kComplexKind) return Constant::of(std::complex<double>(re, im));
  if (fits(integer, DType::kInt64)) return Constant::of(static_cast<std::int64_t>(integer));
  if (fits(integer, DType::kUInt64)) return Constant::of(static_cast<std::uint64_t>(integer));
  return Constant::of(static_cast<double>(integer));
}

Int128 Number::key() const {
  return kind < kFloatKind ? integer : std::bit_cast<Int128>(std::array{re, im});
}

std::string to_string(const Number& number) {
  if (fits(number.integer, DType::kInt64))
    return std::to_string(static_cast<std::int64_t>(number.integer));
  constexpr std::int64_t kBase = 10;
  return to_string(Number::of_integer(number.integer / kBase)) +
         std::to_string(static_cast<int>(magnitude(number.integer % kBase)));
}

std::optional<Number> fold_integers(tb_op op, Int128 a, Int128 b) {
  const std::optional<Int128> result = fold(op, a, b);
  if (!result) return std::nullopt;
  return Number::of_integer(checked(*result));
}

}  // namespace tblob::core
