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

using Float8E8M0 = FloatBits<std::uint8_t, DType::kFloat8E8M0FNU>;
using LooseFloat4 = FloatBits<std::uint8_t, kLooseFloat4>;
/// It has neither infinity nor NaN, and its `kOverflow` is its largest number.
template <>
struct Format<LooseFloat4> : BinaryFormat<2, 1, false> {};

template <class T>
struct AsFloat32 : Format<T> {
  static constexpr int kDropped = 23 - Format<T>::kMantissaBits;
  static constexpr int kRebias = (127 - Format<T>::kBias) << 23;
  static constexpr int kLeastNormal = kRebias + (1 << 23);
  /// A float32 whose last place is the format's least subnormal.
  static constexpr int kSubnormalAnchor = kLeastNormal + (kDropped << 23);
  static constexpr int kSignShift = 32 - 8 * sizeof(T);
};

/// Highway's own float16 is right only where the CPU converts it.
template <class T>
inline constexpr bool kIsInHardware = std::is_same_v<T, Float16> &&
                                      (HWY_ARCH_ARM_A64 ||
                                       (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2));

template <class V>
HWY_INLINE auto decode_float4(V code) {
  const DFromV<V> di;
  const RebindToFloat<decltype(di)> df;
  alignas(kVector) static constexpr std::array<float, 16> kValues{
      0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6};
  constexpr int kLanes = MaxLanes(df);
  if constexpr (kLanes == 16) {
    return TableLookupLanes(Load(df, kValues.data()), IndicesFromVec(df, code));
  } else {
    const auto magnitude = And(code, Set(di, 7));
    const auto sign = BitCast(df, ShiftLeft<28>(Xor(code, magnitude)));
    if constexpr (kLanes == 8) {
      return Or(TableLookupLanes(Load(df, kValues.data()), IndicesFromVec(df, magnitude)), sign);
    } else {
      // Up to 2 the codes count halves, and from 1 on they are the top bits of a float.
      const auto normal = BitCast(df, ShiftLeft<22>(magnitude) + Set(di, 0x3F000000));
      const auto halves = ConvertTo(df, magnitude) * Set(df, 0.5F);
      return Or(IfThenElse(RebindMask(df, magnitude < Set(di, 2)), halves, normal), sign);
    }
  }
}

/// The least code is a subnormal float32, and the greatest NaN. Both set the mantissa's first bit.
template <class V>
HWY_INLINE auto decode_power(V code) {
  const DFromV<V> di;
  const auto is_special = And(code + Set(di, 1), Set(di, 0xFE)) == Zero(di);
  return BitCast(RebindToFloat<decltype(di)>(), Or(ShiftLeft<23>(And(code, Set(di, 0xFF))),
                                                   IfThenElseZero(is_special, Set(di, 1 << 22))));
}

/// The float32 for a code in the low bits of each lane.
template <class T, class V>
HWY_INLINE auto decode(V bits) {
  using F = AsFloat32<T>;
  const DFromV<V> di;
  const RebindToFloat<decltype(di)> df;
  if constexpr (std::is_same_v<T, LooseFloat4>) {
    return decode_float4(bits);
  } else if constexpr (std::is_same_v<T, Float8E8M0>) {
    return decode_power(bits);
  } else if constexpr (F::kRebias == 0) {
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
    if constexpr (kIsInHardware<T>) {
      return PromoteTo(Rebind<float, D>(), BitCast(Rebind<hwy::float16_t, D>(), x));
    } else {
      return decode<T>(PromoteTo(Rebind<std::int32_t, D>(), x));
    }
  }
};

/// The code of the magnitude, for a format with fewer bits of exponent than float32 has.
template <class T, class V>
HWY_INLINE auto encode_magnitude(V x) {
  using F = AsFloat32<T>;
  const DFromV<V> d;
  const RebindToSigned<decltype(d)> di;
  // The anchor's last place is the format's at this exponent, so adding it rounds the mantissa.
  const auto size = Min(as_signed(Abs(x)), splat(di, (F::kOverflow << F::kDropped) + F::kRebias));
  const auto exponent = Max(And(size, as_signed(Inf(d))), Set(di, F::kLeastNormal));
  const auto anchor = exponent + Set(di, F::kDropped << 23);
  return as_signed(BitCast(d, size) + BitCast(d, anchor)) - anchor +
         ShiftRight<F::kDropped>(exponent - Set(di, F::kLeastNormal));
}

/// Rounds float32 to the format. The codes come as half a vector if the CPU converts them, and else
/// sign-extended to 32 bits, so that the cheaper saturating pack keeps their bits.
template <class T>
struct Encode {
  template <class D>
  HWY_INLINE auto operator()(D /*d*/, Vec<D> x) const {
    using F = AsFloat32<T>;
    const RebindToSigned<D> di;
    if constexpr (kIsInHardware<T>) {
      return BitCast(Rebind<LaneOf<T>, D>(), DemoteTo(Rebind<hwy::float16_t, D>(), x));
    } else if constexpr (F::kRebias == 0) {
      // Adding just under half of the dropped part, and the kept part's last bit, rounds to even.
      const auto odd = And(ShiftRight<F::kDropped>(as_signed(x)), Set(di, 1));
      const auto rounded = as_signed(x) + odd + Set(di, (1 << (F::kDropped - 1)) - 1);
      return IfThenElse(RebindMask(di, IsNaN(x)), splat(di, F::kNaN),
                        ShiftRight<F::kDropped>(rounded));
    } else {
      auto code = encode_magnitude<T>(x);
      if constexpr (F::kNaN != F::kOverflow)
        code = IfThenElse(RebindMask(di, IsNaN(x)), splat(di, F::kNaN), code);
      return OrAnd(code, ShiftRight<F::kSignShift>(as_signed(x)),
                   Set(di, -static_cast<int>(F::kSign)));
    }
  }
};

/// NaN becomes the zero of the other sign, as in ml_dtypes.
template <>
struct Encode<LooseFloat4> {
  template <class D>
  HWY_INLINE auto operator()(D /*d*/, Vec<D> x) const {
    const RebindToSigned<D> di;
    const auto sign = Set(di, 8);
    return Xor(IfThenElse(RebindMask(di, IsNaN(x)), sign, encode_magnitude<LooseFloat4>(x)),
               And(ShiftRight<28>(as_signed(x)), sign));
  }
};

/// Halfway between two powers rounds up. All that is not positive, or rounds too high, is NaN.
template <>
struct Encode<Float8E8M0> {
  template <class D>
  HWY_INLINE auto operator()(D /*d*/, Vec<D> x) const {
    const RebindToSigned<D> di;
    const auto half = Set(di, 1 << 22);
    const auto too_high = Set(di, 0x7F400000);
    const auto bits = IfThenElse(as_signed(x) > Zero(di), Min(as_signed(x), too_high), too_high);
    // The least power is a subnormal float32, so the way up from it is half as long.
    return IfThenZeroElse(bits < Set(di, 3 << 21), ShiftRight<24>(ShiftLeft<1>(bits + half)));
  }
};

template <class T>
struct RoundTrip {
  template <class D>
  HWY_INLINE Vec<D> operator()(D d, Vec<D> x) const {
    if constexpr (kIsInHardware<T>) {
      return Widen<T>()(Rebind<LaneOf<T>, D>(), Encode<T>()(d, x));
    } else {
      return decode<T>(Encode<T>()(d, x));
    }
  }
};

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
