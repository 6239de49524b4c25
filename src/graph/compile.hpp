// Compiling takes three sweeps, each linear in the number of variables: flatten.cpp sees through
// operators that only move axes, fuse.cpp groups the others into passes, and compile.cpp writes out
// each pass as an expression.
#pragma once

#include "graph/compiled.hpp"

namespace tblob::core {

Compiled compile(std::span<Variable* const> inputs, std::span<Variable* const> outputs);

}  // namespace tblob::core
