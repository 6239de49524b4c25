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

/// For a computable dtype.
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

/// For 1, 2, 4 or 8 bytes.
DType integer_of(std::int64_t bytes, bool is_signed);

/// The largest finite value of a float dtype.
double largest_of(DType dtype);

/// Throws unless kernels compute on the dtype.
void require_computable(DType dtype);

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
