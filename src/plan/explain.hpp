#pragma once

#include <string>

#include "plan/schedule.hpp"

namespace tblob::core {

/// A plan in words: merged axes, tile, each operand's mover, stores and threads.
std::string explain(const Plan& plan, const Program& program, const Kernels& kernels);

}  // namespace tblob::core
