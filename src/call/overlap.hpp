// What a call does about inputs that overlap its outputs other than exactly. Each function takes a
// bit for each such input.
#pragma once

#include "call/operands.hpp"
#include "call/slot.hpp"

namespace tblob::core {

/// The call, prepared to save those inputs a slab at a time just before they are overwritten. Null
/// if no order of slabs allows that, or if they are small enough to copy.
std::unique_ptr<CallSlot> prepare_overwriting(const Call& call, std::uint64_t overlapping);

/// Replaces those inputs with copies. Views of one region, such as a stencil's, share one.
void copy_overlapping(Operands& operands, std::uint64_t overlapping);

/// The layout of an input's own copy. Repeated elements are stored once.
Layout layout_of_copy(const Tensor& input);

}  // namespace tblob::core
