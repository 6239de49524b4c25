// The casts from which lower/casts.cpp chains all others. One that widens is a load, since memory
// can supply part of a vector for free. One that narrows packs the registers into the first few.
#include "kernels/simd/lanes.hpp"
#include "kernels/simd/narrow_float.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

template <class To, class V>
HWY_INLINE auto widen_integer(V x) {
  const Rebind<To, DFromV<V>> to;
  if constexpr (std::is_signed_v<TFromV<V>>) {
    return BitCast(to, PromoteTo(RebindToSigned<decltype(to)>(), x));
  } else {
    return BitCast(to, PromoteTo(RebindToUnsigned<decltype(to)>(), x));
  }
}

/// Between types of 4 and 8 bytes, of which at least one is a float.
template <class To, class V>
HWY_INLINE auto convert(V x) {
  const Rebind<To, DFromV<V>> to;
  if constexpr (sizeof(To) == sizeof(TFromV<V>)) {
    return ConvertTo(to, x);
  } else if constexpr (sizeof(To) < sizeof(TFromV<V>)) {
    return DemoteTo(to, x);
  } else {
    return PromoteTo(to, x);
  }
}

#if HWY_ARCH_X86
/// Highway's NearestInt would spend three more instructions on what is out of range.
template <class V>
HWY_INLINE auto nearest_in_range(V x) {
  using Integers = Vec<RebindToSigned<DFromV<V>>>;
#if HWY_MAX_BYTES == 64
  return Integers{_mm512_cvtps_epi32(x.raw)};
#elif HWY_MAX_BYTES == 32
  return Integers{_mm256_cvtps_epi32(x.raw)};
#else
  return Integers{_mm_cvtps_epi32(x.raw)};
#endif
}
#endif

/// Leaves integers that are to be narrowed for NarrowingStage to pack.
template <class To>
struct Cast {
  template <class D>
  HWY_INLINE auto operator()(D /*d*/, Vec<D> x) const {
    using From = TFromD<D>;
    if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
      if constexpr (sizeof(From) < sizeof(To)) {
        return widen_integer<To>(x);
      } else {
        return x;
      }
    } else if constexpr (sizeof(From) < 4) {
      return convert<To>(widen_integer<std::int32_t>(x));
    } else if constexpr (std::is_floating_point_v<To>) {
      return convert<To>(x);
    } else if constexpr (HWY_ARCH_X86 && sizeof(From) == 4 && sizeof(To) < 4) {
      // x86 turns NaN and all that is too low into the least int32, which packs to the least To.
      if constexpr (std::is_signed_v<To>) x = IfThenZeroElse(IsNaN(x), x);
      const RebindToSigned<D> integers;
      return ConvertInRangeTo(integers, at_most(x, Set(D(), std::numeric_limits<To>::max())));
    } else {
      // Highway's conversions saturate.
      using Integer = std::conditional_t<(sizeof(To) < 4), std::int32_t, To>;
      return convert<Integer>(IfThenZeroElse(IsNaN(x), x));
    }
  }
};

/// To the nearest integer, of a type that is narrower than float32. As Cast, it leaves the pack.
template <class To>
struct RoundingCast {
  template <class D>
  HWY_INLINE auto operator()(D d, Vec<D> x) const {
#if HWY_ARCH_X86
    if constexpr (std::is_signed_v<To>) x = IfThenZeroElse(IsNaN(x), x);
    return nearest_in_range(at_most(x, Set(d, std::numeric_limits<To>::max())));
#else
    return Cast<To>()(d, Round(x));
#endif
  }
};

struct RoundToOdd {
  template <class D>
  HWY_INLINE auto operator()(D d, Vec<D> x) const {
    if constexpr (std::is_integral_v<TFromD<D>>) {
      // Past 53 bits, fold the lowest 11 into the one above them; what is left converts exactly.
      const auto low = splat(d, 0x7FF);
      const auto folded = AndNot(low, Or(x, And(x, low) + low));
      auto magnitude = as_unsigned(x);
      if constexpr (std::is_signed_v<TFromD<D>>) magnitude = as_unsigned(Abs(x));
      const auto fits = RebindMask(d, ShiftRight<53>(magnitude) == Zero(RebindToUnsigned<D>()));
      return convert<double>(IfThenElse(fits, x, folded));
    } else {
      const Rebind<std::uint32_t, D> words;
      const auto nearest = convert<float>(x);
      const auto back = Abs(convert<double>(nearest));
      const auto rounded_up = TruncateTo(words, as_unsigned(VecFromMask(d, back > Abs(x))));
      const auto rounded_down = TruncateTo(words, as_unsigned(VecFromMask(d, back < Abs(x))));
      const auto toward_zero = as_unsigned(nearest) + rounded_up;
      return BitCast(Rebind<float, D>(),
                     Or(toward_zero, ShiftRight<31>(Or(rounded_up, rounded_down))));
    }
  }
};

