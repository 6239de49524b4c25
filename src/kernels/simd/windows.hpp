// What the shuffle mover and the shuffled loads share: vectors put together from permuted windows.
#pragma once

#include "kernels/simd/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

/// Only AVX-512 VBMI permutes bytes across 16-byte lanes, and SSE2 not at all.
inline constexpr std::int64_t kWindow = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL ? 64 : 16;
inline constexpr bool kHasBytePermute = HWY_TARGET != HWY_SSE2;

using Window = CappedTag<std::uint8_t, kWindow>;

/// One window, in every lane.
template <class D>
HWY_INLINE Vec<D> load_into_all_lanes(D d, const void* from) {
  const auto* const bytes = static_cast<const std::uint8_t*>(from);
  if constexpr (MaxLanes(D()) == kWindow) {
    return LoadU(d, bytes);
  } else {
    return LoadDup128(d, bytes);
  }
}

/// A window in each lane up to `kLane`. An insert from memory leaves the shuffle unit free.
template <class D, int kLane = MaxLanes(D()) / kWindow - 1>
HWY_INLINE Vec<D> load_into_lanes(D d, const std::byte* const* from) {
  if constexpr (kLane == 0) {
    return ResizeBitCast(d, load(Window(), from[0]));
  } else {
    return InsertBlock<kLane>(load_into_lanes<D, kLane - 1>(d, from), load(Window(), from[kLane]));
  }
}

/// `so_far` with the bytes that `indices` picks from `windows`.
template <class V>
HWY_INLINE V merge_window(V so_far, V windows, V indices) {
  if constexpr (kWindow == 16) {
    return Or(so_far, TableLookupBytesOr0(windows, indices));
  } else {
    const DFromV<V> d;
    return IfThenElse(
        Lt(indices, Set(d, kNotInWindow)),
        TableLookupLanes(windows, IndicesFromVec(d, And(indices, Set(d, kWindow - 1)))), so_far);
  }
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
