// The elementary functions of a complex number, as formulas in real ones. Branch cuts, signs of
// zero and other special values are those of C's Annex G. The forms that avoid cancellation are
// from W. Kahan, "Branch Cuts for Complex Elementary Functions" (1987).
#pragma once

#include "lower/terms.hpp"

namespace tblob::core::terms {

/// For an operation of one input whose result is complex, other than arithmetic.
Complex function_of(tb_op op, Complex z);

Complex power_of(Complex base, Complex exponent);

}  // namespace tblob::core::terms
