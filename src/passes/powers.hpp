// Computes a power whose exponent is a small multiple of 1/2 from products, a square root and a
// reciprocal, which is many times as fast as pow().
//
//   y = x ** 3   ->   a = square x
//                     y = multiply a x
//
// Complex numbers get only whole exponents. A real result is within pow's 4 ULP and has C99's
// special values, but not pow's very bits. So this pass defines kConstantPower, and runs even when
// optimisations are off.
#pragma once

#include "program/program.hpp"

namespace tblob::core {

/// Leaves no kConstantPower.
Program expand_powers(const Program& program);

}  // namespace tblob::core
