// Writes a reduction over a few elements as elementwise steps on views, which then fuse with the
// formulas on both sides. With x of shape (n, 3):
//
//   p = multiply x w                  p = multiply x w
//   y = reduce add p, axis 1    ->    y = add (add p[:, 0] p[:, 1]) p[:, 2]
//
// That is done for two kinds. Up to 4 elements are unrolled where that keeps the kernels' bits.
// Windows are combined in row-major order, with or without optimisations.
#pragma once

#include "program/shapes.hpp"

namespace tblob::core {

Program unroll_reductions(const Program& program, Layouts inputs, bool optimize);

}  // namespace tblob::core
