// What the elementary functions of complex numbers should give, by the C library in long double.
#pragma once

#include "reference/operations.hpp"

namespace tblob::reference {

/// The complex functions of musl and MinGW are less accurate than the kernels. There, only
/// arguments of moderate size are checked, and loosely.
#ifdef __GLIBC__
inline constexpr bool kJudgesAllComplex = true;
#else
inline constexpr bool kJudgesAllComplex = false;
#endif

/// In ULP of the result's magnitude.
inline constexpr Real kComplexUlps = 8;

bool is_complex_function(tb_op op);

/// Whether `got` is within the bound, and has the special values of C's Annex G.
bool accepts_complex_function(tb_op op, DType part, Scalar z, Scalar exponent, Scalar got);

}  // namespace tblob::reference
