// Gathers and scatters. They load and store one unit at a time: the gather instructions are no
// faster on AMD's processors, nor on Intel's with recent microcode.
#include "kernels/simd/copy_bytes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Of the list, between two rounds of prefetches. Results that are streamed wait in a buffer of
/// this size.
constexpr std::int64_t kGatherChunk = 2 * kKiB;

template <class Position>
HWY_INLINE std::int64_t position_at(const std::byte* from) {
  Position position = 0;
  std::memcpy(&position, from, sizeof(position));
  return static_cast<std::int64_t>(position);
}

/// Copies `count` units along the inner loop, after which `later` more follow.
template <class Position>
struct GatherUnits {
  template <CopyFunction kCopy>
  static void run(const Gather& gather, GatherData data, std::int64_t count, std::int64_t later) {
    const auto [to_step, position_step, table_step] = gather.inner.steps;
    const std::int64_t unit = gather.unit;
    const std::int64_t stride = gather.stride;
    auto [to, positions, table] = data;
    if (const std::int64_t ahead = gather.lookahead; ahead > 0) {
      const std::int64_t prefetched = std::min(count, count + later - ahead);
      for (std::int64_t i = 0; i < prefetched; ++i, --count) {
        const std::byte* const next =
            table + ahead * table_step +
            position_at<Position>(positions + ahead * position_step) * stride;
        for (std::int64_t at = 0; at < unit - 8; at += kCacheLine) __builtin_prefetch(next + at);
        __builtin_prefetch(next + unit - 1);
        kCopy(table + position_at<Position>(positions) * stride, to, unit);
        to += to_step, positions += position_step, table += table_step;
      }
    }
    HWY_UNROLL(4)
    for (; count > 0; --count) {
      kCopy(table + position_at<Position>(positions) * stride, to, unit);
      to += to_step, positions += position_step, table += table_step;
    }
  }
};

template <class Position>
struct ScatterUnits {
  template <CopyFunction kCopy>
  static void run(const Gather& gather, GatherData data, std::int64_t count,
                  std::int64_t /*later*/) {
    const Gather own = gather;  // which no store can then change
    for (; count > 0; --count, data = own.inner.advanced(data, 1)) {
      const std::int64_t position = position_at<Position>(data.positions);
      if (static_cast<std::uint64_t>(position - own.first_entry) <
          static_cast<std::uint64_t>(own.entries))
        kCopy(data.list, data.table + position * own.stride, own.unit);
    }
  }
};

