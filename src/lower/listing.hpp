// A routine in words, for explain().
#pragma once

#include <string>

#include "kernels/stage.hpp"

namespace tblob::core {

/// A line per stage. `operands` has a name for each port.
std::string list_stages(const Routine& routine, std::span<const std::string> operands);

}  // namespace tblob::core
