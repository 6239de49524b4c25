// Takes a minimum or a maximum in the narrowest dtype that gives the same result, so that a vector
// holds more elements. The bits of magnitudes are ordered as integers are, with NaN at the top:
//
//   a = cast float32 x          a = and (bit_cast int16 x) 0x7fff
//   b = abs a             ->    m = reduce maximum a
//   y = reduce maximum b        y = cast float32 (bit_cast bfloat16 m)
#pragma once

#include "program/program.hpp"

namespace tblob::core {

Program narrow_extremes(const Program& program);

}  // namespace tblob::core
