#pragma once

#include "tblob/blob.hpp"

namespace tblob::core {

/// False only if no byte belongs to both. Exact, except on strides so tangled that the search gives
/// up.
bool may_share_memory(const Blob& a, const Blob& b);

/// Whether `input`, broadcast to the shape of `output`, is the very same elements at each index.
bool same_elements(const Blob& output, const Blob& input);

}  // namespace tblob::core
