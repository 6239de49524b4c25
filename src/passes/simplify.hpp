// Replaces operations with cheaper ones that give the same bits.
//
//   x * x    ->   square(x)
//   x / 4.0  ->   x * 0.25
//   n // 3   ->   multiply_high(n, 0xAAAAAAAB) >> 1, with a correction for the sign
//   n % 8    ->   n & 7
#pragma once

#include "program/program.hpp"

namespace tblob::core {

/// Sees only the constants that fold_constants() has left as such.
Program simplify(const Program& program);

}  // namespace tblob::core
