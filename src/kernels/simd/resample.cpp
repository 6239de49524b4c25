// The kernel of kResample. Every loop adds the taps in the same order, so a result does not depend
// on which of them computes it. A weight of 0 is skipped, so that a NaN spreads only as far as the
// filter.
#include "kernels/simd/elements.hpp"
#include "kernels/simd/entries.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

template <class Source>
class Resampler {
 public:
  static void run(const FiberMap& given, FiberData data, Prefetcher ahead) {
    const FiberMap map = given;  // which no store can then change
    const bool is_wide = map.columns >= kLanes;
    const std::int64_t at_once = is_wide ? 1 : kFibersAtOnce;
    const std::int64_t groups = ceil_div(map.rows.extent, at_once);
    const Prefetcher::Pace pace = ahead.pace(groups * map.along.extent);
    // The loop that moves less far in the source is the inner one.
    const bool goes_across = std::abs(map.rows.steps.source) < std::abs(map.step) && groups > 1;
    const std::int64_t part = goes_across ? 1 : map.along.extent;
    for (std::int64_t first = 0; first < map.along.extent; first += part) {
      for (std::int64_t row = 0; row < map.rows.extent; row += at_once) {
        const FiberData start =
            advanced(advanced(data, map.along.steps, first), map.rows.steps, row);
        const std::int64_t rows = std::min(at_once, map.rows.extent - row);
        if (is_wide) {
          wide(map, start, part, ahead, pace);
        } else if (rows == kFibersAtOnce) {
          narrow<kFibersAtOnce>(map, start, part, ahead, pace);
        } else {
          for (std::int64_t i = 0; i < rows; ++i)
            narrow<1>(map, advanced(start, map.rows.steps, i), part, ahead, {});
        }
      }
    }
  }

 private:
  using T = std::conditional_t<std::is_same_v<Source, double>, double, float>;
  static constexpr std::int64_t kSize = sizeof(Source);
  static constexpr std::int64_t kLanes = kVector / sizeof(T);
  /// A pixel's channels go in this many lanes.
  static constexpr std::int64_t kChannels = std::min<std::int64_t>(kLanes, 4);

  /// Calls `write(i, sum)` for kCount vectors, whose sources are `pitch` apart.
  template <int kCount, class D, class Write>
  static HWY_INLINE void weigh(D d, const FiberMap& map, const std::byte* from, std::int64_t pitch,
                               const std::byte* weights, const Write& write) {
    Vec<D> sums[kCount];
    HWY_UNROLL(8)
    for (auto& sum : sums) sum = Set(d, -T{0});
    for (std::int64_t left = map.taps; left > 0;
         --left, from += map.step, weights += map.tap_step) {
      if (read<hwy::MakeUnsigned<T>>(weights) << 1 == 0) continue;
      const auto weight = Set(d, read<T>(weights));
      HWY_UNROLL(8)
      for (int i = 0; i < kCount; ++i)
        sums[i] = MulAdd(load_as<Source>(d, from + i * pitch), weight, sums[i]);
    }
    HWY_UNROLL(8)
    for (int i = 0; i < kCount; ++i) write(i, sums[i]);
  }

  /// `count` results of fibers that fill vectors. The last of those may overlap the one before.
  static HWY_NOINLINE void wide(const FiberMap& given, FiberData data, std::int64_t count,
                                Prefetcher& ahead, Prefetcher::Pace pace) {
    constexpr int kVectors = 8;
    const ScalableTag<T> d;
    const FiberMap map = given;
    for (; count > 0; --count, data = advanced(data, map.along.steps, 1)) {
      if (pace.steps > 0) ahead.fetch(pace);
      const std::byte* const first = data.source + read<std::int64_t>(data.starts) * map.step;
      std::int64_t at = 0;
      const auto write = [&](int i, auto sum) TBLOB_INLINE_LAMBDA {
        store(sum, data.result + at * sizeof(T) + i * kVector);
      };
      for (; at + kVectors * kLanes <= map.columns; at += kVectors * kLanes)
        weigh<kVectors>(d, map, first + at * kSize, kLanes * kSize, data.weights, write);
      for (; at < map.columns; at += kLanes) {
        at = std::min(at, map.columns - kLanes);
        weigh<1>(d, map, first + at * kSize, 0, data.weights, write);
      }
    }
  }

