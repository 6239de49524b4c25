// Scatters that combine each unit with what the table holds: see kernels/gather.hpp.
#include "kernels/simd/combiners.hpp"
#include "kernels/simd/elements.hpp"
#include "kernels/simd/entries.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Runs `count` units, after which `later` more follow. Returns false if a position is past the
/// table.
using AccumulatingLoop = bool (*)(const Gather& gather, GatherData data, std::int64_t count,
                                  std::int64_t later);

HWY_NOINLINE void accumulate(AccumulatingLoop loop, const Gather& gather, const GatherData& data,
                             const Prefetcher& ahead) {
  for_each_part(gather, data, ahead,
                [&](const GatherData& first, std::int64_t count, std::int64_t later) {
                  if (!loop(gather, first, count, later) && gather.counts)
                    gather.has_bad_bin->store(true, std::memory_order_relaxed);
                });
}

template <class Op, class T>
class Accumulator {
 public:
  static void run(const Gather& gather, GatherData data, Prefetcher ahead,
                  PendingLines* /*pending*/) {
    AccumulatingLoop loop = gather.unit > kSize ? runs : elements;
    if constexpr (std::is_same_v<Op, AddOp> && std::is_arithmetic_v<T> && kSize >= 4) {
      const GatherOperands<std::int64_t> dense{kSize, gather.position_bytes, 0};
      if (gather.unit == kSize && gather.stride == kSize && gather.inner.steps == dense &&
          gather.position_bytes <= 4)
        loop = gather.position_bytes == 1 ? dense_elements<std::uint8_t>
                                          : dense_elements<std::uint32_t>;
    }
    accumulate(loop, gather, data, ahead);
  }

 private:
  using Lane = std::conditional_t<kIsNarrowFloat<T>, float, LaneOf<T>>;
  static constexpr std::int64_t kSize = sizeof(T);
  static constexpr CappedTag<Lane, sizeof(T) / sizeof(LaneOf<T>)> kOne{};

  template <class D>
  static HWY_INLINE void combine(D d, std::byte* into, const std::byte* from) {
    store_as<T>(d, Op()(d, load_as<T>(d, into), load_as<T>(d, from)), into);
  }

  static HWY_NOINLINE bool elements(const Gather& given, GatherData data, std::int64_t count,
                                    std::int64_t /*later*/) {
    const Gather gather = given;  // which no store can then change
    bool are_good = true;
    for (; count > 0; --count, data = gather.inner.advanced(data, 1)) {
      const std::int64_t position = position_of_size(data.positions, gather.position_bytes);
      are_good &= position < gather.entries;
      if (position < gather.entries)
        combine(kOne, data.table + position * gather.stride, data.list);
    }
    return are_good;
  }

  /// Sums by groups, whose list and table are contiguous.
  template <class Position>
  static bool dense_elements(const Gather& gather, GatherData data, std::int64_t count,
                             std::int64_t later) {
    constexpr std::int64_t kGroup = 8;
    constexpr GatherAxis kDense{0, {kSize, sizeof(Position), 0}};
    const std::int64_t entries = gather.entries;
    const std::int64_t ahead = gather.lookahead;
    const auto position = [&](std::int64_t i) -> std::int64_t {
      return read<Position>(data.positions + i * sizeof(Position));
    };
    for (; count >= kGroup; count -= kGroup, data = kDense.advanced(data, kGroup)) {
      if (ahead > 0 && count + later >= ahead + kGroup) {
        HWY_UNROLL(8)
        for (std::int64_t i = 0; i < kGroup; ++i)
          __builtin_prefetch(data.table + position(ahead + i) * kSize);
      }
      HWY_UNROLL(8)
      for (std::int64_t i = 0; i < kGroup; ++i) {
        const std::int64_t own = position(i);
        if (HWY_UNLIKELY(own >= entries))
          return elements(gather, kDense.advanced(data, i), count - i, later);
        combine(kOne, data.table + own * kSize, data.list + i * kSize);
      }
    }
    return count == 0 || elements(gather, data, count, later);
  }

