// Writes complex arithmetic as real arithmetic on the parts, so that few stages have to know it.
//
//   z = multiply a b   ->   re = real(a) * real(b) - imag(a) * imag(b)
//                           im = real(a) * imag(b) + imag(a) * real(b)
//                           z = join re im
#pragma once

#include <optional>

#include "program/program.hpp"

namespace tblob::core {

/// Afterwards a complex value is an input, which only TB_OP_REAL and TB_OP_IMAG read, or a result
/// that kJoin makes.
Program split_complex(const Program& program);

/// Where every result is complex, and all that changes from element to element is plain complex
/// arithmetic, its parts stay interleaved, as in memory, which is twice as fast. Only the scalars
/// are then split, and kInterleave hands them to that arithmetic. Nothing for any other program.
std::optional<Program> keep_interleaved(const Program& program, std::span<const bool> changes);

}  // namespace tblob::core
