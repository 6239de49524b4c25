/// @file
/// Element types, and the one table that describes them.
#pragma once

#include <dlpack/dlpack.h>

#include <array>
#include <bit>
#include <complex>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "tblob/error.hpp"

namespace tblob {

/// An element type, numbered as #tb_dtype. dtype_from_dlpack() gives the values that have no name
/// here.
enum class DType : tb_dtype {
  kFloat32 = TB_FLOAT32,
  kFloat64 = TB_FLOAT64,
  kFloat16 = TB_FLOAT16,
  kUInt8 = TB_UINT8,
  kInt32 = TB_INT32,
  kInt8 = TB_INT8,
  kInt64 = TB_INT64,
  kBool = TB_BOOL,
  kInt16 = TB_INT16,
  kUInt16 = TB_UINT16,
  kUInt32 = TB_UINT32,
  kUInt64 = TB_UINT64,
  kBFloat16 = TB_BFLOAT16,
  kFloat8E4M3FN = TB_FLOAT8_E4M3FN,
  kFloat8E5M2 = TB_FLOAT8_E5M2,
  kComplex64 = TB_COMPLEX64,
  kComplex128 = TB_COMPLEX128,
  kFloat8E8M0FNU = TB_FLOAT8_E8M0FNU,
};

/// An element in a float format that C++20 lacks. It converts to `float`. To round a float to the
/// format, copy between tensors, or call Tensor::set_item().
template <class Bits, DType kDType>
struct FloatBits {
  Bits bits;  ///< The encoded value.

