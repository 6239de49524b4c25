// NumPy 2's type promotion, extended to the floats that NumPy lacks.
#pragma once

#include <cstdint>

#include "tblob/dtype.hpp"

namespace tblob::core {

/// A set of the kinds below, which rise in NumPy's order.
using Kinds = unsigned;
inline constexpr Kinds kBoolKind = 1;
inline constexpr Kinds kUnsignedKind = 2;
inline constexpr Kinds kSignedKind = 4;
inline constexpr Kinds kFloatKind = 8;
inline constexpr Kinds kComplexKind = 16;
inline constexpr Kinds kIntegers = kUnsignedKind | kSignedKind;
inline constexpr Kinds kWhole = kBoolKind | kIntegers;
inline constexpr Kinds kNotComplex = kWhole | kFloatKind;
inline constexpr Kinds kRealNumbers = kIntegers | kFloatKind;
inline constexpr Kinds kInexact = kFloatKind | kComplexKind;
inline constexpr Kinds kNumbers = kIntegers | kInexact;
inline constexpr Kinds kAllKinds = kBoolKind | kNumbers;

/// A float4_e2m1fn in the low half of a byte, between a cast and its packing. No tensor has it.
inline constexpr auto kLooseFloat4 =
    static_cast<DType>(detail::kCarriedDType | kDLFloat4_e2m1fn << 24 | 8 << 16 | 1);

/// For a dtype that casts.
constexpr Kinds kind_of(DType dtype) {
  switch (dtype_to_dlpack(dtype).code) {
    case kDLBool: return kBoolKind;
    case kDLUInt: return kUnsignedKind;
    case kDLInt: return kSignedKind;
    case kDLComplex: return kComplexKind;
    default: return kFloatKind;
  }
}

constexpr bool is_kind(DType dtype, Kinds kinds) { return (kind_of(dtype) & kinds) != 0; }

/// A float that computes in float32.
constexpr bool is_narrow_float(DType dtype) {
  return is_kind(dtype, kFloatKind) && itemsize(dtype) < 4;
}

/// The dtype of a complex number's parts. Any other dtype is its own.
constexpr DType part_of(DType dtype) {
  if (dtype == DType::kComplex64) return DType::kFloat32;
  return dtype == DType::kComplex128 ? DType::kFloat64 : dtype;
}

/// The complex dtype whose parts hold a float dtype.
constexpr DType complex_of(DType part) {
  return part == DType::kFloat64 ? DType::kComplex128 : DType::kComplex64;
}

/// For 1, 2, 4 or 8 bytes.
DType integer_of(std::int64_t bytes, bool is_signed);

/// The largest finite value of a float dtype.
double largest_of(DType dtype);

constexpr bool is_castable(DType dtype) {
  return is_computable(dtype) || dtype == DType::kFloat8E8M0FNU;
}
void require_castable(DType dtype);

/// The dtype as which operations see one that casts. It holds all of that one's values.
constexpr DType as_operand(DType dtype) {
  return dtype == DType::kFloat8E8M0FNU ? DType::kBFloat16 : dtype;
}

/// Whether an element is as wide as some integer, and is not two numbers.
constexpr bool fits_a_lane(DType dtype) {
  const std::int64_t bytes = itemsize(dtype);
  return bytes <= 8 && (bytes & (bytes - 1)) == 0 && !is_kind(dtype, kComplexKind);
}

/// Whether a program can have a constant of it.
constexpr bool has_constants(DType dtype) { return fits_a_lane(dtype) || is_computable(dtype); }

/// Gathers operands' types, in any order, into the one that they promote to.
class Promotion {
 public:
  void add(DType dtype);
  /// A weak operand can raise the result's kind, but never its size within a kind.
  void add_weak(Kinds kind) { weak_ |= kind; }

  DType common() const;
  /// As common(), but integers and bool give the narrowest of NumPy's floats that holds them.
  DType floating() const;

 private:
  DType narrowest_float() const;

  Kinds strong_ = 0;
  Kinds weak_ = 0;
  std::int64_t signed_bytes_ = 0;
  std::int64_t unsigned_bytes_ = 0;
  // What a float needs to hold every strong operand: significant bits, and bits of exponent.
  int digits_ = 0;
  int exponent_bits_ = 0;
};

}  // namespace tblob::core
