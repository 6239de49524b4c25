// Between float32 and the formats that C++ lacks.
#pragma once

#include "kernels/simd/operations.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

template <int kExponent, int kMantissa, bool kInfinite>
struct BinaryFormat {
  static constexpr int kMantissaBits = kMantissa;
  static constexpr int kBias = (1 << (kExponent - 1)) - 1;
  static constexpr std::uint64_t kSign = std::uint64_t{1} << (kExponent + kMantissa);
  /// What overflow gives: infinity, or the NaN of a format that has none.
  static constexpr std::uint64_t kOverflow =
      kSign - (kInfinite ? std::uint64_t{1} << kMantissa : 1);
  static constexpr std::uint64_t kLastNumber = kInfinite ? kOverflow : kOverflow - 1;
  static constexpr std::uint64_t kNaN = kOverflow | std::uint64_t{1} << (kMantissa - 1);
};

template <class T>
struct Format;
template <>
struct Format<double> : BinaryFormat<11, 52, true> {};
template <>
struct Format<float> : BinaryFormat<8, 23, true> {};
template <>
struct Format<Float16> : BinaryFormat<5, 10, true> {};
template <>
struct Format<BFloat16> : BinaryFormat<8, 7, true> {};
template <>
struct Format<Float8E4M3FN> : BinaryFormat<4, 3, false> {};
template <>
struct Format<Float8E5M2> : BinaryFormat<5, 2, true> {};

template <class T>
struct AsFloat32 : Format<T> {
  static constexpr int kDropped = 23 - Format<T>::kMantissaBits;
  static constexpr int kRebias = (127 - Format<T>::kBias) << 23;
  static constexpr int kLeastNormal = kRebias + (1 << 23);
  /// A float32 whose last place is the format's least subnormal.
  static constexpr int kSubnormalAnchor = kLeastNormal + (kDropped << 23);
  static constexpr int kSignShift = 32 - 8 * sizeof(T);
  /// Highway's own float16 is right only where the CPU converts it.
  static constexpr bool kInHardware =
      std::is_same_v<T, Float16> && (HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2));
};

/// The float32 for a code in the low bits of each lane.
template <class T, class V>
HWY_INLINE auto decode(V bits) {
  using F = AsFloat32<T>;
  const DFromV<V> di;
  const RebindToFloat<decltype(di)> df;
  if constexpr (F::kRebias == 0) {
    return BitCast(df, ShiftLeft<F::kDropped>(bits));
  } else {
    const auto magnitude = And(bits, splat(di, F::kSign - 1));
    const auto anchor = Set(di, F::kSubnormalAnchor);
    const auto subnormal = BitCast(di, BitCast(df, anchor + magnitude) - BitCast(df, anchor));
    auto wide = ShiftLeft<F::kDropped>(magnitude) + Set(di, F::kRebias);
    wide = IfThenElse(magnitude < Set(di, 1 << F::kMantissaBits), subnormal, wide);
    wide = IfThenElse(magnitude == splat(di, F::kOverflow), Set(di, 0x7F800000), wide);
    wide = IfThenElse(magnitude > splat(di, F::kLastNumber), Set(di, 0x7FC00000), wide);
    return BitCast(df, Or(wide, ShiftLeft<F::kSignShift>(Xor(bits, magnitude))));
  }
}

template <class T>
struct Widen {
  template <class D>
  HWY_INLINE auto operator()(D /*d*/, Vec<D> x) const {
    if constexpr (AsFloat32<T>::kInHardware) {
      return PromoteTo(Rebind<float, D>(), BitCast(Rebind<hwy::float16_t, D>(), x));
    } else {
      return decode<T>(PromoteTo(Rebind<std::int32_t, D>(), x));
    }
  }
};

/// Rounds float32 to the format. The codes come as half a vector if the CPU converts them, and else
/// sign-extended to 32 bits, so that the cheaper saturating pack keeps their bits.
template <class T>
struct Encode {
  template <class D>
  HWY_INLINE auto operator()(D d, Vec<D> x) const {
    using F = AsFloat32<T>;
    const RebindToSigned<D> di;
    if constexpr (F::kInHardware) {
      return BitCast(Rebind<LaneOf<T>, D>(), DemoteTo(Rebind<hwy::float16_t, D>(), x));
    } else if constexpr (F::kRebias == 0) {
      // Adding just under half of the dropped part, and the kept part's last bit, rounds to even.
      const auto odd = And(ShiftRight<F::kDropped>(as_signed(x)), Set(di, 1));
      const auto rounded = as_signed(x) + odd + Set(di, (1 << (F::kDropped - 1)) - 1);
      return IfThenElse(RebindMask(di, IsNaN(x)), splat(di, F::kNaN),
                        ShiftRight<F::kDropped>(rounded));
    } else {
      // The anchor's last place is the format's at this exponent, so adding it rounds the mantissa.
      const auto size =
          Min(as_signed(Abs(x)), splat(di, (F::kOverflow << F::kDropped) + F::kRebias));
      const auto exponent = Max(And(size, as_signed(Inf(d))), Set(di, F::kLeastNormal));
      const auto anchor = exponent + Set(di, F::kDropped << 23);
      auto code = as_signed(BitCast(d, size) + BitCast(d, anchor)) - anchor +
                  ShiftRight<F::kDropped>(exponent - Set(di, F::kLeastNormal));
      if constexpr (F::kNaN != F::kOverflow)
        code = IfThenElse(RebindMask(di, IsNaN(x)), splat(di, F::kNaN), code);
      return OrAnd(code, ShiftRight<F::kSignShift>(as_signed(x)),
                   Set(di, -static_cast<int>(F::kSign)));
    }
  }
};

template <class T>
struct RoundTrip {
  template <class D>
  HWY_INLINE Vec<D> operator()(D d, Vec<D> x) const {
    if constexpr (AsFloat32<T>::kInHardware) {
      return Widen<T>()(Rebind<LaneOf<T>, D>(), Encode<T>()(d, x));
    } else {
      return decode<T>(Encode<T>()(d, x));
    }
  }
};

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