template <class Convert, class From, class To>
struct ReadWidened {
  static HWY_INLINE auto vector(const std::byte* from, int i) {
    const Rebind<From, ScalableTag<To>> d;
    return Convert()(d, load(d, from + i * MaxLanes(d) * sizeof(From)));
  }
};

template <class Convert, class From, class To>
struct WideningStage {
  static HWY_INLINE const Stage* run(Block& block) {
    const Place& place = block.stage.a;
    static_assert(offsetof(Frame, held) == 0);
    if (place.port == 0 && place.offset == 0) {
      HWY_UNROLL(4)
      for (int i = 0; i < int{kRegisters * sizeof(From) / sizeof(To)}; ++i)
        store(block.get<From>(i), &block.frame.held[i * kVector]);
    }
    return LoadStage<ReadWidened<Convert, From, To>>::run(block);
  }
};

template <class Convert, class From, class To>
void widen(const KernelCall& given) {
  const KernelCall call = given;
  const std::int64_t vectors = call.bytes / kVector;
  const auto run = [=](auto is_streaming) TBLOB_INLINE_LAMBDA {
    HWY_UNROLL(4)
    for (std::int64_t i = 0; i < vectors; ++i) {
      const std::byte* const part = call.first + i * (kVector * sizeof(From) / sizeof(To));
      store_or_stream<decltype(is_streaming)::value>(
          ReadWidened<Convert, From, To>::vector(part, 0), call.to + i * kVector);
    }
  };
  call.streams ? run(std::true_type()) : run(std::false_type());
}

/// `Convert` gives half a vector of `To`, or a whole one of integers. Those are packed by wrapping
/// if they are unsigned, and else by saturating.
template <class Convert, class From, class To>
struct NarrowingStage {
  static constexpr bool kIsSignedPack = !std::is_unsigned_v<From>;
  static constexpr bool kPacksByBlocks = HWY_ARCH_X86 && kVector > 16;

  template <int kCount>
  static HWY_INLINE auto packed(const Block& block, int first) {
    if constexpr (kCount == 1) {
      return Convert()(ScalableTag<From>(), block.get<From>(first));
    } else if constexpr (kCount == 4 && sizeof(From) == 4 && kIsSignedPack && kPacksByBlocks) {
      // The packs work in blocks of 16 bytes, and one permute puts all three in order.
      const auto words = [&](int i) TBLOB_INLINE_LAMBDA {
        return ReorderDemote2To(ScalableTag<std::int16_t>(), packed<1>(block, first + i),
                                packed<1>(block, first + i + 1));
      };
      const ScalableTag<std::int32_t> d;
      const auto lanes = Iota(d, 0);
      constexpr int kBlocks = kVector / 16;
      const auto order = ShiftLeft<2>(And(lanes, Set(d, kBlocks - 1))) +
                         ShiftRight<std::countr_zero(unsigned{kBlocks})>(lanes);
      return TableLookupLanes(BitCast(d, ReorderDemote2To(ScalableTag<To>(), words(0), words(2))),
                              IndicesFromVec(d, order));
    } else if constexpr (kCount == 8 && !kIsSignedPack && kPacksByBlocks) {
      // Likewise from 64 bits, as after comparing float64. With all other bytes 0, no pack
      // saturates.
      const ScalableTag<std::int32_t> words;
      const ScalableTag<std::int16_t> d;
      const auto byte = [&](int i) TBLOB_INLINE_LAMBDA {
        return BitCast(words, And(packed<1>(block, first + i), Set(ScalableTag<From>(), 0xFF)));
      };
      const auto two = [&](int i) TBLOB_INLINE_LAMBDA {
        return BitCast(words, ReorderDemote2To(d, byte(i), byte(i + 1)));
      };
      const auto four = [&](int i)
                            TBLOB_INLINE_LAMBDA { return ReorderDemote2To(d, two(i), two(i + 2)); };
      const auto lanes = Iota(d, 0);
      constexpr int kBlocks = kVector / 16;
      const auto order = ShiftLeft<3>(And(lanes, Set(d, kBlocks - 1))) +
                         ShiftRight<std::countr_zero(unsigned{kBlocks})>(lanes);
      return TableLookupLanes(BitCast(d, ReorderDemote2To(ScalableTag<To>(), four(0), four(4))),
                              IndicesFromVec(d, order));
    } else {
      const auto low = packed<kCount / 2>(block, first);
      const auto high = packed<kCount / 2>(block, first + kCount / 2);
      using T = TFromV<decltype(low)>;
      if constexpr (sizeof(T) == sizeof(To)) {
        return Combine(ScalableTag<T>(), high, low);
      } else if constexpr (std::is_unsigned_v<T>) {
        return OrderedTruncate2To(ScalableTag<hwy::MakeNarrow<T>>(), low, high);
      } else {
        using Half = std::conditional_t<sizeof(T) == 2 * sizeof(To), To, hwy::MakeNarrow<T>>;
        return OrderedDemote2To(ScalableTag<Half>(), low, high);
      }
    }
  }

