// Writes complex arithmetic as real arithmetic on the parts, so that no stage has to know it.
//
//   z = multiply a b   ->   re = real(a) * real(b) - imag(a) * imag(b)
//                           im = real(a) * imag(b) + imag(a) * real(b)
//                           z = join re im
#pragma once

#include "program/program.hpp"

namespace tblob::core {

/// Afterwards a complex value is an input, which only TB_OP_REAL and TB_OP_IMAG read, or a result
/// that kJoin makes.
Program split_complex(const Program& program);

}  // namespace tblob::core
