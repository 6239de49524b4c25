#pragma once

#include "graph/compiled.hpp"

namespace tblob::core {

/// Gives each value that a stage writes a temporary, which later values reuse once it is dead.
void assign_buffers(Compiled& graph);

}  // namespace tblob::core
