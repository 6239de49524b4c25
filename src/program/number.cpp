#include "program/number.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace tblob::core {
namespace {

template <class T>
T read(const void* element) {
  T value{};
  std::memcpy(&value, element, sizeof(value));
  return value;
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

Number Number::of_huge(double rounded) {
  const Int128 size = kIntegerLimit + std::bit_cast<std::int64_t>(std::abs(rounded));
  return {kSignedKind, rounded < 0 ? -size : size, rounded};
}

bool Number::is_huge() const { return integer >= kIntegerLimit || integer <= -kIntegerLimit; }

Constant Number::to_constant() const {
  if (kind == kBoolKind) return Constant::of(integer != 0);
  if (kind == kFloatKind || is_huge()) return Constant::of(re);
  if (kind == kComplexKind) return Constant::of(std::complex<double>(re, im));
  if (fits(integer, DType::kInt64)) return Constant::of(static_cast<std::int64_t>(integer));
  if (fits(integer, DType::kUInt64)) return Constant::of(static_cast<std::uint64_t>(integer));
  return Constant::of(static_cast<double>(integer));
}

Int128 Number::key() const {
  return kind < kFloatKind ? integer : std::bit_cast<Int128>(std::array{re, im});
}

std::string to_string(const Number& number) {
  if (number.kind == kFloatKind) {
    std::array<char, 32> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), number.re).ptr};
  }
  if (number.is_huge()) return "of more than 125 bits";
  if (fits(number.integer, DType::kInt64))
    return std::to_string(static_cast<std::int64_t>(number.integer));
  constexpr std::int64_t kBase = 10;
  return to_string(Number::of_integer(number.integer / kBase)) +
         std::to_string(static_cast<int>(number.integer % kBase * (number.integer < 0 ? -1 : 1)));
}

}  // namespace tblob::core
