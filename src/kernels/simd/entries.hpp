// Loads entries of a table one at a time, since the gather instructions are slow on many
// processors: AMD's, and Intel's with the microcode against Downfall.
#pragma once

#include "kernels/simd/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

template <class T>
HWY_INLINE T read(const std::byte* from) {
  T value = 0;
  std::memcpy(&value, from, sizeof(value));
  return value;
}

HWY_INLINE std::int64_t position_of_size(const std::byte* from, std::int64_t bytes) {
  if (bytes == 4) return read<std::uint32_t>(from);
  return bytes == 1 ? read<std::uint8_t>(from) : read<std::int64_t>(from);
}

HWY_INLINE void prefetch_entry(const std::byte* first, std::int64_t bytes) {
  for (std::int64_t at = 0; at < bytes - 8; at += kCacheLine) __builtin_prefetch(first + at);
  __builtin_prefetch(first + bytes - 1);
}

/// Calls `run(data)` for each index of these axes.
template <class Run>
void for_each_run(std::span<const GatherAxis> outer, const GatherData& data, const Run& run) {
  if (outer.empty()) return run(data);
  for (std::int64_t i = 0; i < outer.back().extent; ++i) {
    const GatherData next = outer.back().advanced(data, i);
    outer.size() == 1 ? run(next) : for_each_run(outer.first(outer.size() - 1), next, run);
  }
}

/// Calls `run(data, count, later)` for parts of each run of the inner loop, after each of which
/// `later` more units follow. It prefetches between them.
template <class Run>
HWY_INLINE void for_each_part(const Gather& gather, const GatherData& data, Prefetcher ahead,
                              const Run& run) {
  constexpr std::int64_t kPart = 128;
  const GatherAxis& inner = gather.inner;
  const std::int64_t part = ahead.done() ? inner.extent : kPart;
  std::int64_t turns = ceil_div(inner.extent, kPart);
  for (const GatherAxis& axis : gather.outer) turns *= axis.extent;
  const Prefetcher::Pace pace = ahead.pace(turns);
  for_each_run(gather.outer, data, [&](const GatherData& first) HWY_ATTR {
    for (std::int64_t at = 0; at < inner.extent; at += part) {
      ahead.fetch(pace);
      const std::int64_t count = std::min(part, inner.extent - at);
      run(inner.advanced(first, at), count, inner.extent - at - count);
    }
  });
}

/// Lanes `kFirst` to `kFirst + kCount` of a vector, repeated all over it. Broadcasts and blends are
/// twice as fast as inserting each lane.
template <std::size_t kFirst, std::size_t kCount, class D, class Lane>
HWY_INLINE Vec<D> from_lanes(D d, const Lane& lane) {
  if constexpr (kCount == 1) {
    return Set(d, lane(kFirst));
  } else {
    constexpr std::size_t kHalf = kCount / 2 * sizeof(TFromD<D>);
    const auto low = from_lanes<kFirst, kCount / 2>(d, lane);
    const auto high = from_lanes<kFirst + kCount / 2, kCount / 2>(d, lane);
    if constexpr (kHalf <= 8) {
      const Repartition<hwy::UnsignedFromSize<kHalf>, D> halves;
      return BitCast(d, OddEven(BitCast(halves, high), BitCast(halves, low)));
    } else {
      return kHalf == 16 ? OddEvenBlocks(high, low) : ConcatUpperLower(d, high, low);
    }
  }
}

template <class D, class Lane, std::size_t... kLane>
HWY_INLINE Vec<D> by_inserts(const Lane& lane, std::index_sequence<kLane...> /*lanes*/) {
  // NOLINTNEXTLINE(modernize-use-using): GCC needs this
  typedef TFromD<D> Vector __attribute__((vector_size(sizeof(Vec<D>))));
  return __builtin_bit_cast(Vec<D>, Vector{lane(kLane)...});
}

/// Entries of 1 or 2 bytes come 16 bytes at a time, and others a whole vector.
template <class Entry>
using EntryTag = CappedTag<Entry, (sizeof(Entry) < 4 ? 16 : kVector) / sizeof(Entry)>;

/// The entries at contiguous positions. It loads those a word at a time, which leaves the load
/// units to the entries.
template <class Position, class Entry>
HWY_INLINE auto entries_at(const std::byte* table, const std::byte* positions) {
  constexpr EntryTag<Entry> kTag;
  constexpr std::size_t kPerWord = sizeof(Entry) < 4 ? 8 / sizeof(Position) : 2;
  using Word = hwy::UnsignedFromSize<kPerWord * sizeof(Position)>;
  const auto entry = [&](std::size_t lane) TBLOB_INLINE_LAMBDA {
    const auto word = read<Word>(positions + lane / kPerWord * sizeof(Word));
    const auto position = static_cast<Position>(word >> (lane % kPerWord * 8 * sizeof(Position)));
    return read<Entry>(table + position * sizeof(Entry));
  };
  if constexpr (sizeof(Entry) < 4) {
    return by_inserts<EntryTag<Entry>>(entry, std::make_index_sequence<MaxLanes(kTag)>());
  } else {
    return from_lanes<0, MaxLanes(kTag)>(kTag, entry);
  }
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
