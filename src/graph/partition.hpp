// Writes variables out as expressions. The planner of calls decides all else.
#pragma once

#include "graph/compiled.hpp"

namespace tblob::core {

/// Throws if an input is missing or repeated.
Compiled partition(std::span<Variable* const> inputs, std::span<Variable* const> outputs);

}  // namespace tblob::core
