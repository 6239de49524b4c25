// Orders a program's instructions for a machine with one accumulator, so that few values wait in
// memory: by Sethi and Ullman's rule, the argument that needs more spills is computed first.
#pragma once

#include "kernels/kernels.hpp"

namespace tblob::core {

/// Whether stages exist for either argument of an instruction being in the registers.
bool is_reversible(const Instruction& instruction, const Kernels& kernels);

/// The values that `rates` gives as Rate::kEachElement, without the inputs.
detail::SmallVector<Value, 32> evaluation_order(const Program& program, std::span<const Rate> rates,
                                                const Kernels& kernels);

}  // namespace tblob::core
