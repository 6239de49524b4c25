#include "program/promotion.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace tblob::core {
namespace {

struct FloatFormat {
  DType dtype;
  int digits;
  int exponent_bits;
  double largest;
};

/// From the narrowest up.
constexpr std::array<FloatFormat, 6> kFloats{{{DType::kFloat8E4M3FN, 4, 4, 448},
                                              {DType::kFloat8E5M2, 3, 5, 57344},
                                              {DType::kFloat16, 11, 5, 65504},
                                              {DType::kBFloat16, 8, 8, 0x1.FEp127},
                                              {DType::kFloat32, 24, 8, 0x1.FFFFFEp127},
                                              {DType::kFloat64, 53, 11, 0x1.FFFFFFFFFFFFFp1023}}};

}  // namespace

DType integer_of(std::int64_t bytes, bool is_signed) {
  constexpr std::array kSigned{DType::kInt8, DType::kInt16, DType::kInt32, DType::kInt64};
  constexpr std::array kUnsigned{DType::kUInt8, DType::kUInt16, DType::kUInt32, DType::kUInt64};
  return (is_signed ? kSigned : kUnsigned)[std::countr_zero(static_cast<std::uint64_t>(bytes))];
}

double largest_of(DType dtype) {
  if (dtype == DType::kFloat8E8M0FNU) return 0x1p127;
  if (dtype == kLooseFloat4) return 6;
  return std::find_if(kFloats.begin(), kFloats.end(),
                      [&](const FloatFormat& format) { return format.dtype == dtype; })
      ->largest;
}

void require_castable(DType dtype) {
  if (!is_castable(dtype)) {
    detail::fail(TB_ERROR_DTYPE, dtype, " can be viewed and copied, but not cast or computed on");
  }
}

void Promotion::add(DType dtype) {
  require_castable(dtype);
  dtype = as_operand(dtype);
  const Kinds kind = kind_of(dtype);
  strong_ |= kind;
  if ((kind & kIntegers) != 0) {
    std::int64_t& bytes = kind == kSignedKind ? signed_bytes_ : unsigned_bytes_;
    bytes = std::max(bytes, itemsize(dtype));
    digits_ = std::max(digits_, static_cast<int>(8 * bytes));
  }
  for (const FloatFormat& format : kFloats) {
    if (format.dtype != part_of(dtype)) continue;
    digits_ = std::max(digits_, format.digits);
    exponent_bits_ = std::max(exponent_bits_, format.exponent_bits);
  }
}

DType Promotion::narrowest_float() const {
  for (const FloatFormat& format : kFloats) {
    if (format.digits >= digits_ && format.exponent_bits >= exponent_bits_) return format.dtype;
  }
  return DType::kFloat64;
}

DType Promotion::common() const {
  const Kinds all = strong_ | weak_;
  if (all >= kFloatKind) {
    const DType real = strong_ >= kFloatKind ? narrowest_float() : DType::kFloat64;
    return all < kComplexKind ? real : complex_of(real);
  }
  if ((strong_ & kIntegers) == 0) return all == kBoolKind ? DType::kBool : DType::kInt64;
  if (signed_bytes_ == 0) return integer_of(unsigned_bytes_, false);
  const std::int64_t bytes = std::max(signed_bytes_, 2 * unsigned_bytes_);
  return bytes > 8 ? DType::kFloat64 : integer_of(bytes, true);
}

DType Promotion::floating() const {
  const DType dtype = common();
  if ((strong_ | weak_) >= kFloatKind) return dtype;
  Promotion with_float = *this;
  if ((strong_ & kIntegers) == 0) with_float.add(dtype);
  with_float.add(DType::kFloat16);
  return with_float.common();
}

}  // namespace tblob::core
