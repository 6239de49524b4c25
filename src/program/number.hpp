// Weakly typed numbers: literals, and scalars that behave as Python's.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string>

#include "program/promotion.hpp"

namespace tblob::core {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

/// Integers are exact below this, where their sums and negations cannot overflow.
inline constexpr Int128 kIntegerLimit = Int128{1} << 125;

/// The range of an integer dtype.
Int128 lowest_of(DType dtype);
Int128 highest_of(DType dtype);

/// One element of a computable dtype. The bytes past it are 0.
struct Constant {
  using Bytes = std::array<std::byte, 16>;

  DType dtype{};
  Bytes bytes{};

  template <Element T>
  static Constant of(T value) {
    Constant constant{dtype_of<T>};
    std::memcpy(constant.bytes.data(), &value, sizeof(value));
    return constant;
  }
  /// The low bits of `value`, as an element of any dtype.
  static Constant of_integer(DType dtype, Int128 value);
  /// For float32 and float64.
  static Constant of_real(DType dtype, double value);

  /// For an integer dtype.
  Int128 integer() const;
  /// For float32 and float64.
  double real() const;
};

struct Number {
  Kinds kind = kSignedKind;  ///< Never unsigned: an integer here holds both int64 and uint64.
  Int128 integer = 0;        ///< For one that is_huge(), a stand-in that keeps their order.
  double re = 0;
  double im = 0;

  static Number of_bool(bool value) { return {kBoolKind, value ? 1 : 0}; }
  static Number of_integer(Int128 value) { return {kSignedKind, value}; }
  static Number of_real(double value) { return {kFloatKind, 0, value}; }
  /// An integer of more than 125 bits, of which only the nearest float64 or an infinity is kept.
  static Number of_huge(double rounded);
  /// From one of the dtypes that to_constant() gives.
  static Number of_element(DType dtype, const void* element);

  bool is_huge() const;
  /// The same value in bool, int64, uint64, float64 or complex128. Larger integers become float64.
  Constant to_constant() const;
  /// Tells numbers of one kind apart: an integer's value, and else the bits.
  Int128 key() const;
  bool operator==(const Number& other) const { return kind == other.kind && key() == other.key(); }
};

std::string to_string(const Number& number);

}  // namespace tblob::core