  /// The value, which a float holds exactly.
  constexpr operator float() const {
    constexpr std::uint32_t kWidth = 8 * sizeof(Bits);
    const std::uint32_t word = std::uint32_t{bits} << (32 - kWidth);
    if constexpr (kDType == DType::kBFloat16) return std::bit_cast<float>(word);

    // float8_e4m3fn has no infinity, and only its last code is NaN.
    constexpr bool kIsE4M3 = kDType == DType::kFloat8E4M3FN;
    constexpr std::uint32_t kExponentBits = kIsE4M3 ? 4 : 5;
    constexpr std::uint32_t kBias = (1U << (kExponentBits - 1)) - 1;
    constexpr std::uint32_t kSign = 1U << 31;
    constexpr std::uint32_t kOne = 1U << 23;  // the lowest bit of a float's exponent
    const std::uint32_t fields = (word & ~kSign) >> (8 - kExponentBits);
    const std::uint32_t sign = word & kSign;
    if (fields >= (kIsE4M3 ? 0x7FU << 20 : 31 * kOne))
      return std::bit_cast<float>(sign | 255 * kOne | fields);
    if (fields >= kOne) return std::bit_cast<float>(sign | (fields + (127 - kBias) * kOne));
    // A subnormal is read with the least normal exponent, whose implied 1 is then taken off.
    constexpr std::uint32_t kLeastNormal = (128 - kBias) * kOne;
    const float magnitude =
        std::bit_cast<float>(kLeastNormal | fields) - std::bit_cast<float>(kLeastNormal);
    return sign != 0 ? -magnitude : magnitude;
  }
};
using Float16 = FloatBits<std::uint16_t, DType::kFloat16>;           ///< A float16 element.
using BFloat16 = FloatBits<std::uint16_t, DType::kBFloat16>;         ///< A bfloat16 element.
using Float8E4M3FN = FloatBits<std::uint8_t, DType::kFloat8E4M3FN>;  ///< A float8_e4m3fn element.
using Float8E5M2 = FloatBits<std::uint8_t, DType::kFloat8E5M2>;      ///< A float8_e5m2 element.

namespace detail {

template <class T>
struct DTypeRow {
  using Type = T;
  std::string_view name;
  std::uint8_t code;
};

/// In the order of the dtypes' numbers.
inline constexpr std::tuple kDTypeRows{
    DTypeRow<float>{"float32", kDLFloat},
    DTypeRow<double>{"float64", kDLFloat},
    DTypeRow<Float16>{"float16", kDLFloat},
    DTypeRow<std::uint8_t>{"uint8", kDLUInt},
    DTypeRow<std::int32_t>{"int32", kDLInt},
    DTypeRow<std::int8_t>{"int8", kDLInt},
    DTypeRow<std::int64_t>{"int64", kDLInt},
    DTypeRow<bool>{"bool", kDLBool},
    DTypeRow<std::int16_t>{"int16", kDLInt},
    DTypeRow<std::uint16_t>{"uint16", kDLUInt},
    DTypeRow<std::uint32_t>{"uint32", kDLUInt},
    DTypeRow<std::uint64_t>{"uint64", kDLUInt},
    DTypeRow<BFloat16>{"bfloat16", kDLBfloat},
    DTypeRow<Float8E4M3FN>{"float8_e4m3fn", kDLFloat8_e4m3fn},
    DTypeRow<Float8E5M2>{"float8_e5m2", kDLFloat8_e5m2},
    DTypeRow<std::complex<float>>{"complex64", kDLComplex},
    DTypeRow<std::complex<double>>{"complex128", kDLComplex},
};

struct DTypeInfo {
  std::string_view name;
  DLDataType type;
};

inline constexpr auto kDTypes = std::apply(
    []<class... T>(DTypeRow<T>... rows) {
      return std::array{DTypeInfo{rows.name, {rows.code, 8 * sizeof(T), 1}}...};
    },
    kDTypeRows);

/// `long long` and `long` are one dtype, whichever of them `int64_t` is.
template <class A, class B>
concept SameElement = std::is_same_v<A, B> ||
    (std::is_integral_v<A>&& std::is_integral_v<B> && sizeof(A) == sizeof(B) &&
     std::is_signed_v<A> == std::is_signed_v<B> && !std::is_same_v<A, bool> &&
     !std::is_same_v<B, bool>);

template <class T>
inline constexpr int kDTypeIndex = std::apply(
    []<class... Row>(DTypeRow<Row>...) {
      int index = 0;
      return ((SameElement<T, Row> || (++index, false)) || ...) ? index : -1;
    },
    kDTypeRows);

/// A dtype outside the table is this bit, above DLPack's code, bits and lanes.
inline constexpr std::int32_t kCarriedDType = 1 << 30;
inline constexpr int kCarriedCodes = 64;

inline std::string type_name(DLDataType type) {
  constexpr std::array<std::string_view, 18> kCodeNames{"int",
                                                        "uint",
                                                        "float",
                                                        "opaque",
                                                        "bfloat",
                                                        "complex",
                                                        "bool",
                                                        "float8_e3m4",
                                                        "float8_e4m3",
                                                        "float8_e4m3b11fnuz",
                                                        "float8_e4m3fn",
                                                        "float8_e4m3fnuz",
                                                        "float8_e5m2",
                                                        "float8_e5m2fnuz",
                                                        "float8_e8m0fnu",
                                                        "float6_e2m3fn",
                                                        "float6_e3m2fn",
                                                        "float4_e2m1fn"};
  std::string name = type.code < kCodeNames.size() ? std::string(kCodeNames[type.code])
                                                   : concat("code", type.code, "_bits");
  if (type.code <= kDLBool || type.code >= kCodeNames.size()) name += std::to_string(type.bits);
  return type.lanes == 1 ? name : concat(name, "x", type.lanes);
}

}  // namespace detail

/// A C++ type that is the element of some dtype.
template <class T>
concept Element = (detail::kDTypeIndex<std::remove_cv_t<T>> >= 0);

/// The dtype whose elements are `T`.
template <Element T>
inline constexpr auto dtype_of = static_cast<DType>(detail::kDTypeIndex<std::remove_cv_t<T>>);

/// Whether kernels compute on this dtype. The others are only viewed, copied and exchanged, except
/// that float8_e8m0fnu is also cast.
constexpr bool is_computable(DType dtype) {
  return static_cast<std::uint32_t>(dtype) < detail::kDTypes.size();
}

/// DLPack's description of a dtype.
constexpr DLDataType dtype_to_dlpack(DType dtype) {
  const auto flag = static_cast<std::uint32_t>(dtype);
  if (is_computable(dtype)) return detail::kDTypes[flag].type;
  return {static_cast<std::uint8_t>((flag >> 24) % detail::kCarriedCodes),
          static_cast<std::uint8_t>(flag >> 16), static_cast<std::uint16_t>(flag)};
}

/// The dtype for a DLPack type. Throws unless its elements are a whole number of bytes.
inline DType dtype_from_dlpack(DLDataType type) {
  for (std::size_t i = 0; i < detail::kDTypes.size(); ++i) {
    const DLDataType& row = detail::kDTypes[i].type;
    if (row.code == type.code && row.bits == type.bits && type.lanes == 1) {
      return static_cast<DType>(i);
    }
  }
  const int bits = type.bits * type.lanes;
  if (bits == 0 || bits % 8 != 0) {
    detail::fail(TB_ERROR_DTYPE, "an element of ", detail::type_name(type), " has ", bits,
                 " bits, which is not a whole number of bytes");
  }
  if (type.code >= detail::kCarriedCodes) {
    detail::fail(TB_ERROR_DTYPE, "DLPack has no type code ", type.code);
  }
  return static_cast<DType>(detail::kCarriedDType | type.code << 24 | type.bits << 16 | type.lanes);
}

/// The dtype with this number. Throws if there is none.
inline DType dtype_from_flag(tb_dtype flag) {
  const auto dtype = static_cast<DType>(flag);
  if (!is_computable(dtype) &&
      (flag < detail::kCarriedDType || dtype_from_dlpack(dtype_to_dlpack(dtype)) != dtype)) {
    detail::fail(TB_ERROR_DTYPE, "there is no dtype number ", flag);
  }
  return dtype;
}

/// The bytes in one element.
constexpr std::int64_t itemsize(DType dtype) {
  const DLDataType type = dtype_to_dlpack(dtype);
  return type.bits * type.lanes / 8;
}

/// NumPy's name for the dtype, such as "float32".
inline std::string to_string(DType dtype) {
  return is_computable(dtype) ? std::string(detail::kDTypes[static_cast<std::size_t>(dtype)].name)
                              : detail::type_name(dtype_to_dlpack(dtype));
}

/// Prints the dtype's name.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             DType dtype) {
  return stream << to_string(dtype);
}

/// The computable dtype with this name, if there is one.
constexpr std::optional<DType> find_dtype(std::string_view name) {
  for (std::size_t i = 0; i < detail::kDTypes.size(); ++i) {
    if (detail::kDTypes[i].name == name) return static_cast<DType>(i);
  }
  return std::nullopt;
}

}  // namespace tblob