  static HWY_INLINE void run(Block& block) {
    constexpr int kRatio = sizeof(From) / sizeof(To);
    HWY_UNROLL(4)
    for (int i = 0; i < kRegisters / kRatio; ++i) block.set(i, packed<kRatio>(block, i * kRatio));
    block.clear_from<kRegisters / kRatio>();
  }
};

template <class Convert, class From, class To>
StageFunction cast_stage() {
  if constexpr (sizeof(From) < sizeof(To)) {
    return stage_of<WideningStage<Convert, From, To>>();
  } else if constexpr (sizeof(From) > sizeof(To)) {
    return stage_of<NarrowingStage<Convert, From, To>>();
  } else {
    return stage_of<OpStage<Convert, From, 1>>();
  }
}

template <class Convert, class From, class To>
void enter_cast(Kernels& kernels, DType source, DType target) {
  kernels.casts[source][target] = cast_stage<Convert, From, To>();
  // Decoding a float of one byte takes too long for a stage's own cost to matter.
  if constexpr (sizeof(From) < sizeof(To) &&
                (std::is_same_v<Convert, Cast<To>> || sizeof(From) > 1))
    kernels.widening_kernels[source][target] = widen<Convert, From, To>;
}

template <class From, class To>
void add_cast(Kernels& kernels) {
  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    // Pairs that do the same to the bits share a stage.
    using Source = std::conditional_t<(sizeof(From) < sizeof(To)), From, hwy::MakeUnsigned<From>>;
    using Target = hwy::MakeUnsigned<To>;
    if constexpr (sizeof(From) != sizeof(To))
      enter_cast<Cast<Target>, Source, Target>(kernels, dtype_of<From>, dtype_of<To>);
  } else if constexpr (!std::is_same_v<From, To> && (sizeof(From) < 8 || sizeof(To) >= 4)) {
    enter_cast<Cast<To>, From, To>(kernels, dtype_of<From>, dtype_of<To>);
  }
}

template <class From, class... To>
void add_casts_from(Kernels& kernels, Types<To...> /*targets*/) {
  (add_cast<From, To>(kernels), ...);
}

template <class... T>
void add_all_pairs(Kernels& kernels, Types<T...> types) {
  (add_casts_from<T>(kernels, types), ...);
}

template <class Bits, DType kDType>
void add_narrow_float(Kernels& kernels, FloatBits<Bits, kDType> element) {
  using T = decltype(element);
  enter_cast<Widen<T>, Bits, float>(kernels, kDType, DType::kFloat32);
  kernels.casts[DType::kFloat32][kDType] = cast_stage<Encode<T>, float, hwy::MakeSigned<Bits>>();
  kernels.ops[kRoundTrip][kDType].forms = forms_of<RoundTrip<T>, float, 1>();
}

template <class... T>
void add_narrow_floats(Kernels& kernels, Types<T...> /*types*/) {
  (add_narrow_float(kernels, T()), ...);
}

template <class... T>
void add_rounding_casts(Kernels& kernels, Types<T...> /*types*/) {
  ((kernels.rounding_casts[dtype_of<T>] = cast_stage<RoundingCast<T>, float, T>()), ...);
}

}  // namespace

void add_casts(Kernels& kernels) {
  add_rounding_casts(kernels, Types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t>());
  add_all_pairs(kernels, kReals);
  add_narrow_floats(kernels, kNarrowFloats + Types<Float8E8M0, LooseFloat4>());
  kernels.round_to_odd[DType::kInt64] = cast_stage<RoundToOdd, std::int64_t, double>();
  kernels.round_to_odd[DType::kUInt64] = cast_stage<RoundToOdd, std::uint64_t, double>();
  kernels.round_to_odd[DType::kFloat64] = cast_stage<RoundToOdd, double, float>();
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