  /// `count` results of the few columns of some rows.
  template <int kRows>
  static HWY_NOINLINE void narrow(const FiberMap& given, FiberData data, std::int64_t count,
                                  Prefetcher& ahead, Prefetcher::Pace pace) {
    const FiberMap map = given;
    const FiberSteps pitch = map.rows.steps;
    // A load of too many channels must end within the next pixel.
    const std::int64_t last_start =
        map.step >= map.columns * kSize ? map.length - map.taps - 1 : -1;
    const FiberSteps along = map.along.steps;
    const bool may_spread = map.columns == 1 && map.step == kSize && along.result == sizeof(T) &&
                            along.weights == sizeof(T) && along.starts == sizeof(std::int64_t) &&
                            map.length >= map.taps + kLanes && count >= map.length;
    for (std::int64_t done = 0; count > 0; count -= done, data = advanced(data, along, done)) {
      done = may_spread && count >= kLanes && spread<kRows>(map, data) ? kLanes : 1;
      if (pace.steps > 0) ahead.fetch(pace * done);
      if (done > 1) continue;
      const auto start = read<std::int64_t>(data.starts);
      const std::byte* const first = data.source + start * map.step;
      for (std::int64_t at = 0; at < map.columns;) {
        std::byte* const to = data.result + at * sizeof(T);
        const std::int64_t left = map.columns - at;
        if (left >= kChannels || (left == 3 && start <= last_start)) {
          weigh<kRows>(CappedTag<T, kChannels>(), map, first + at * kSize, pitch.source,
                       data.weights, [&](int i, auto sum) TBLOB_INLINE_LAMBDA {
                         store_channels(sum, to + i * pitch.result, left);
                       });
          at += kChannels;
        } else {
          weigh<kRows>(CappedTag<T, 1>(), map, first + at * kSize, pitch.source, data.weights,
                       [&](int i, auto sum)
                           TBLOB_INLINE_LAMBDA { store(sum, to + i * pitch.result); });
          ++at;
        }
      }
    }
  }

  /// A vector of results of contiguous fibers, if they start within one vector of the source, as
  /// they do in an enlargement. Returns whether they do.
  template <int kRows>
  static HWY_INLINE bool spread(const FiberMap& map, const FiberData& data) {
    const ScalableTag<T> d;
    const ScalableTag<std::uint64_t> of_starts;
    const RebindToUnsigned<decltype(d)> of_lanes;
    const std::int64_t first =
        std::min(read<std::int64_t>(data.starts), map.length - map.taps - kLanes + 1);
    if (read<std::int64_t>(data.starts + (kLanes - 1) * sizeof(first)) - first >= kLanes)
      return false;
    auto starts = load(of_lanes, data.starts);
    if constexpr (sizeof(T) == 4)
      starts = OrderedTruncate2To(of_lanes, load(of_starts, data.starts),
                                  load(of_starts, data.starts + kVector));
    const auto lanes = IndicesFromVec(d, starts - splat(of_lanes, first));
    Vec<decltype(d)> sums[kRows];
    HWY_UNROLL(4)
    for (auto& sum : sums) sum = Set(d, -T{0});
    for (std::int64_t tap = 0; tap < map.taps; ++tap) {
      const auto weights = load(d, data.weights + tap * map.tap_step);
      const std::byte* const from = data.source + (first + tap) * kSize;
      HWY_UNROLL(4)
      for (int i = 0; i < kRows; ++i) {
        const auto terms =
            TableLookupLanes(load_as<Source>(d, from + i * map.rows.steps.source), lanes);
        sums[i] = IfThenElse(weights == Zero(d), sums[i], MulAdd(terms, weights, sums[i]));
      }
    }
    HWY_UNROLL(4)
    for (int i = 0; i < kRows; ++i) store(sums[i], data.result + i * map.rows.steps.result);
    return true;
  }

  template <class V>
  static HWY_INLINE void store_channels(V v, std::byte* to, std::int64_t count) {
    if constexpr (kChannels == 4) {
      if (count == 3) {
        store(LowerHalf(v), to);
        const T third = ExtractLane(v, 2);
        std::memcpy(to + 2 * sizeof(T), &third, sizeof(T));
        return;
      }
    }
    store(v, to);
  }
};

template <class... Source>
void add_resampler(Kernels& kernels, Types<Source...> /*types*/) {
  ((kernels.resamplers[dtype_of<Source>] = Resampler<Source>::run), ...);
}

}  // namespace

void add_resamplers(Kernels& kernels) {
  add_resampler(kernels,
                Types<std::uint8_t, std::uint16_t, std::int16_t, Float16, BFloat16>() + kFloats);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
