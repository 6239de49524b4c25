// Cuts a domain into slabs, where its hoisted values, or the inputs that it overwrites, are too
// large to keep at once.
#pragma once

#include "passes/hoist.hpp"

namespace tblob::core {

/// The order in which slabs must be written, where the output overwrites inputs that are not
/// exactly the same elements. Each slab's part of those inputs is saved first.
enum class SlabOrder : std::uint8_t {
  kAny,
  kRising,    ///< By address: the inputs are the output, moved to higher addresses.
  kFalling,   ///< Likewise, to lower ones.
  kMirrored,  ///< In pairs: the inputs are the output, with two axes swapped.
};

struct Overwriting {
  SlabOrder order = SlabOrder::kAny;
  std::uint64_t inputs = 0;      ///< A bit for each.
  std::array<int, 2> swapped{};  ///< For SlabOrder::kMirrored.
};

/// The bytes of a hoisted value over a box with these extents.
std::int64_t bytes_over(const Hoisted& value, const Shape& box);

/// The extents of one slab: the domain's own, if one is enough. Otherwise at most one axis has a
/// length that is neither 1 nor whole.
Shape choose_slab(const Domain& domain, std::span<const Hoisted> values, int threads);

/// Likewise, where some of the values are overwritten inputs, and for about `budget` bytes of them.
/// Swapped axes get equal lengths.
Shape choose_overwriting_slab(const Domain& domain, std::span<const Hoisted> values,
                              const Overwriting& overwriting, std::int64_t budget);

}  // namespace tblob::core
