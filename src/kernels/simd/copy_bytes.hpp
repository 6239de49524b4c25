// Exact copies of a few bytes, without a call.
#pragma once

#include "kernels/simd/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

template <std::int64_t kBytes>
HWY_INLINE void copy_fixed(const std::byte* from, std::byte* to) {
  if constexpr (kBytes < 16) {
    std::memcpy(to, from, kBytes);
  } else {
    constexpr std::int64_t kPart = std::min(kBytes, kVector);
    for (std::int64_t at = 0; at < kBytes; at += kPart) {
      store(load(CappedTag<std::uint8_t, kPart>(), from + at), to + at);
    }
  }
}

/// Copies kBytes to 2 * kBytes bytes, as two parts that may overlap.
template <std::int64_t kBytes>
HWY_INLINE void copy_ends(const std::byte* from, std::byte* to, std::int64_t bytes) {
  copy_fixed<kBytes>(from, to);
  copy_fixed<kBytes>(from + bytes - kBytes, to + bytes - kBytes);
}

/// Copies 1 to 2 * kBytes bytes.
template <std::int64_t kBytes = kCacheLine / 2>
HWY_INLINE void copy_short(const std::byte* from, std::byte* to, std::int64_t bytes) {
  if constexpr (kBytes > 1) {
    if (bytes < kBytes) return copy_short<kBytes / 2>(from, to, bytes);
  }
  copy_ends<kBytes>(from, to, bytes);
}

/// Copies at least a cache line.
HWY_INLINE void copy_long(const std::byte* from, std::byte* to, std::int64_t bytes) {
  const std::int64_t last = bytes - kCacheLine;
  copy_fixed<kCacheLine>(from, to);
  // A store that straddles two lines costs more than a load that does.
  std::int64_t at =
      kCacheLine - static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(to) % kCacheLine);
  for (; at < last; at += kCacheLine) copy_fixed<kCacheLine>(from + at, to + at);
  copy_fixed<kCacheLine>(from + last, to + last);
}

/// Copies at least 1 byte.
HWY_INLINE void copy_any(const std::byte* from, std::byte* to, std::int64_t bytes) {
  if (bytes <= 2 * kCacheLine) return copy_short<kCacheLine>(from, to, bytes);
  copy_long(from, to, bytes);
}

template <std::int64_t kBytes>
HWY_INLINE void copy_exactly(const std::byte* from, std::byte* to, std::int64_t /*bytes*/) {
  copy_fixed<kBytes>(from, to);
}

HWY_INLINE void copy_by_library(const std::byte* from, std::byte* to, std::int64_t bytes) {
  std::memcpy(to, from, bytes);
}

using CopyFunction = void (*)(const std::byte* from, std::byte* to, std::int64_t bytes);

/// `Loop::run<copy>`, for the copy that suits units of this size.
template <class Loop, std::int64_t kBytes = kCacheLine>
HWY_INLINE auto loop_for_unit(std::int64_t unit) -> decltype(&Loop::template run<copy_long>) {
  if constexpr (kBytes == kCacheLine) {
    // From here the C library's copy wins: it moves whole lines without reading the old ones first.
    constexpr std::int64_t kLibraryCopyFrom = 4 * kKiB;
    if (unit >= kLibraryCopyFrom) return Loop::template run<copy_by_library>;
    if (unit > 2 * kCacheLine) return Loop::template run<copy_long>;
  }
  if constexpr (kBytes > 1) {
    if (unit < kBytes) return loop_for_unit<Loop, kBytes / 2>(unit);
    if (unit > kBytes) return Loop::template run<copy_ends<kBytes>>;
  }
  return Loop::template run<copy_exactly<kBytes>>;
}

/// A vector of copies of the `kUnit` bytes at `from`.
template <int kUnit>
HWY_INLINE auto repeat_unit(const std::byte* from) {
  const ScalableTag<std::uint8_t> d;
  if constexpr (kUnit == 16) {
    return LoadDup128(d, reinterpret_cast<const std::uint8_t*>(from));
  } else {
    hwy::UnsignedFromSize<kUnit> value = 0;
    std::memcpy(&value, from, kUnit);
    return BitCast(d, Set(ScalableTag<decltype(value)>(), value));
  }
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
