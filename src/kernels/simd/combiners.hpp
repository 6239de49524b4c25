// The operations with which reductions and scans combine elements. Stages use them too.
#pragma once

#include <limits>

#include "kernels/simd/lanes.hpp"
#include "kernels/simd/operations.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

struct AddOp : Commutative {
  template <class T>
  static constexpr T kIdentity = -T{0};

  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return a + b;
  }
};

struct MultiplyOp : Commutative {
  template <class T>
  static constexpr T kIdentity = 1;

  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    if constexpr (HWY_ARCH_X86 && sizeof(TFromD<D>) == 1 && MaxLanes(D()) > 1) {
      // x86 multiplies no bytes. Taking even and odd ones apart needs no shuffles.
      const Repartition<std::uint16_t, D> pairs;
      const auto low = Set(pairs, 0xFF);
      const auto x = BitCast(pairs, a);
      const auto y = BitCast(pairs, b);
      return BitCast(d, Or(And(x * y, low), ShiftRight<8>(x) * AndNot(low, y)));
    } else {
      return a * b;
    }
  }
};

/// These pass NaN on and put -0 below +0, which Highway's Min and Max do only on some targets.
struct MinimumOp : Commutative {
  template <class T>
  static constexpr T kIdentity = std::is_floating_point_v<T> ? std::numeric_limits<T>::infinity()
                                                             : std::numeric_limits<T>::max();

  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    if constexpr (kIsFloat<V>) {
      // The two differ only for zeros and for a NaN, whose bits stay a NaN's when more are set.
      return Or(at_most(a, b), at_most(b, a));
    } else {
      return Min(a, b);
    }
  }
};
struct MaximumOp : Commutative {
  template <class T>
  static constexpr T kIdentity = std::is_floating_point_v<T> ? -std::numeric_limits<T>::infinity()
                                                             : std::numeric_limits<T>::min();

  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    if constexpr (kIsFloat<V>) {
      return Or(And(at_least(a, b), at_least(b, a)), VecFromMask(d, IsEitherNaN(a, b)));
    } else {
      return Max(a, b);
    }
  }
};

/// A minimum or maximum of floats that gives NaN only if both are.
template <bool kIsMaximum>
struct SkippingOp : Commutative {
  template <class T>
  static constexpr T kIdentity = std::numeric_limits<T>::quiet_NaN();

  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    const V first = IfThenElse(IsNaN(a), b, a);
    const V second = IfThenElse(IsNaN(b), a, b);
    return kIsMaximum ? And(at_least(first, second), at_least(second, first))
                      : Or(at_most(first, second), at_most(second, first));
  }
};

/// On pairs of lanes, each a real and an imaginary part.
struct ComplexMultiplyOp : Commutative {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    const V crossed = DupOdd(a) * Reverse2(d, b);
    return DupEven(a) * b + Xor(crossed, OddEven(Zero(d), SignBit(d)));
  }
};

/// What leaves the other argument as it is.
template <class Op, class D>
HWY_INLINE Vec<D> identity(D d) {
  if constexpr (std::is_same_v<Op, ComplexMultiplyOp>) {
    return OddEven(Zero(d), splat(d, 1));
  } else {
    return Set(d, Op::template kIdentity<TFromD<D>>);
  }
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
