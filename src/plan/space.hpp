#pragma once

#include <cstdint>
#include <span>

#include "tblob/dtype.hpp"
#include "tblob/layout.hpp"

namespace tblob::core {

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }
constexpr std::int64_t round_up(std::int64_t a, std::int64_t b) { return ceil_div(a, b) * b; }

/// The loop nest that visits all operands together, as simple as it can be made.
///
/// Axis 0 is the *fastest*: axes rise by the first output's strides, which are positive. Axes of
/// extent 1 are gone, and neighbours that every operand steps through evenly are one. There is
/// always an axis.
struct Space {
  int operands = 0;
  Shape extents;
  detail::SmallVector<std::int64_t, 4 * detail::kInlineRank> strides;  ///< In bytes; see stride().
  detail::SmallVector<std::int64_t, 8> itemsizes;
  /// The bytes from each operand's first element to that at which the loops start.
  detail::SmallVector<std::int64_t, 8> origins;

  /// The layouts broadcast to the first one's shape, which is not empty.
  static Space of(std::span<const Layout* const> layouts, std::span<const DType> dtypes);

  int rank() const { return static_cast<int>(extents.size()); }
  std::int64_t count() const { return detail::product(extents, 0, rank()); }
  std::int64_t stride(int axis, int operand) const { return strides[axis * operands + operand]; }

  /// The axes along which an operand moves, from its smallest step up.
  Axes fastest_axes(int operand) const;
  /// About how many bytes of cache an operand's elements occupy.
  std::int64_t footprint(int operand) const;
};

}  // namespace tblob::core
