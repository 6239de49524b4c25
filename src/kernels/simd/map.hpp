// Turns a functor on vectors into a kernel on strips, and enters it in the table.
#pragma once

#include <array>
#include <utility>

#include "kernels/simd/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

/// A vector of complex numbers, as one vector of each part.
template <class V>
struct Parts {
  V re;
  V im;
};

/// How an element lies in lanes: narrow floats as their bits, bool as a byte.
template <class T>
struct Lane {
  using Type = T;
  static constexpr bool kComplex = false;
};
template <>
struct Lane<bool> : Lane<std::uint8_t> {};
template <class Bits, DType kDType>
struct Lane<FloatBits<Bits, kDType>> : Lane<Bits> {};
template <class T>
struct Lane<std::complex<T>> {
  using Type = T;
  static constexpr bool kComplex = true;
};
template <class T>
using LaneOf = typename Lane<T>::Type;

template <class T, class D>
HWY_INLINE auto load_elements(D /*widest*/, const std::byte* from) {
  const Rebind<LaneOf<T>, D> d;
  if constexpr (Lane<T>::kComplex) {
    const auto low = load(d, from);
    const auto high = load(d, from + MaxLanes(d) * sizeof(LaneOf<T>));
    return Parts<Vec<decltype(d)>>{ConcatEven(d, high, low), ConcatOdd(d, high, low)};
  } else {
    return load(d, from);
  }
}

template <class V>
HWY_INLINE void store_elements(V v, std::byte* to, bool streamed) {
  if constexpr (MaxLanes(DFromV<V>()) * sizeof(TFromV<V>) >= kLeastStreamedBytes) {
    if (streamed) return stream(v, to);
  }
  store(v, to);
}

template <class V>
HWY_INLINE void store_elements(Parts<V> z, std::byte* to, bool streamed) {
  const DFromV<V> d;
  store_elements(InterleaveWholeLower(d, z.re, z.im), to, streamed);
  store_elements(InterleaveWholeUpper(d, z.re, z.im), to + MaxLanes(d) * sizeof(TFromV<V>),
                 streamed);
}

/// A mask as bytes of 0 or 1.
template <class D>
HWY_INLINE auto to_bool(D d, Mask<D> mask) {
  const auto ones = as_unsigned(VecFromMask(d, mask));
  const Rebind<std::uint8_t, D> bytes;
  if constexpr (sizeof(TFromD<D>) == 1) {
    return And(ones, Set(bytes, 1));
  } else {
    return And(TruncateTo(bytes, ones), Set(bytes, 1));
  }
}

/// The bytes in an element of the output and of each input; 0 for an input that is not there.
using ElementSizes = std::array<std::uint8_t, 4>;

/// Runs rows shorter than a vector through padded copies, so that they too take the one code path.
void run_padded(Kernel kernel, ElementSizes sizes, std::int64_t lanes, const Strip& out,
                const Strip& a, const Strip& b, const Strip& c, const Chunk& chunk);

/// Marks a functor that takes less time than its loop does, which is therefore unrolled.
struct Cheap {};
/// Marks a functor that widens its lanes to 4 bytes on the way.
struct ViaFloat32 {};

/// `Functor` gets the tag of its first input, then a vector per input.
template <class Functor, class Out, class... In>
struct Map {
  static constexpr std::int64_t kWidest =
      std::max({sizeof(LaneOf<Out>), sizeof(LaneOf<In>)...,
                std::is_base_of_v<ViaFloat32, Functor> ? sizeof(float) : 1});
  static constexpr std::int64_t kLanes = HWY_MAX_BYTES / kWidest;
  using Widest = ScalableTag<hwy::UnsignedFromSize<kWidest>>;

  static void run(const Strip& out, const Strip& a, const Strip& b, const Strip& c,
                  const Chunk& chunk) {
    if (chunk.columns < kLanes) {
      return run_padded(run, {sizeof(Out), sizeof(In)...}, kLanes, out, a, b, c, chunk);
    }
    const Strip* inputs[] = {&a, &b, &c};
    run_rows(std::index_sequence_for<In...>(), out, inputs, chunk);
  }

 private:
  template <class T>
  static HWY_INLINE auto input(const std::byte* row, std::int64_t column) {
    return load_elements<T>(Widest(), row + column * sizeof(T));
  }

