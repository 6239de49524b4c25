/// @file
/// Shapes whose rank is known when compiling.
#pragma once

#include "tblob/detail/standard.hpp"
#ifdef TBLOB_CXX20

#include <algorithm>
#include <array>
#include <cstdint>

#include "tblob/layout.hpp"

namespace tblob {

/// `N` extents, slowest first, and the pitch of the rows.
template <int N>
struct FixedShape {
  static_assert(N >= 1 && N <= TB_MAX_NDIM);
  using Extents = std::array<std::int64_t, std::size_t{N}>;  ///< An extent per axis.

  Extents extents{};                    ///< The extents.
  std::int64_t pitch = extents[N - 1];  ///< The elements from one row's start to the next one's.

  /// The shape whose rows start on multiples of `row_alignment` bytes, a power of 2.
  static FixedShape pitched(const Extents& extents, std::int64_t itemsize,
                            std::int64_t row_alignment) {
    return {extents, Layout::pitched({2, extents[N - 1]}, itemsize, row_alignment).strides[0]};
  }

  /// From extents that list the fastest axis first.
  static constexpr FixedShape from_fastest_first(Extents extents) {
    std::reverse(extents.begin(), extents.end());
    return {extents};
  }
  /// The extents with the fastest axis first.
  constexpr Extents fastest_first() const { return from_fastest_first(extents).extents; }

  /// The extent of one axis.
  constexpr std::int64_t operator[](int axis) const { return extents[detail::to_size(axis)]; }

  /// The product of the extents from axis `begin` up to but not including `end`.
  constexpr std::int64_t product(int begin, int end) const {
    if (begin < 0 || begin > end || end > N) {
      detail::fail(TB_ERROR_INDEX, "axes ", begin, " to ", end, " are no range within rank ", N);
    }
    std::int64_t result = 1;
    for (int axis = begin; axis < end; ++axis) result *= extents[detail::to_size(axis)];
    return result;
  }
  /// The number of elements.
  constexpr std::int64_t count() const { return product(0, N); }
  /// The number of elements with the rows' padding.
  constexpr std::int64_t padded_count() const { return product(0, N - 1) * pitch; }

  /// All rows as one matrix, with the same pitch.
  constexpr FixedShape<2> flatten_to_2d() const {
    return {{product(0, N - 1), extents[N - 1]}, pitch};
  }
  /// The shape without its slowest axis, with the same pitch.
  constexpr auto sub_shape() const requires(N > 1) {
    FixedShape<N - 1> result{{}, pitch};
    std::copy(extents.begin() + 1, extents.end(), result.extents.begin());
    return result;
  }

  /// The same shape and pitch at run-time rank. Throws if rows are longer than the pitch.
  Layout layout() const {
    if (pitch < extents[N - 1]) {
      detail::fail(TB_ERROR_SHAPE, "pitch ", pitch, " is below the row length ", extents[N - 1]);
    }
    const Shape shape = std::span<const std::int64_t>(extents);
    Shape padded = shape;
    padded.back() = pitch;
    return {shape, Layout::contiguous(padded).strides};
  }

  /// Compares the extents and ignores the pitch.
  constexpr bool operator==(const FixedShape& other) const { return extents == other.extents; }
};

}  // namespace tblob

#endif
