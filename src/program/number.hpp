// Weakly typed numbers: literals, and scalars that behave as Python's.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "program/promotion.hpp"

namespace tblob::core {

__extension__ using Int128 = __int128;

/// One element of a computable dtype. The bytes past it are 0.
struct Constant {
  DType dtype{};
  std::array<std::byte, 16> bytes{};

  /// Fills kSplatBytes with copies of it.
  void splat(std::byte* to) const;
};

struct Number {
  Kinds kind = kSignedKind;  ///< Never unsigned: an integer here holds both int64 and uint64.
  Int128 integer = 0;
  double re = 0;
  double im = 0;

  static Number of_bool(bool value) { return {kBoolKind, value ? 1 : 0}; }
  static Number of_integer(Int128 value) { return {kSignedKind, value}; }
  static Number of_real(double value) { return {kFloatKind, 0, value}; }
  /// From one of the dtypes that to_constant() gives.
  static Number of_element(DType dtype, const void* element);

  /// The same value in bool, int64, uint64, float64 or complex128. Larger integers become float64.
  Constant to_constant() const;
  /// The nearest integer in the range of an integer dtype.
  Number clamped_to(DType dtype) const;
  /// False only for an integer outside an integer dtype.
  bool fits(DType dtype) const;
};

std::string to_string(const Number& number);

/// The operation as Python does it on integers, whose size has no limit there and 125 bits here.
/// Nothing if an input is no integer, or the result is not one.
std::optional<Number> fold_integers(tb_op op, std::span<const Number> inputs);

}  // namespace tblob::core
