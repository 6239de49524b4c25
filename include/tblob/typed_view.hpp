/// @file
/// Typed views of fixed rank, for loops that the caller writes.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <utility>

#include "tblob/detail/index_iterator.hpp"
#include "tblob/device.hpp"
#include "tblob/dtype.hpp"
#include "tblob/fixed_shape.hpp"
#include "tblob/views.hpp"

namespace tblob {

/// A pointer with `N` extents and strides. Indexing is unchecked pointer arithmetic.
///
/// With `kUnitStride` the compiler knows that rows are contiguous, and vectorises loops over them
/// as it does over a raw pointer: see unit_stride(). Pass views by value.
template <Element T, int N, class Where = Cpu, bool kUnitStride = false>
class TypedView {
  static_assert(N >= 0 && N <= TB_MAX_NDIM);

 public:
  using Extents = std::array<std::int64_t, std::size_t{N}>;  ///< A number per axis.

  /// A view of nothing.
  TypedView() = default;
  /// A view with any strides.
  constexpr TypedView(T* data, const Extents& shape, const Extents& strides, void* stream = nullptr)
      : data_(data), shape_(shape), strides_(strides), stream_(stream) {}
  /// A view of a layout, which must have rank `N`.
  TypedView(T* data, const Layout& layout, void* stream = nullptr)
      : data_(data + layout.offset), stream_(stream) {
    if (layout.ndim() != N) {
      detail::fail(TB_ERROR_SHAPE, "shape ", layout.shape, " does not have rank ", N);
    }
    std::copy_n(layout.shape.begin(), N, shape_.begin());
    std::copy_n(layout.strides.begin(), N, strides_.begin());
  }
  /// A view of pitched rows.
  template <int M>
  requires(M == N) TypedView(T* data, const FixedShape<M>& shape, void* stream = nullptr)
      : TypedView(data, shape.layout(), stream) {}

  /// The element whose indices are all 0.
  constexpr T* data() const { return data_; }
  /// The extents.
  constexpr const Extents& shape() const { return shape_; }
  /// The strides, in elements.
  constexpr const Extents& strides() const { return strides_; }
  /// The extent of one axis.
  constexpr std::int64_t extent(int axis) const { return shape_[detail::to_size(axis)]; }
  /// The device stream that this view and its sub-views carry.
  constexpr void* stream() const { return stream_; }
  /// The shape and strides at run-time rank.
  Layout layout() const {
    return {std::span<const std::int64_t>(shape_), std::span<const std::int64_t>(strides_)};
  }

  /// One element.
  template <std::integral... I>
  requires(sizeof...(I) == N) constexpr T& operator()(I... index) const {
    static_assert(std::is_same_v<Where, Cpu>, "the host cannot read a device's memory");
    return [&]<std::size_t... kAxis>(std::index_sequence<kAxis...>)->T& {
      return data_[(0 + ... + (static_cast<std::int64_t>(index) * stride<kAxis>()))];
    }
    (std::make_index_sequence<std::size_t{N}>());
  }

  /// The sub-view at one index of the slowest axis; at rank 1, the element.
  constexpr decltype(auto) operator[](std::int64_t index) const requires(N > 0) {
    if constexpr (N == 1) {
      return (*this)(index);
    } else {
      return [&]<std::size_t... kAxis>(std::index_sequence<kAxis...>) {
        return TypedView<T, N - 1, Where, kUnitStride>(
            data_ + index * strides_[0], {shape_[kAxis + 1]...}, {strides_[kAxis + 1]...}, stream_);
      }
      (std::make_index_sequence<std::size_t{N - 1}>());
    }
  }

  /// With end(), goes through what `[]` gives: `for (auto row : matrix) for (float& x : row)`.
  constexpr auto begin() const requires(N > 0) { return detail::IndexIterator(*this, 0); }
  /// See begin().
  constexpr auto end() const requires(N > 0) { return detail::IndexIterator(*this, shape_[0]); }

  /// Indices `start` up to but not including `stop` of the slowest axis, clamped as in Python.
  TypedView slice(std::int64_t start, std::int64_t stop) const requires(N > 0) {
    return {data_, tblob::slice(layout(), 0, start, stop), stream_};
  }

  /// The same view, known to have contiguous rows. Throws if it has not.
  TypedView<T, N, Where, true> unit_stride() const requires(N > 0) {
    if (strides_[N - 1] != 1 && shape_[N - 1] > 1 && layout().count() > 0) {
      detail::fail(TB_ERROR_NEEDS_COPY, "the last axis has stride ", strides_[N - 1], ", not 1");
    }
    return {data_, shape_, strides_, stream_};
  }

 private:
  template <std::size_t kAxis>
  constexpr std::int64_t stride() const {
    return kUnitStride && kAxis + 1 == N ? 1 : strides_[kAxis];
  }

  T* data_ = nullptr;
  Extents shape_{};
  Extents strides_{};
  void* stream_ = nullptr;
};

}  // namespace tblob
