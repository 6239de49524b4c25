// The casts from which program/casts.cpp chains all others.
#include "kernels/simd/narrow_float.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

template <class T>
using Limits = std::numeric_limits<T>;

template <class To, class V>
HWY_INLINE auto wrap_integer(V x) {
  using From = TFromV<V>;
  const Rebind<To, DFromV<V>> to;
  if constexpr (sizeof(To) == sizeof(From)) {
    return BitCast(to, x);
  } else if constexpr (sizeof(To) < sizeof(From)) {
    return BitCast(to, TruncateTo(RebindToUnsigned<decltype(to)>(), as_unsigned(x)));
  } else if constexpr (std::is_signed_v<From>) {
    return BitCast(to, PromoteTo(RebindToSigned<decltype(to)>(), x));
  } else {
    return BitCast(to, PromoteTo(RebindToUnsigned<decltype(to)>(), x));
  }
}

template <class To, class V>
HWY_INLINE auto saturate_integer(V x) {
  using From = TFromV<V>;
  const DFromV<V> d;
  if constexpr (std::cmp_less(Limits<From>::min(), Limits<To>::min()))
    x = Max(x, splat(d, Limits<To>::min()));
  if constexpr (std::cmp_greater(Limits<From>::max(), Limits<To>::max()))
    x = Min(x, splat(d, Limits<To>::max()));
  return wrap_integer<To>(x);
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

struct Copy {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return x;
  }
};

template <class To>
struct Cast {
  template <class D>
  HWY_INLINE auto operator()(D d, Vec<D> x) const {
    using From = TFromD<D>;
    if constexpr (std::is_same_v<To, bool>) {
      return to_bool(d, Not(x == Zero(d)));
    } else if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
      return wrap_integer<To>(x);
    } else if constexpr (sizeof(From) < 4) {
      return convert<To>(wrap_integer<std::int32_t>(x));
    } else if constexpr (std::is_floating_point_v<To>) {
      return convert<To>(x);
    } else if constexpr (sizeof(To) < 4) {
      return DemoteTo(Rebind<To, D>(), convert<std::int32_t>(IfThenZeroElse(IsNaN(x), x)));
    } else {
      return convert<To>(IfThenZeroElse(IsNaN(x), x));  // Highway's conversions saturate
    }
  }
  template <class D>
  HWY_INLINE auto operator()(D /*d*/, Parts<Vec<D>> z) const {
    return Parts<Vec<Rebind<To, D>>>{convert<To>(z.re), convert<To>(z.im)};
  }
};

template <class To>
struct Saturate {
  template <class D>
  HWY_INLINE auto operator()(D /*d*/, Vec<D> x) const {
    if constexpr (std::is_integral_v<To>) {
      return saturate_integer<To>(x);
    } else {
      return convert<To>(clamp_magnitude(x, Limits<To>::max()));
    }
  }
  template <class D>
  HWY_INLINE auto operator()(D d, Parts<Vec<D>> z) const {
    return Parts<Vec<Rebind<To, D>>>{(*this)(d, z.re), (*this)(d, z.im)};
  }
};

struct ToComplex {
  template <class D>
  HWY_INLINE auto operator()(D d, Vec<D> x) const {
    return Parts<Vec<D>>{x, Zero(d)};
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
      const auto nearest = convert<float>(x);
      const auto back = Abs(convert<double>(nearest));
      const auto rounded_up =
          wrap_integer<std::uint32_t>(as_unsigned(VecFromMask(d, back > Abs(x))));
      const auto rounded_down =
          wrap_integer<std::uint32_t>(as_unsigned(VecFromMask(d, back < Abs(x))));
      const auto toward_zero = as_unsigned(nearest) + rounded_up;
      return BitCast(Rebind<float, D>(),
                     Or(toward_zero, ShiftRight<31>(Or(rounded_up, rounded_down))));
    }
  }
};

template <class T>
using Bits = std::conditional_t<sizeof(T) == 16, T,
                                hwy::UnsignedFromSize<std::min<std::size_t>(sizeof(T), 8)>>;

/// Pairs that do the same to the bits share a kernel.
template <class From, class To>
void add_cast(Kernels& kernels) {
  Kernel& cast = kernels.casts[dtype_of<From>][dtype_of<To>];
  if constexpr (std::is_same_v<From, To>) {
    cast = Map<Copy, Bits<To>, Bits<To>>::run;
  } else if constexpr (std::is_same_v<To, bool>) {
    cast =
        Map<Cast<bool>, bool, std::conditional_t<std::is_integral_v<From>, Bits<From>, From>>::run;
  } else if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    using Source = std::conditional_t<(sizeof(From) < sizeof(To)), From, Bits<From>>;
    cast = Map<std::conditional_t<sizeof(From) == sizeof(To), Copy, Cast<Bits<To>>>, Bits<To>,
               Source>::run;
    if constexpr (!std::in_range<To>(Limits<From>::min()) ||
                  !std::in_range<To>(Limits<From>::max())) {
      kernels.saturating_casts[dtype_of<From>][dtype_of<To>] = Map<Saturate<To>, To, From>::run;
    }
  } else {
    cast = Map<Cast<LaneOf<To>>, To, From>::run;
    if constexpr (std::is_same_v<LaneOf<From>, double> && std::is_same_v<LaneOf<To>, float>) {
      kernels.saturating_casts[dtype_of<From>][dtype_of<To>] = Map<Saturate<float>, To, From>::run;
    }
  }
}

template <class From, class... To>
void add_casts_from(Kernels& kernels, Types<To...> /*targets*/) {
  (add_cast<From, To>(kernels), ...);
}

template <class... From, class Targets>
void add_all_pairs(Kernels& kernels, Types<From...> /*sources*/, Targets targets) {
  (add_casts_from<From>(kernels, targets), ...);
}

template <class... T>
void add_narrow_floats(Kernels& kernels, Types<T...> /*types*/) {
  (add_cast<T, T>(kernels), ...);
  ((kernels.casts[dtype_of<T>][DType::kFloat32] = Map<Widen<T>, float, T>::run), ...);
  ((kernels.casts[DType::kFloat32][dtype_of<T>] = Map<Narrow<T, false>, T, float>::run), ...);
  ((kernels.saturating_casts[DType::kFloat32][dtype_of<T>] = Map<Narrow<T, true>, T, float>::run),
   ...);
}

}  // namespace

void add_casts(Kernels& kernels) {
  add_all_pairs(kernels, kReals, kReals + Types<bool>());
  add_all_pairs(kernels, kComplexes, kComplexes);
  add_narrow_floats(kernels, kNarrowFloats);
  add_cast<bool, bool>(kernels);
  kernels.casts[DType::kBool][DType::kUInt8] = kernels.casts[DType::kUInt8][DType::kBool];
  kernels.casts[DType::kFloat32][DType::kComplex64] =
      Map<ToComplex, std::complex<float>, float>::run;
  kernels.casts[DType::kFloat64][DType::kComplex128] =
      Map<ToComplex, std::complex<double>, double>::run;
  kernels.round_to_odd[DType::kInt64] = Map<RoundToOdd, double, std::int64_t>::run;
  kernels.round_to_odd[DType::kUInt64] = Map<RoundToOdd, double, std::uint64_t>::run;
  kernels.round_to_odd[DType::kFloat64] = Map<RoundToOdd, float, double>::run;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
