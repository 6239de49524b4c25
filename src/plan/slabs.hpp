// Cuts a domain into slabs, where its hoisted values are too many to keep at once.
#pragma once

#include "passes/hoist.hpp"

namespace tblob::core {

/// The bytes of a hoisted value over a box with these extents.
std::int64_t bytes_over(const Hoisted& value, const Shape& box);

/// The extents of one slab: the domain's own, if one is enough. Otherwise at most one axis has a
/// length that is neither 1 nor whole.
Shape choose_slab(const Domain& domain, std::span<const Hoisted> values, int threads);

}  // namespace tblob::core
