#pragma once

#include <bitset>
#include <cstdint>
#include <span>

#include "platform/platform.hpp"
#include "program/domain.hpp"
#include "program/program.hpp"

namespace tblob::core {

using OperandSet = std::bitset<kMaxInputs + kMaxOutputs>;

/// The loop nest that visits all operands together, as simple as it can be made.
///
/// Axis 0 is the *fastest*: axes are sorted by the first output's strides, which are made positive.
/// Axes of extent 1 are dropped, and adjacent axes are merged where every operand's strides allow.
/// At least one axis remains.
struct Space {
  int operands = 0;
  int outputs = 0;  ///< They are the first operands.
  Shape extents;
  detail::SmallVector<std::int64_t, 4 * detail::kInlineRank> strides;  ///< In bytes; see stride().
  detail::SmallVector<std::int64_t, 8> itemsizes;
  /// The bytes from each operand's first element to that at which the loops start.
  detail::SmallVector<std::int64_t, 8> origins;

  /// The operands that go through another's memory, at or just behind it, as an output in place and
  /// the views of a stencil do. They take no more of the cache, and need no prefetching.
  OperandSet trailing;

  /// For a domain that is not empty.
  static Space of(const Domain& domain);

  /// Splits axis 0 into an inner axis of this extent, which divides its own, and an outer axis.
  void split_first_axis(std::int64_t extent);

  int rank() const { return static_cast<int>(extents.size()); }
  std::int64_t count() const { return detail::product(extents, 0, rank()); }
  std::int64_t stride(int axis, int operand) const { return strides[axis * operands + operand]; }

  /// The axes on which an operand's stride is not 0, from the smallest stride up.
  Axes fastest_axes(int operand) const;
  /// About how many bytes of cache an operand's elements occupy.
  std::int64_t footprint(int operand) const;
};

}  // namespace tblob::core
