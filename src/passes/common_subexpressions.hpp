// Makes one instruction of equal ones, so that a value which is used twice is computed once.
//
//   a = cast float32 x        a = cast float32 x
//   b = cast float32 x   ->   c = add a a
//   c = add a b
#pragma once

#include "program/program.hpp"

namespace tblob::core {

/// Also drops the instructions that no result needs.
Program merge_common(const Program& program);

}  // namespace tblob::core
