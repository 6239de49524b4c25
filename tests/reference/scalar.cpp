#include "reference/scalar.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>

namespace tblob::reference {
namespace {

constexpr Real kInfinity = std::numeric_limits<Real>::infinity();

struct Format {
  int exponent_bits;
  int mantissa_bits;
  bool has_infinity = true;

  int least_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  std::uint64_t sign() const { return std::uint64_t{1} << (exponent_bits + mantissa_bits); }
  std::uint64_t one() const { return std::uint64_t{1} << mantissa_bits; }
  std::uint64_t largest() const { return has_infinity ? sign() - one() - 1 : sign() - 2; }

  Real value_of(std::uint64_t bits) const {
    const std::uint64_t size = bits % sign();
    const auto field = static_cast<int>(size / one());
    Real value = std::ldexp(static_cast<Real>(size % one() + (field > 0 ? one() : 0)),
                            std::max(field, 1) - 1 + least_exponent() - mantissa_bits);
    if (size > largest()) value = has_infinity && size == largest() + 1 ? kInfinity : std::nanl("");
    return bits >= sign() ? -value : value;
  }

  int exponent_of(Real value) const {
    return value == 0 ? least_exponent() : std::max(std::ilogb(value), least_exponent());
  }

  std::uint64_t bits_of(Real value) const {
    if (std::isnan(value)) return sign() - 1;
    std::uint64_t size = largest() + 1;
    if (std::abs(value) < 2 * value_of(largest())) {
      const int exponent = exponent_of(value);
      const Real steps = std::rint(std::ldexp(std::abs(value), mantissa_bits - exponent));
      size =
          std::min(size, (exponent - least_exponent()) * one() + static_cast<std::uint64_t>(steps));
    }
    return size + (std::signbit(value) ? sign() : 0);
  }
};

Format format_of(DType dtype) {
  switch (dtype) {
    case DType::kFloat64: return {11, 52};
    case DType::kFloat32: return {8, 23};
    case DType::kBFloat16: return {8, 7};
    case DType::kFloat16: return {5, 10};
    case DType::kFloat8E5M2: return {5, 2};
    default: return {4, 3, false};
  }
}

int bits_in(DType dtype) { return dtype_to_dlpack(dtype).bits; }
bool is_signed(DType dtype) { return dtype_to_dlpack(dtype).code == kDLInt; }

}  // namespace

std::vector<DType> all_dtypes() {
  std::vector<DType> dtypes;
  for (int flag = 0; is_computable(static_cast<DType>(flag)); ++flag)
    dtypes.push_back(static_cast<DType>(flag));
  return dtypes;
}

bool is_integer(DType dtype) { return is_signed(dtype) || dtype_to_dlpack(dtype).code == kDLUInt; }
bool is_complex(DType dtype) { return dtype_to_dlpack(dtype).code == kDLComplex; }
bool is_float(DType dtype) {
  return !is_integer(dtype) && !is_complex(dtype) && dtype != DType::kBool;
}

DType part_of(DType dtype) {
  if (!is_complex(dtype)) return dtype;
  return dtype == DType::kComplex64 ? DType::kFloat32 : DType::kFloat64;
}

Real highest(DType dtype) {
  if (is_float(dtype)) return format_of(dtype).value_of(format_of(dtype).largest());
  return dtype == DType::kBool
             ? 1
             : static_cast<Real>((Int128{1} << (bits_in(dtype) - (is_signed(dtype) ? 1 : 0))) - 1);
}

Real lowest(DType dtype) {
  if (is_float(dtype)) return -highest(dtype);
  return is_signed(dtype) ? -highest(dtype) - 1 : 0;
}

Real ulp(DType dtype, Real value) {
  const Format format = format_of(dtype);
  return std::ldexp(Real{1}, format.exponent_of(std::min(std::abs(value), highest(dtype))) -
                                 format.mantissa_bits);
}

Real wrap(DType dtype, Int128 value) {
  const Int128 modulus = Int128{1} << bits_in(dtype);
  value &= modulus - 1;
  return static_cast<Real>(is_signed(dtype) && value >= modulus / 2 ? value - modulus : value);
}

Scalar decode(DType dtype, const std::byte* element) {
  if (is_complex(dtype)) {
    return {decode(part_of(dtype), element).real(),
            decode(part_of(dtype), element + itemsize(dtype) / 2).real()};
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, element, itemsize(dtype));
  if (dtype == DType::kBool) return bits != 0 ? 1 : 0;
  return is_integer(dtype) ? wrap(dtype, bits) : format_of(dtype).value_of(bits);
}

void encode(DType dtype, Scalar value, std::byte* element, DType from, bool saturate) {
  if (is_complex(dtype)) {
    encode(part_of(dtype), value.real(), element, part_of(from), saturate);
    return encode(part_of(dtype), value.imag(), element + itemsize(dtype) / 2, part_of(from),
                  saturate);
  }
  Real real = value.real();
  std::uint64_t bits = 0;
  if (dtype == DType::kBool) {
    bits = real != 0 ? 1 : 0;
  } else if (is_integer(dtype)) {
    if (saturate || is_float(from))
      real = std::isnan(real) ? 0 : std::clamp(real, lowest(dtype), highest(dtype));
    bits = static_cast<std::uint64_t>(static_cast<Int128>(real));
  } else {
    if (saturate && highest(from) > highest(dtype) && !std::isnan(real))
      real = std::clamp(real, lowest(dtype), highest(dtype));
    bits = format_of(dtype).bits_of(real);
  }
  std::memcpy(element, &bits, itemsize(dtype));
}

Scalar cast(Scalar value, DType from, DType to, bool saturate) {
  std::array<std::byte, 16> element{};
  encode(to, value, element.data(), from, saturate);
  return decode(to, element.data());
}

bool identical(Scalar a, Scalar b) {
  const auto same = [](Real x, Real y) {
    return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
  };
  return same(a.real(), b.real()) && same(a.imag(), b.imag());
}

std::string to_text(Scalar value) {
  std::array<char, 80> text{};
  const int length =
      value.imag() == 0
          ? std::snprintf(text.data(), text.size(), "%.20Lg", value.real())
          : std::snprintf(text.data(), text.size(), "%.20Lg%+.20Lgj", value.real(), value.imag());
  return {text.data(), static_cast<std::size_t>(length)};
}

}  // namespace tblob::reference
