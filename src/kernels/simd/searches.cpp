// The kernels that find where in each segment its extreme first lies. The segment has just been
// reduced, so it is in the cache. If another thread has changed it since, they may find nothing,
// and still give a row of the segment.
#include <cmath>

#include "kernels/simd/segments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// If a segment has a NaN, that is its extreme, and equals nothing.
template <class V>
HWY_INLINE auto matches(V x, V extreme) {
  if constexpr (kIsFloat<V>) {
    return Or(x == extreme, IsNaN(x));
  } else {
    return x == extreme;
  }
}

HWY_INLINE void store_index(const Reducer& reducer, const ReducerData& segment, std::int64_t row,
                            std::int64_t column) {
  std::int64_t index = 0;
  if (reducer.pitch.per_element != 0)
    std::memcpy(&index,
                segment.per_element + row * reducer.pitch.per_element + column * sizeof(index),
                sizeof(index));
  index += row * reducer.weight;
  std::memcpy(segment.result + column * sizeof(index), &index, sizeof(index));
}

/// The first element of a run for which `test` holds.
template <class D, class Test>
HWY_INLINE std::int64_t first_where(D d, const std::byte* from, std::int64_t bytes,
                                    const Test& test) {
  constexpr std::int64_t kSize = sizeof(TFromD<D>);
  if (bytes < kVector)
    return std::clamp<std::int64_t>(FindFirstTrue(d, test(load_first(d, from, bytes))), 0,
                                    bytes / kSize - 1);
  const auto found = [&](std::int64_t at) HWY_ATTR { return test(load(d, from + at)); };
  std::int64_t at = 0;
  for (; at + 4 * kVector < bytes; at += 4 * kVector) {
    if (!AllFalse(d, Or(Or(found(at), found(at + kVector)),
                        Or(found(at + 2 * kVector), found(at + 3 * kVector)))))
      break;
  }
  while (at + kVector < bytes && AllFalse(d, found(at))) at += kVector;
  at = std::min(at, bytes - kVector);
  return at / kSize + std::max<std::int64_t>(FindFirstTrue(d, found(at)), 0);
}

template <class T>
HWY_INLINE std::int64_t first_match(const std::byte* from, std::int64_t bytes,
                                    const std::byte* extreme) {
  const ScalableTag<T> d;
  const auto wanted = BitCast(d, repeat_unit<sizeof(T)>(extreme));
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(GetLane(wanted)))
      return first_where(d, from, bytes, [](Vec<decltype(d)> x) HWY_ATTR { return IsNaN(x); });
  }
  return first_where(d, from, bytes, [=](Vec<decltype(d)> x) HWY_ATTR { return x == wanted; });
}

template <class T>
void search_along(const Reducer& reducer, ReducerData data, Prefetcher ahead) {
  EvenPrefetcher prefetcher(ahead, reducer, reducer.segment);
  for_each_segment<false>(
      reducer, data, [&](const ReducerData& segment, std::int64_t rows) HWY_ATTR {
        prefetcher.turn();
        store_index(reducer, segment,
                    first_match<T>(segment.source, rows * sizeof(T), segment.per_segment), 0);
      });
}

template <class T>
class SearchAcross {
 public:
  static void run(const Reducer& reducer, ReducerData data, Prefetcher ahead) {
    EvenPrefetcher prefetcher(ahead, reducer, reducer.segment);
    SearchAcross search;
    for_each_segment<false>(reducer, data,
                            [&](const ReducerData& segment, std::int64_t rows) HWY_ATTR {
                              prefetcher.turn();
                              reducer.interleave > 1 ? search.interleaved(reducer, segment, rows)
                                                     : search.strips(reducer, segment, rows);
                            });
  }

 private:
  using Row = hwy::MakeUnsigned<T>;
  static constexpr std::int64_t kSize = sizeof(T);
  static constexpr std::int64_t kStrip = 2 * kInterleavedBytes;
  static constexpr Row kNowhere = kSegmentRows + 1;

  /// Sets each column of found_ to its first matching row. Rows from `first` on are searched.
  HWY_NOINLINE void search(const std::byte* from, std::int64_t pitch, std::int64_t first,
                           std::int64_t end, const std::byte* extremes, std::int64_t bytes) {
    const ScalableTag<T> d;
    const ScalableTag<Row> rows;
    const auto read = [=](const std::byte* at) HWY_ATTR {
      return bytes < kVector ? load_first(d, at, bytes) : load(d, at);
    };
    for (std::int64_t next = 0; next < bytes; next += kVector) {
      const std::int64_t at = std::max<std::int64_t>(std::min(next, bytes - kVector), 0);
      const auto wanted = read(extremes + at);
      auto found = LoadU(rows, found_ + at / kSize);
      auto number = splat(rows, end);
      for (std::int64_t row = end - 1; row >= first; --row) {
        number = number - splat(rows, 1);
        const auto is_match = RebindMask(rows, matches(read(from + row * pitch + at), wanted));
        found = IfThenElse(And(is_match, FirstN(rows, bytes / kSize)), number, found);
      }
      StoreU(found, rows, found_ + at / kSize);
    }
  }

  HWY_INLINE void strips(const Reducer& reducer, const ReducerData& segment, std::int64_t rows) {
    for (std::int64_t at = 0; at < reducer.width; at += kStrip) {
      const std::int64_t bytes = std::min(reducer.width - at, kStrip);
      search(segment.source + at, reducer.pitch.source, 0, rows, segment.per_segment + at, bytes);
      for (std::int64_t i = 0; i < bytes / kSize; ++i)
        store_index(reducer, segment, std::min<std::int64_t>(found_[i], rows - 1), at / kSize + i);
    }
  }

  HWY_INLINE void interleaved(const Reducer& reducer, const ReducerData& segment,
                              std::int64_t rows) {
    const std::int64_t ways = reducer.interleave;
    const std::int64_t columns = reducer.width / kSize;
    const std::int64_t pitch = ways * reducer.width;
    std::byte extremes[kStrip];
    for (std::int64_t at = 0; at < pitch; at += reducer.width)
      copy_any(segment.per_segment, extremes + at, reducer.width);
    std::fill_n(found_, ways * columns, kNowhere);
    search(segment.source, pitch, rows / ways, rows / ways + 1, extremes,
           rows % ways * reducer.width);
    search(segment.source, pitch, 0, rows / ways, extremes, pitch);
    for (std::int64_t column = 0; column < columns; ++column) {
      std::int64_t first = rows - 1;
      for (std::int64_t way = 0; way < ways; ++way)
        first =
            std::min(first, static_cast<std::int64_t>(found_[way * columns + column]) * ways + way);
      store_index(reducer, segment, first, column);
    }
  }

  Row found_[kStrip / kSize]{};
};

template <class... T>
void add_search(Kernels& kernels, Types<T...> /*types*/) {
  ((kernels.searches[dtype_of<T>] = {SearchAcross<T>::run, search_along<T>}), ...);
}

}  // namespace

void add_searches(Kernels& kernels) {
  add_search(kernels, kUnsigned + kFloats);
  for (const std::int64_t bytes : {1, 2, 4, 8})
    kernels.searches[integer_of(bytes, true)] = kernels.searches[integer_of(bytes, false)];
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
