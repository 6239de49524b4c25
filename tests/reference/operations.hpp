// What each operation should give for one element, and how closely.
#pragma once

#include <array>
#include <optional>

#include "reference/scalar.hpp"

namespace tblob::reference {

using Inputs = std::array<Scalar, 3>;

inline constexpr Real kLibraryUlps = 4;
/// A composite is within this many ULP of its result, or of 1 if the result is smaller.
inline constexpr Real kCompositeUlps = 8;

enum class Accuracy : std::uint8_t { kExact, kLibrary, kComposite };

Accuracy accuracy_of(tb_op op);

/// The result's dtype where all inputs have `dtype`, by NumPy's rules; nothing if there is none.
std::optional<DType> result_of(tb_op op, DType dtype);

/// The true value on real inputs, to the precision of a long double.
Real real_value(tb_op op, Real a, Real b = 0, Real c = 0);

/// Whether `got` is right for inputs that all have `dtype`.
bool accepts(tb_op op, DType dtype, const Inputs& inputs, Scalar got);

/// How many ULP of `dtype` lie between a result and the true value, or 1 if that is larger and
/// `at_least_one` is set. Infinite if a special value is wrong.
Real error_in_ulps(DType dtype, Real got, Real truth, bool at_least_one);

}  // namespace tblob::reference
