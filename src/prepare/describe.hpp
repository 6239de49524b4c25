#pragma once

#include <string>

#include "pipeline/prepared_call.hpp"

namespace tblob::core {

/// A prepared call in words. For each loop nest: the merged axes, the tile, how each operand is
/// reached, the stages, the kind of stores and the threads.
std::string describe(const PreparedCall& call, int outputs);

}  // namespace tblob::core
