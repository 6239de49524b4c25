// Writes any cast as a chain of the few that have stages, which still rounds only once.
//
//   y = saturating cast float16 x   ->   a = round_to_odd float32 x
//   (of a float64)                       b = clip a -65504 65504
//                                        y = cast float16 b
#pragma once

#include "program/program.hpp"

namespace tblob::core {

/// For a program without bool or complex arithmetic. A cast that changes no bits is dropped, so
/// afterwards only Instruction::argument_dtype tells how a value is read.
Program chain_casts(const Program& program);

}  // namespace tblob::core