template <template <class> class Units>
auto loop_for(const Gather& gather) {
  if (gather.position_bytes == 1) return loop_for_unit<Units<std::uint8_t>>(gather.unit);
  if (gather.position_bytes == 4) return loop_for_unit<Units<std::uint32_t>>(gather.unit);
  return loop_for_unit<Units<std::uint64_t>>(gather.unit);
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

class Gatherer {
 public:
  Gatherer(const Gather& gather, const Prefetcher& ahead, PendingLines* pending)
      : gather_(gather),
        loop_(loop_for<GatherUnits>(gather)),
        chunk_(std::max<std::int64_t>(kGatherChunk / gather.unit, 1)),
        ahead_(ahead),
        pending_(gather.streams ? pending : nullptr) {
    if (pending_ != nullptr) pending_->rows_per_byte = 0;
    if (ahead.done()) return;
    std::int64_t turns = ceil_div(gather.inner.extent, chunk_);
    for (const GatherAxis& axis : gather.outer) turns *= axis.extent;
    pace_ = ahead.pace(turns);
  }

  void run(const GatherData& first) {
    const GatherAxis& inner = gather_.inner;
    if (gather_.lookup != nullptr && first.table != planes_of_) set_out_planes(first.table);
    for (std::int64_t at = 0; at < inner.extent; at += chunk_) {
      if (!ahead_.done()) ahead_.fetch(pace_);
      const std::int64_t count = std::min(chunk_, inner.extent - at);
      run_chunk(inner.advanced(first, at), count, inner.extent - at - count);
    }
  }

 private:
  void run_chunk(GatherData data, std::int64_t count, std::int64_t later) {
    if (gather_.lines.count() > 0 || (pending_ != nullptr && chunk_ == 1))
      return copy_long_units(data, count, later);
    if (pending_ == nullptr) return copy_units(data, count, later);
    std::byte* const to = std::exchange(data.list, buffer_.data());
    copy_units(data, count, later);
    write({to, 0}, {buffer_.data(), 0}, {1, count * gather_.unit}, pending_);
  }

  void copy_units(const GatherData& data, std::int64_t count, std::int64_t later) const {
    const std::int64_t whole = gather_.lookup != nullptr ? count - count % kVector : 0;
    if (whole > 0) gather_.lookup(planes_.data(), data.positions, data.list, whole);
    if (whole < count) loop_(gather_, gather_.inner.advanced(data, whole), count - whole, later);
  }

  std::byte* entry_of(const GatherData& data) const {
    std::uint64_t position = position_at<std::uint8_t>(data.positions);
    if (gather_.position_bytes == 4) position = position_at<std::uint32_t>(data.positions);
    if (gather_.position_bytes == 8) position = position_at<std::uint64_t>(data.positions);
    return data.table + static_cast<std::int64_t>(position) * gather_.stride;
  }

  void copy_long_units(GatherData data, std::int64_t count, std::int64_t later) const {
    for (; count > 0; --count, data = gather_.inner.advanced(data, 1)) {
      Chunk bytes{1, gather_.unit};
      std::byte* next = nullptr;
      if (count + later > gather_.lookahead) {
        next = entry_of(gather_.inner.advanced(data, gather_.lookahead));
        bytes.ahead = {gather_.lines, &next};
      }
      write({data.list, 0}, {entry_of(data), 0}, bytes, pending_);
    }
  }

  /// See LookupKernel.
  void set_out_planes(const std::byte* table) {
    planes_of_ = table;
    planes_.fill(0);
    for (std::int64_t byte = 0; byte < gather_.unit; ++byte) {
      std::uint8_t* const plane = planes_.data() + byte * kMostLookupEntries;
      for (std::int64_t i = 0; i < gather_.entries; ++i) {
        const std::byte* const entry = table + i * gather_.stride + byte;
        const bool is_first = i % (kMostLookupEntries / 2) < gather_.window;
        plane[i] = static_cast<std::uint8_t>(
            is_first ? *entry : *entry ^ entry[-gather_.window * gather_.stride]);
      }
    }
  }

  const Gather& gather_;
  decltype(loop_for<GatherUnits>(std::declval<Gather>())) loop_;
  std::int64_t chunk_;  ///< In units.
  Prefetcher ahead_;
  Prefetcher::Pace pace_;
  PendingLines* pending_;
  const std::byte* planes_of_ = nullptr;
  alignas(kCacheLine) std::array<std::uint8_t, kMostLookupUnit * kMostLookupEntries> planes_;
  alignas(kCacheLine) std::array<std::byte, kGatherChunk> buffer_;
};

void gather(const Gather& gather, GatherData data, Prefetcher ahead, PendingLines* pending) {
  Gatherer gatherer(gather, ahead, pending);
  for_each_run(gather.outer, data, [&](const GatherData& first) { gatherer.run(first); });
}

void scatter(const Gather& gather, GatherData data, Prefetcher /*ahead*/,
             PendingLines* /*pending*/) {
  const auto loop = loop_for<ScatterUnits>(gather);
  for_each_run(gather.outer, data,
               [&](const GatherData& first) { loop(gather, first, gather.inner.extent, 0); });
}

std::int64_t count_true(const std::byte* mask, std::int64_t count) {
  const ScalableTag<std::uint8_t> d;
  std::int64_t zeros = 0;
  std::int64_t at = 0;
  for (; at + kVector <= count; at += kVector)
    zeros += static_cast<std::int64_t>(CountTrue(d, load(d, mask + at) == Zero(d)));
  return count - zeros - std::count(mask + at, mask + count, std::byte{0});
}

std::int64_t find_true(const std::byte* mask, std::int64_t count, std::uint32_t* places) {
  const ScalableTag<std::uint8_t> bytes;
  const ScalableTag<std::uint32_t> d;
  constexpr std::int64_t kLanes = MaxLanes(d);
  static_assert(kLanes <= kTrueSlack);
  std::int64_t found = 0;
  std::int64_t at = 0;
  for (; at + kVector <= count; at += kVector) {
    if (AllTrue(bytes, load(bytes, mask + at) == Zero(bytes))) continue;
    for (std::int64_t first = at; first < at + kVector; first += kLanes) {
      const auto is_true =
          PromoteTo(d, load(Rebind<std::uint8_t, decltype(d)>(), mask + first)) != Zero(d);
      StoreU(Compress(Iota(d, 0) + splat(d, first), is_true), d, places + found);
      found += static_cast<std::int64_t>(CountTrue(d, is_true));
    }
  }
  for (; at < count; ++at) {
    places[found] = static_cast<std::uint32_t>(at);
    found += mask[at] != std::byte{0} ? 1 : 0;
  }
  return found;
}

}  // namespace

void add_gathers(Kernels& kernels) {
  kernels.gather = gather;
  kernels.scatter = scatter;
  kernels.count_true = count_true;
  kernels.find_true = find_true;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
