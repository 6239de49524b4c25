// Loads and stores a few elements of any real dtype, as the lanes in which they compute.
#pragma once

#include "kernels/simd/narrow_float.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

template <class T>
inline constexpr bool kIsNarrowFloat = !std::is_arithmetic_v<T> && std::is_integral_v<LaneOf<T>>;

/// One element of type T for each lane of `d`, which is at least as wide.
template <class T, class D>
HWY_INLINE Vec<D> load_as(D d, const std::byte* from) {
  const Rebind<LaneOf<T>, D> own;
  if constexpr (kIsNarrowFloat<T>) {
    return Widen<T>()(own, load(own, from));
  } else if constexpr (std::is_same_v<LaneOf<T>, TFromD<D>>) {
    return load(d, from);
  } else {
    return ConvertTo(d, PromoteTo(RebindToSigned<D>(), load(own, from)));
  }
}

/// The other way, for floats and for lanes of T's own size.
template <class T, class D>
HWY_INLINE void store_as(D d, Vec<D> v, std::byte* to) {
  if constexpr (!kIsNarrowFloat<T>) {
    store(v, to);
  } else if constexpr (kIsInHardware<T>) {
    store(Encode<T>()(d, v), to);
  } else {
    store(TruncateTo(Rebind<LaneOf<T>, D>(), as_unsigned(Encode<T>()(d, v))), to);
  }
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
