// The kernels of kSearch. Several binary searches go step by step together, with no branch, so
// their loads overlap. The last steps are one comparison with a window of the table.
#include <cmath>

#include "kernels/simd/combiners.hpp"
#include "kernels/simd/entries.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

template <class T, bool kIsRight>
class TableSearch {
 public:
  static void run(const Gather& gather, GatherData data, Prefetcher ahead,
                  PendingLines* /*pending*/) {
    // A short table is filled up with the greatest number.
    T window[kWindow];
    const bool is_short = gather.entries < kWindow;
    for (std::int64_t i = 0; is_short && i < kWindow; ++i)
      window[i] =
          i < gather.entries ? read<T>(data.table + i * gather.stride) : MinimumOp::kIdentity<T>;
    const std::byte* const table =
        is_short ? reinterpret_cast<const std::byte*>(window) : data.table;
    for_each_part(gather, data, ahead,
                  [&](GatherData next, std::int64_t count, std::int64_t /*later*/) HWY_ATTR {
                    for (; count >= kAtOnce && (is_short || gather.stride == kSize);
                         count -= kAtOnce, next = gather.inner.advanced(next, kAtOnce))
                      search_together(gather, next, table);
                    for (; count > 0; --count, next = gather.inner.advanced(next, 1))
                      store_place(place_of(gather, next.table, read<T>(next.positions)), next.list,
                                  gather.unit);
                  });
  }

 private:
  static constexpr int kAtOnce = 8;
  static constexpr std::int64_t kSize = sizeof(T);
  static constexpr std::int64_t kWindow = 2 * kVector / kSize;

  template <class V>
  static HWY_INLINE auto is_before(V entry, V x) {
    if constexpr (kIsRight) {
      return entry <= x;
    } else {
      return entry < x;
    }
  }

  /// `table` is contiguous, and at least a window long.
  static HWY_INLINE void search_together(const Gather& gather, const GatherData& data,
                                         const std::byte* table) {
    const ScalableTag<T> d;
    const auto [result_step, step, unused] = gather.inner.steps;
    const std::int64_t entries = gather.entries;
    const std::int64_t unit = gather.unit;
    const std::byte* firsts[kAtOnce];
    T wanted[kAtOnce];
    HWY_UNROLL(8)
    for (int i = 0; i < kAtOnce; ++i) {
      firsts[i] = table;
      wanted[i] = read<T>(data.positions + i * step);
    }
    std::int64_t left = entries;
    for (; left > kWindow; left -= left / 2) {
      const std::int64_t half = left / 2 * kSize;
      HWY_UNROLL(8)
      for (int i = 0; i < kAtOnce; ++i) {
        const std::byte* const middle = firsts[i] + half;
        firsts[i] = __builtin_expect_with_probability(is_before(read<T>(middle), wanted[i]), 1, 0.5)
                        ? middle
                        : firsts[i];
      }
    }
    const std::byte* const last = table + std::max<std::int64_t>(entries - kWindow, 0) * kSize;
    HWY_UNROLL(8)
    for (int i = 0; i < kAtOnce; ++i) {
      const std::byte* const window = std::min(firsts[i], last);
      const auto x = Set(d, wanted[i]);
      std::uint64_t place = static_cast<std::uint64_t>(window - table) / kSize +
                            CountTrue(d, is_before(load(d, window), x)) +
                            CountTrue(d, is_before(load(d, window + kVector), x));
      if (HWY_UNLIKELY(std::isnan(wanted[i]))) place = place_of(gather, data.table, wanted[i]);
      store_place(std::min<std::uint64_t>(place, entries), data.list + i * result_step, unit);
    }
  }

  static HWY_INLINE void store_place(std::uint64_t place, std::byte* to, std::int64_t unit) {
    unit == 4 ? std::memcpy(to, &place, 4) : std::memcpy(to, &place, 8);
  }

  /// NaN comes after all numbers.
  static HWY_NOINLINE std::int64_t place_of(const Gather& gather, const std::byte* table, T x) {
    const bool is_nan = std::isnan(x);
    if (is_nan && kIsRight) return gather.entries;
    const auto is_past = [&](std::int64_t place) HWY_ATTR {
      const T entry = read<T>(table + place * gather.stride);
      return is_nan ? !std::isnan(entry) : is_before(entry, x);
    };
    std::int64_t first = 0;
    for (std::int64_t left = gather.entries; left > 1; left -= left / 2)
      first += left / 2 * is_past(first + left / 2);
    return first + is_past(first);
  }
};

template <class... T>
void add_table_search(Kernels& kernels, Types<T...> /*types*/) {
  ((kernels.table_searches[0][dtype_of<T>] = TableSearch<T, false>::run), ...);
  ((kernels.table_searches[1][dtype_of<T>] = TableSearch<T, true>::run), ...);
}

}  // namespace

void add_table_searches(Kernels& kernels) {
  add_table_search(kernels, kFloats + Types<std::int32_t, std::int64_t, std::uint64_t>());
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