  /// A vector of each input. Not a std::tuple, whose functions lack this instruction set.
  template <class A, class B = A, class C = A>
  struct Loaded {
    decltype(load_elements<A>(Widest(), nullptr)) a;
    decltype(load_elements<B>(Widest(), nullptr)) b{};
    decltype(load_elements<C>(Widest(), nullptr)) c{};

    template <std::size_t kInput>
    HWY_INLINE auto get() const {
      if constexpr (kInput == 0) {
        return a;
      } else if constexpr (kInput == 1) {
        return b;
      } else {
        return c;
      }
    }
  };

  template <class First, class... Rest>
  static HWY_INLINE auto compute(First first, Rest... rest) {
    if constexpr (requires { first.re; }) {
      return Functor()(DFromV<decltype(first.re)>(), first, rest...);
    } else {
      return Functor()(DFromV<First>(), first, rest...);
    }
  }

  template <std::size_t... kInput>
  static HWY_INLINE void run_rows(std::index_sequence<kInput...> /*inputs*/, const Strip out,
                                  const Strip* const* strips, const Chunk& chunk) {
    const Strip in[] = {*strips[kInput]...};
    const std::int64_t rows = chunk.rows;
    const std::int64_t last = chunk.columns - kLanes;
    const bool streamed = chunk.streamed;
    Prefetcher ahead = chunk.ahead;
    for (std::int64_t row = 0; row < rows; ++row) {
      const std::byte* from[] = {in[kInput].data + row * in[kInput].pitch...};
      std::byte* const to = out.data + row * out.pitch;
      std::int64_t at = 0;
      if constexpr (std::is_base_of_v<Cheap, Functor>) {
        for (constexpr std::int64_t kTurn = 4 * kLanes; !streamed && at + kTurn <= last;
             at += kTurn) {
          ahead.fetch(4 * sizeof...(In));
          HWY_UNROLL(4)
          for (std::int64_t i = 0; i < kTurn; i += kLanes) {
            store(compute(input<In>(from[kInput] + i * sizeof(In), at & -in[kInput].step)...),
                  to + (at + i) * sizeof(Out));
          }
        }
      }
      // Each vector is read before the one before it is written. So the last may overlap that one,
      // in place too, and no load waits behind a store that only shares its low address bits.
      Loaded<In...> vectors{input<In>(from[kInput], at & -in[kInput].step)...};
      while (true) {
        ahead.fetch(sizeof...(In));
        const auto result = compute(vectors.template get<kInput>()...);
        const std::int64_t next = std::min(at + kLanes, last);
        vectors = {input<In>(from[kInput], next & -in[kInput].step)...};
        store_elements(result, to + at * sizeof(Out), streamed);
        if (at == last) break;
        at = next;
      }
    }
    ahead.finish();
  }
};

template <class... T>
struct Types {};
template <class... A, class... B>
constexpr Types<A..., B...> operator+(Types<A...> /*a*/, Types<B...> /*b*/) {
  return {};
}

inline constexpr Types<std::int8_t, std::int16_t, std::int32_t, std::int64_t> kSigned;
inline constexpr Types<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t> kUnsigned;
inline constexpr Types<float, double> kFloats;
inline constexpr Types<Float16, BFloat16, Float8E4M3FN, Float8E5M2> kNarrowFloats;
inline constexpr Types<std::complex<float>, std::complex<double>> kComplexes;
inline constexpr auto kIntegers = kSigned + kUnsigned;
inline constexpr auto kReals = kIntegers + kFloats;

template <class T>
using Same = T;
template <class T>
using Bool = bool;

/// Enters `Functor`, which has `kInputs` inputs of one type, for each of the types.
template <class Functor, int kInputs, template <class> class Result = Same, class... T>
void add_op(Kernels& kernels, tb_op op, Types<T...> /*types*/) {
  ByDType<OpKernel>& row = kernels.ops[op];
  if constexpr (kInputs == 1) {
    ((row[dtype_of<T>] = {Map<Functor, Result<T>, T>::run, dtype_of<Result<T>>}), ...);
  } else if constexpr (kInputs == 2) {
    ((row[dtype_of<T>] = {Map<Functor, Result<T>, T, T>::run, dtype_of<Result<T>>}), ...);
  } else {
    ((row[dtype_of<T>] = {Map<Functor, Result<T>, T, T, T>::run, dtype_of<Result<T>>}), ...);
  }
}

/// For an operation that treats signed and unsigned bits alike, and is entered for the unsigned.
void share_with_signed(Kernels& kernels, tb_op op);

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
