// Programs and jobs as text, with a line for each instruction.
#pragma once

#include <string>

#include "passes/jobs.hpp"

namespace tblob::core {

/// For an opcode below kTypedOpcodes.
std::string_view typed_name(Opcode opcode);

std::string to_text(const Program& program);
std::string to_text(const Jobs& jobs, std::span<const Job> all);

}  // namespace tblob::core
