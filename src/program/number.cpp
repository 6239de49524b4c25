#include "program/number.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/kernels.hpp"

namespace tblob::core {
namespace {

template <class T>
Constant constant_of(T value) {
  Constant constant{dtype_of<T>};
  std::memcpy(constant.bytes.data(), &value, sizeof(value));
  return constant;
}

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

}  // namespace

void Constant::splat(std::byte* to) const {
  auto words = read<std::array<std::uint64_t, 2>>(bytes.data());
  const std::int64_t size = itemsize(dtype);
  for (std::int64_t bits = 8 * size; bits < 64; bits *= 2) words[0] |= words[0] << bits;
  if (size < 16) words[1] = words[0];
  for (std::int64_t at = 0; at < kSplatBytes; at += sizeof(words))
    std::memcpy(to + at, words.data(), sizeof(words));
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
  if (kind == kBoolKind) return constant_of(integer != 0);
  if (kind == kFloatKind) return constant_of(re);
  if (kind == kComplexKind) return constant_of(std::complex<double>(re, im));
  if (fits(DType::kInt64)) return constant_of(static_cast<std::int64_t>(integer));
  if (fits(DType::kUInt64)) return constant_of(static_cast<std::uint64_t>(integer));
  return constant_of(static_cast<double>(integer));
}

Number Number::clamped_to(DType dtype) const {
  const bool is_signed = is_kind(dtype, kSignedKind);
  const Int128 end = Int128{1} << (8 * itemsize(dtype) - (is_signed ? 1 : 0));
  return of_integer(std::clamp<Int128>(integer, is_signed ? -end : 0, end - 1));
}

bool Number::fits(DType dtype) const {
  return kind != kSignedKind || !is_kind(dtype, kIntegers) || clamped_to(dtype).integer == integer;
}

std::string to_string(const Number& number) {
  if (number.fits(DType::kInt64)) return std::to_string(static_cast<std::int64_t>(number.integer));
  constexpr std::int64_t kBase = 10;
  return to_string(Number::of_integer(number.integer / kBase)) +
         std::to_string(static_cast<int>(magnitude(number.integer % kBase)));
}

std::optional<Number> fold_integers(tb_op op, std::span<const Number> inputs) {
  if (std::any_of(inputs.begin(), inputs.end(),
                  [](const Number& n) { return n.kind != kSignedKind; })) {
    return std::nullopt;
  }
  const std::optional<Int128> result = fold(op, inputs.front().integer, inputs.back().integer);
  if (!result) return std::nullopt;
  return Number::of_integer(checked(*result));
}

}  // namespace tblob::core
