// Small lane-wise tools that several kinds of operation share.
#pragma once

#include <cmath>

#include "kernels/simd/operations.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

template <class V>
inline constexpr bool kIsFloat = std::is_floating_point_v<TFromV<V>>;

template <class V>
HWY_INLINE auto has_sign_bit(V x) {
  const DFromV<V> d;
  return RebindMask(d, as_signed(x) < Zero(RebindToSigned<decltype(d)>()));
}

/// Bounds that pass NaN on. On x86 a minimum or maximum is its second operand if either is NaN.
template <class V>
HWY_INLINE V at_most(V x, V limit) {
  return HWY_ARCH_X86 ? Min(limit, x) : IfThenElse(x > limit, limit, x);
}
template <class V>
HWY_INLINE V at_least(V x, V limit) {
  return HWY_ARCH_X86 ? Max(limit, x) : IfThenElse(x < limit, limit, x);
}

/// Calls a function of doubles on each half of some vectors of floats, and rounds the results.
template <class D, class Function, class... V>
HWY_INLINE Vec<D> in_doubles(D d, const Function& function, V... arguments) {
  const Repartition<double, D> wide;
  const Half<D> half;
  return Combine(d, DemoteTo(half, function(PromoteUpperTo(wide, arguments)...)),
                 DemoteTo(half, function(PromoteLowerTo(wide, arguments)...)));
}

/// Replaces the lanes of `result` outside `is_right` with `Fallback::of` the inputs' lanes. The
/// choice is per lane, so an element's result does not depend on its neighbours.
template <class Fallback, class V, class M>
HWY_NOINLINE V redo_lanes(V result, M is_right, V a, V b) {
  const DFromV<V> d;
  TFromV<V> lanes[4][MaxLanes(d)];
  StoreU(result, d, lanes[0]);
  StoreU(IfThenElseZero(is_right, splat(d, 1)), d, lanes[1]);
  StoreU(a, d, lanes[2]);
  StoreU(b, d, lanes[3]);
  for (std::size_t i = 0; i < MaxLanes(d); ++i) {
    if (lanes[1][i] == 0) lanes[0][i] = Fallback::of(lanes[2][i], lanes[3][i]);
  }
  return LoadU(d, lanes[0]);
}

template <class Fallback, class V, class M>
HWY_INLINE V or_scalar(V result, M is_right, V a, V b) {
  return HWY_LIKELY(AllTrue(DFromV<V>(), is_right)) ? result
                                                    : redo_lanes<Fallback>(result, is_right, a, b);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