  static bool runs(const Gather& given, GatherData data, std::int64_t count,
                   std::int64_t /*later*/) {
    constexpr std::int64_t kStep = kVector / sizeof(Lane) * sizeof(LaneOf<T>);
    const Gather gather = given;
    for (; count > 0; --count, data = gather.inner.advanced(data, 1)) {
      const std::int64_t position = position_of_size(data.positions, gather.position_bytes);
      if (position < gather.first_entry || position >= gather.first_entry + gather.entries)
        continue;
      std::byte* const entry = data.table + position * gather.stride;
      std::int64_t at = 0;
      for (; at + kStep <= gather.unit; at += kStep)
        combine(ScalableTag<Lane>(), entry + at, data.list + at);
      for (; at < gather.unit; at += kSize) combine(kOne, entry + at, data.list + at);
    }
    return true;
  }
};

/// Adds one int64 for each position, into few bins. An addition must wait for the one before it in
/// the same bin, so neighbouring positions count in different tables, called *ways*.
template <std::int64_t kWays>
class Counter {
 public:
  /// Just under a power of 2, so that ways do not meet in the cache. Counters of 16 bits would be
  /// half as fast.
  static constexpr std::int64_t kPitch = 4096 / kWays - 16;

  template <class Position>
  static void run(const Gather& gather, GatherData data, Prefetcher ahead) {
    Counter counter(gather, data);
    std::int64_t turns = ceil_div(gather.inner.extent, kTurn);
    for (const GatherAxis& axis : gather.outer) turns *= axis.extent;
    const Prefetcher::Pace pace = ahead.pace(turns);
    for_each_run(gather.outer, data, [&](const GatherData& first) {
      counter.count<Position>(first.positions, gather.inner.extent, ahead, pace);
    });
    counter.flush();
  }

 private:
  static constexpr ScalableTag<std::uint32_t> kTag{};
  static constexpr std::int64_t kLanes = MaxLanes(kTag);
  static constexpr std::int64_t kTurn = 64;

  HWY_INLINE Counter(const Gather& gather, const GatherData& data) : gather_(gather), data_(data) {
    for (auto& way : counts_) {
      for (std::int64_t bin = 0; bin <= gather.entries; bin += kLanes)
        StoreU(Zero(kTag), kTag, way + bin);
    }
  }

  template <class Position>
  HWY_NOINLINE void count(const std::byte* next, std::int64_t left, Prefetcher& given,
                          Prefetcher::Pace pace) {
    constexpr std::int64_t kPerWord = sizeof(std::uint32_t) / sizeof(Position);
    const ScalableTag<Position> d;
    Prefetcher ahead = given;
    for (; left >= kTurn; left -= kTurn, next += kTurn * sizeof(Position)) {
      if (pace.steps > 0) ahead.fetch(pace);
      // Masks, labels and sorted keys have long runs.
      const auto first = read<Position>(next);
      auto differences = Zero(d);
      HWY_UNROLL(8)
      for (std::size_t at = 0; at < kTurn * sizeof(Position); at += kVector)
        differences = Or(differences, Xor(load(d, next + at), Set(d, first)));
      if (AllTrue(d, differences == Zero(d))) {
        counts_[0][first] += kTurn;
        continue;
      }
      HWY_UNROLL(64)
      for (std::int64_t i = 0; i < kTurn; i += kPerWord) {
        const auto word = read<std::uint32_t>(next + i * sizeof(Position));
        HWY_UNROLL(4)
        for (std::int64_t k = 0; k < kPerWord; ++k)
          ++counts_[(i + k) % kWays][static_cast<Position>(word >> (8 * k))];
      }
    }
    for (; left > 0; --left, next += sizeof(Position))
      ++counts_[left % kWays][read<Position>(next)];
    given.catch_up(ahead);
  }

