// Everything in this folder is compiled once per instruction set, with TBLOB_ISA as its namespace.
// The set is enabled by Highway's pragmas and never by compiler flags, so that no inline function
// which other code shares can contain its instructions.
#pragma once

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <complex>
#include <cstring>
#include <limits>
#include <utility>

#include "kernels/kernels.hpp"

/// For a lambda on vectors, which a call would pass through memory.
#define TBLOB_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

using namespace hwy::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

inline constexpr std::int64_t kVector = HWY_MAX_BYTES;
inline constexpr bool kHasMaskedBytes = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;

// Through bytes, because elements may lie at any address.
template <class D>
HWY_INLINE Vec<D> load(D d, const std::byte* from) {
  return BitCast(
      d, LoadU(Repartition<std::uint8_t, D>(), reinterpret_cast<const std::uint8_t*>(from)));
}

template <class V>
HWY_INLINE void store(V v, std::byte* to) {
  const Repartition<std::uint8_t, DFromV<V>> d;
  StoreU(BitCast(d, v), d, reinterpret_cast<std::uint8_t*>(to));
}

/// `to` is aligned to the vector's size.
template <class V>
HWY_INLINE void stream(V v, std::byte* to) {
  const Repartition<std::uint8_t, DFromV<V>> d;
  Stream(BitCast(d, v), d, reinterpret_cast<std::uint8_t*>(to));
}

/// `to` is aligned to the vector's size if `kStreams`.
template <bool kStreams, class V>
HWY_INLINE void store_or_stream(V v, std::byte* to) {
  if constexpr (kStreams) {
    stream(v, to);
  } else {
    store(v, to);
  }
}

template <class D, class T>
HWY_INLINE Vec<D> splat(D d, T value) {
  return Set(d, static_cast<TFromD<D>>(value));
}

template <class V>
HWY_INLINE auto as_unsigned(V v) {
  return BitCast(RebindToUnsigned<DFromV<V>>(), v);
}

template <class V>
HWY_INLINE auto as_signed(V v) {
  return BitCast(RebindToSigned<DFromV<V>>(), v);
}

/// See Kernels::write.
void write(const Strip& to, const Strip& from, const Chunk& bytes, PendingLines* pending);

void add_movers(Kernels& kernels);
void add_shuffle(Kernels& kernels);
void add_shuffled_loads(Kernels& kernels);
void add_lookups(Kernels& kernels);
void add_indexed_loads(Kernels& kernels);
void add_gathers(Kernels& kernels);
void add_accumulations(Kernels& kernels);
void add_table_searches(Kernels& kernels);
void add_tops(Kernels& kernels);
void add_resamplers(Kernels& kernels);
void add_mask_searches(Kernels& kernels);
void add_transpose(Kernels& kernels);
void add_writer(Kernels& kernels);
void add_driver(Kernels& kernels);
void add_basic_stages(Kernels& kernels);
void add_casts(Kernels& kernels);
void add_arithmetic(Kernels& kernels);
void add_pairs(Kernels& kernels);
void add_complex(Kernels& kernels);
void add_division(Kernels& kernels);
void add_logic(Kernels& kernels);
void add_functions(Kernels& kernels);
void add_short_paths(Kernels& kernels);
void add_reductions_across(Kernels& kernels);
void add_reductions_along(Kernels& kernels);
void add_searches(Kernels& kernels);
void add_scans(Kernels& kernels);

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
