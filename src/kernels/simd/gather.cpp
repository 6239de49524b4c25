// Gathers and scatters: see kernels/gather.hpp.
#include "kernels/simd/copy_bytes.hpp"
#include "kernels/simd/entries.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Of the list, between two rounds of prefetches. Results that are streamed wait in a buffer of
/// this size. With twice as much, taking columns of a matrix is a third slower.
constexpr std::int64_t kGatherChunk = kKiB;
static_assert(kGatherChunk >= kLongUnit);

template <class Position>
HWY_INLINE std::int64_t position_at(const std::byte* from) {
  return static_cast<std::int64_t>(read<Position>(from));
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
        prefetch_entry(table + ahead * table_step +
                           position_at<Position>(positions + ahead * position_step) * stride,
                       unit);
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

/// The commonest case: the list, the positions and the entries are all contiguous elements.
template <class Position, std::int64_t kUnit>
void gather_elements(const Gather& /*gather*/, GatherData data, std::int64_t count,
                     std::int64_t /*later*/) {
  using Entry = hwy::UnsignedFromSize<kUnit>;
  constexpr std::int64_t kLanes = MaxLanes(EntryTag<Entry>());
  auto [to, positions, table] = data;
  HWY_UNROLL(2)
  for (; count >= kLanes;
       count -= kLanes, to += kLanes * kUnit, positions += kLanes * sizeof(Position))
    store(entries_at<Position, Entry>(table, positions), to);
  for (; count > 0; --count, to += kUnit, positions += sizeof(Position))
    copy_fixed<kUnit>(table + position_at<Position>(positions) * kUnit, to);
}

template <class Position>
struct ScatterUnits {
  template <CopyFunction kCopy>
  static void run(const Gather& gather, GatherData data, std::int64_t count,
                  std::int64_t /*later*/) {
    const Gather own = gather;  // which no store can then change
    HWY_UNROLL(4)
    for (; count > 0; --count, data = own.inner.advanced(data, 1)) {
      const std::int64_t position = position_at<Position>(data.positions);
      if (static_cast<std::uint64_t>(position - own.first_entry) <
          static_cast<std::uint64_t>(own.entries))
        kCopy(data.list, data.table + position * own.stride, own.unit);
    }
  }
};

using UnitLoop = void (*)(const Gather& gather, GatherData data, std::int64_t count,
                          std::int64_t later);

template <template <class> class Units>
UnitLoop loop_for(const Gather& gather) {
  if (gather.position_bytes == 1) return loop_for_unit<Units<std::uint8_t>>(gather.unit);
  if (gather.position_bytes == 4) return loop_for_unit<Units<std::uint32_t>>(gather.unit);
  return loop_for_unit<Units<std::uint64_t>>(gather.unit);
}

template <std::int64_t kUnit = 8>
UnitLoop gathering_loop(const Gather& gather) {
  const GatherOperands<std::int64_t>& steps = gather.inner.steps;
  if (gather.unit == kUnit && gather.stride == kUnit && steps.list == kUnit && steps.table == 0 &&
      steps.positions == gather.position_bytes && gather.position_bytes < 8 &&
      gather.lookahead == 0) {
    return gather.position_bytes == 1 ? gather_elements<std::uint8_t, kUnit>
                                      : gather_elements<std::uint32_t, kUnit>;
  }
  if constexpr (kUnit > 1) return gathering_loop<kUnit / 2>(gather);
  return loop_for<GatherUnits>(gather);
}

class Gatherer {
 public:
  Gatherer(const Gather& gather, const Prefetcher& ahead, PendingLines* pending)
      : gather_(gather),
        loop_(gathering_loop(gather)),
        chunk_(gather.unit < kLongUnit ? kGatherChunk / gather.unit : kUnitsAtOnce),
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
    for (std::int64_t i = 0;
         gather_.unit < kLongUnit && i < std::min(gather_.lookahead, inner.extent); ++i)
      prefetch_entry(entry_of(inner.advanced(first, i)), gather_.unit);
    for (std::int64_t at = 0; at < inner.extent; at += chunk_) {
      if (!ahead_.done()) ahead_.fetch(pace_);
      const std::int64_t count = std::min(chunk_, inner.extent - at);
      run_chunk(inner.advanced(first, at), count, inner.extent - at - count);
    }
  }

 private:
  void run_chunk(GatherData data, std::int64_t count, std::int64_t later) {
    if (gather_.unit >= kLongUnit && (gather_.lookahead > 0 || pending_ != nullptr))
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
    return data.table + position_of_size(data.positions, gather_.position_bytes) * gather_.stride;
  }

  void copy_long_units(const GatherData& data, std::int64_t count, std::int64_t later) const {
    const auto unit_at = [&](std::int64_t i) { return gather_.inner.advanced(data, i); };
    std::array<std::byte*, kUnitsAtOnce> next{};
    for (std::int64_t i = 0; i < kUnitsAtOnce; ++i)
      next[i] = entry_of(unit_at(count - 1 + std::min(i + 1, later)));
    Prefetcher ahead(gather_.lines, next.data());
    const std::int64_t lines = later > 0 ? ceil_div(ahead.lines(), count) : 0;
    for (std::int64_t i = 0; i < count; ++i)
      write({unit_at(i).list, 0}, {entry_of(unit_at(i)), 0}, {1, gather_.unit, ahead.take(lines)},
            pending_);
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
  UnitLoop loop_;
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

void scatter(const Gather& gather, GatherData data, Prefetcher ahead, PendingLines* /*pending*/) {
  const auto loop = loop_for<ScatterUnits>(gather);
  for_each_part(gather, data, ahead,
                [&](const GatherData& first, std::int64_t count, std::int64_t later) {
                  loop(gather, first, count, later);
                });
}

}  // namespace

void add_gathers(Kernels& kernels) {
  kernels.gather = gather;
  kernels.scatter = scatter;
  add_indexed_loads(kernels);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