  HWY_NOINLINE void flush() {
    const auto weight = read<std::uint64_t>(data_.list);
    const std::int64_t entries = gather_.entries;
    for (std::int64_t bin = 0; bin <= entries; bin += kLanes) {
      auto sum = Zero(kTag);
      HWY_UNROLL(8)
      for (auto& way : counts_) sum = sum + LoadU(kTag, way + bin);
      StoreU(sum, kTag, counts_[0] + bin);
    }
    std::byte* entry = data_.table;
    const std::int64_t stride = gather_.stride;
    for (std::int64_t bin = 0; bin < entries; ++bin, entry += stride) {
      const std::uint64_t total = read<std::uint64_t>(entry) + counts_[0][bin] * weight;
      std::memcpy(entry, &total, sizeof(total));
    }
    if (counts_[0][entries] != 0 && gather_.counts)
      gather_.has_bad_bin->store(true, std::memory_order_relaxed);
  }

  const Gather& gather_;
  GatherData data_;
  std::uint32_t counts_[kWays][kPitch];
};

/// With the most ways that have room for the bins.
template <std::int64_t kWays = 8>
void count_in_ways(const Gather& gather, const GatherData& data, const Prefetcher& ahead) {
  if constexpr (kWays > 2) {
    if (gather.entries >= Counter<kWays>::kPitch)
      return count_in_ways<kWays / 2>(gather, data, ahead);
  }
  gather.position_bytes == 1 ? Counter<kWays>::template run<std::uint8_t>(gather, data, ahead)
                             : Counter<kWays>::template run<std::uint32_t>(gather, data, ahead);
}

void add_or_count(const Gather& gather, GatherData data, Prefetcher ahead, PendingLines* pending) {
  // Slower axes may lead to other tables.
  std::span<const GatherAxis> own = gather.outer;
  const auto stays = [](const GatherAxis& axis) {
    return axis.steps.table == 0 && axis.steps.list == 0;
  };
  own = own.first(std::ranges::find_if_not(own, stays) - own.begin());
  std::int64_t count = gather.inner.extent;
  for (const GatherAxis& axis : own) count *= axis.extent;
  if (gather.unit > 8 || !stays(gather.inner) || gather.position_bytes > 4 ||
      gather.inner.steps.positions != gather.position_bytes ||
      gather.entries >= Counter<2>::kPitch || count < 4 * gather.entries || count > UINT32_MAX)
    return Accumulator<AddOp, std::uint64_t>::run(gather, data, ahead, pending);
  Gather one = gather;
  one.outer = own;
  for_each_run(gather.outer.subspan(own.size()), data, [&](const GatherData& first) {
    count_in_ways(one, first, std::exchange(ahead, {}));
  });
}

template <class Op, class... T>
void add_accumulation(Kernels& kernels, tb_op op, Types<T...> /*types*/) {
  ((kernels.accumulations[op][dtype_of<T>] = Accumulator<Op, T>::run), ...);
}

}  // namespace

void add_accumulations(Kernels& kernels) {
  constexpr auto kAllFloats = kFloats + kNarrowFloats;
  constexpr Types<std::complex<float>, std::complex<double>> kComplex;
  add_accumulation<AddOp>(kernels, TB_OP_ADD, kUnsigned + kAllFloats + kComplex);
  add_accumulation<MultiplyOp>(kernels, TB_OP_MULTIPLY, kUnsigned + kAllFloats);
  add_accumulation<ComplexMultiplyOp>(kernels, TB_OP_MULTIPLY, kComplex);
  add_accumulation<MinimumOp>(kernels, TB_OP_MINIMUM, kIntegers + kAllFloats);
  add_accumulation<MaximumOp>(kernels, TB_OP_MAXIMUM, kIntegers + kAllFloats);
  auto& all = kernels.accumulations;
  all[TB_OP_ADD][DType::kUInt64] = add_or_count;
  for (const tb_op op : {TB_OP_ADD, TB_OP_MULTIPLY}) {
    for (const std::int64_t bytes : {1, 2, 4, 8})
      all[op][integer_of(bytes, true)] = all[op][integer_of(bytes, false)];
  }
  all[TB_OP_ADD][DType::kBool] = all[TB_OP_MAXIMUM][DType::kBool] =
      all[TB_OP_MAXIMUM][DType::kUInt8];
  all[TB_OP_MULTIPLY][DType::kBool] = all[TB_OP_MINIMUM][DType::kBool] =
      all[TB_OP_MINIMUM][DType::kUInt8];
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
