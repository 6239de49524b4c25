// Elements as long doubles, which hold every value of every dtype. It shares no code with the
// kernels: formats are decoded and rounded by arithmetic, from their definitions.
#pragma once

#include <complex>
#include <cstddef>
#include <string>
#include <vector>

#include "tblob/dtype.hpp"

namespace tblob::reference {

using Real = long double;
using Scalar = std::complex<Real>;
__extension__ using Int128 = __int128;

std::vector<DType> all_dtypes();

bool is_integer(DType dtype);
bool is_complex(DType dtype);
bool is_float(DType dtype);
DType part_of(DType dtype);

/// Of a real dtype.
Real lowest(DType dtype);
Real highest(DType dtype);
/// The gap between neighbouring values of a float dtype, at a value.
Real ulp(DType dtype, Real value);

Scalar decode(DType dtype, const std::byte* element);
/// Stores a value of dtype `from` as the manual says that a cast does.
void encode(DType dtype, Scalar value, std::byte* element, DType from = DType::kFloat64,
            bool saturate = false);
Scalar cast(Scalar value, DType from, DType to, bool saturate = false);
Real wrap(DType dtype, Int128 value);

/// Tells zeros apart, and takes all NaNs for one.
bool identical(Scalar a, Scalar b);
std::string to_text(Scalar value);

}  // namespace tblob::reference
