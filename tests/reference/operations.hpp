// What each operation should give for one element, and how closely.
#pragma once

#include <array>
#include <optional>

#include "reference/scalar.hpp"

namespace tblob::reference {

using Inputs = std::array<Scalar, 3>;

inline constexpr Real kLibraryUlps = 4;
/// For activations and logaddexp, in the units of unit_of().
inline constexpr Real kCompositeUlps = 8;
/// An activation's tail keeps its relative accuracy down to this multiple of the least normal
/// number.
inline constexpr Real kTailAboveSubnormals = 1024;

enum class Accuracy : std::uint8_t { kExact, kLibrary, kComposite };

Accuracy accuracy_of(tb_op op);

/// The result's dtype where all inputs have `dtype`, by NumPy's rules; nothing if there is none.
std::optional<DType> result_of(tb_op op, DType dtype);

/// The true value on real inputs, to the precision of a long double.
Real real_value(tb_op op, Real a, Real b = 0, Real c = 0);

/// Whether `got` is right for inputs that all have `dtype`.
bool accepts(tb_op op, DType dtype, const Inputs& inputs, Scalar got);

/// The unit in which an operation's error is counted: an ULP of the true value. Where an activation
/// is below 1, that times |ln| of the value, since its tail is the exponential of a rounded number.
/// Where logaddexp is below 1, an ULP of 1, since it may cancel there.
Real unit_of(tb_op op, DType dtype, Real truth);

/// How many of those units lie between a result and the true value. Infinite if a special value is
/// wrong.
Real error_of(tb_op op, DType dtype, Real got, Real truth);

}  // namespace tblob::reference
