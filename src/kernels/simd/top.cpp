// The kernel of kTop. It filters vectors against a *threshold*, which k elements are known to
// reach, and ranks the few *candidates* that pass.
//
// To get a high threshold early, it first deals a chunk's elements to 2k groups or more, like
// cards. The k-th greatest of their maxima is one, and about 1.4k elements reach it, even if the
// input is sorted.
#include <cmath>

#include "kernels/simd/entries.hpp"
#include "kernels/simd/segments.hpp"

namespace tblob::core::TBLOB_ISA {
namespace {

/// A greater key is a better element. The least of these is the best.
template <class Key>
struct Ranked {
  Key key;
  Key index;

  bool operator<(const Ranked& other) const {
    return key > other.key || (key == other.key && index < other.index);
  }
};

}  // namespace
}  // namespace tblob::core::TBLOB_ISA

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Ranking compares all pairs of candidates, so a larger k goes through a heap.
constexpr std::int64_t kMostRanked = 128;
/// It is read twice, and so should stay in the cache.
constexpr std::int64_t kTopChunkBytes = 128 * kKiB;

template <class T>
class TopFinder {
 public:
  static void run(const FiberMap& map, FiberData data, Prefetcher ahead) {
    TopFinder finder(map, ahead);
    for (std::int64_t row = 0; row < map.rows.extent; ++row)
      finder.find(advanced(data, map.rows.steps, row));
  }

 private:
  using Key = hwy::MakeSigned<T>;
  using V = Vec<ScalableTag<T>>;
  static constexpr ScalableTag<T> kTag{};
  static constexpr ScalableTag<Key> kKeyTag{};
  static constexpr bool kHasNaN = std::is_floating_point_v<T>;
  static constexpr std::int64_t kSize = sizeof(T);
  static constexpr std::int64_t kLanes = kVector / kSize;
  static constexpr std::int64_t kTurn = 4 * kLanes;  ///< The elements between two branches.
  static constexpr std::int64_t kRoom = 2 * kMostRanked + 3 * kTurn;
  static constexpr Key kBest = std::numeric_limits<Key>::max();
  static constexpr T kWorst = MaximumOp::kIdentity<T>;

  HWY_INLINE TopFinder(const FiberMap& map, const Prefetcher& ahead)
      : k_(map.along.extent),
        length_(map.length),
        hands_(ceil_div(k_, kMostRanked)),
        groups_(round_up(2 * ceil_div(k_, hands_), kLanes)),
        flip_(!map.takes_least ? 0
              : kHasNaN        ? ~kBest
                               : ~Key{0}),
        ahead_(ahead),
        pace_(ahead.pace(map.rows.extent * ceil_div(length_, kTurn))) {}

  /// The elements, turned so that greater is better.
  HWY_INLINE V turned(V given) const { return Xor(given, BitCast(kTag, Set(kKeyTag, flip_))); }
  HWY_INLINE V at(std::int64_t index) const { return turned(load(kTag, source_ + index * kSize)); }

  /// Both zeros have one key, and so have all NaN.
  HWY_INLINE Key key_at(std::int64_t index) const {
    const Key bits = read<Key>(source_ + index * kSize) ^ flip_;
    if constexpr (kHasNaN) {
      const Key size = bits & kBest;
      const Key sign = bits >> (8 * kSize - 1);
      if (HWY_UNLIKELY(size > std::bit_cast<Key>(-kWorst))) return flip_ == 0 ? kBest : -kBest;
      return (size ^ sign) - sign;
    }
    return bits;
  }

  HWY_INLINE void find(const FiberData& data) {
    source_ = data.source;
    heap_ = reinterpret_cast<Ranked<Key>*>(data.result);
    threshold_ = kWorst;
    passes_nan_ = true;
    is_done_ = false;
    count_ = kept_ = 0;
    const std::int64_t chunk = kTopChunkBytes / kSize * hands_;
    for (std::int64_t first = 0; first < length_ && !is_done_; first += chunk) {
      const std::int64_t end = std::min(first + chunk, length_);
      if (end - first >= 2 * groups_ * hands_) raise_threshold(first, end);
      filter(first, end);
    }
    if (k_ > kMostRanked) add_to_heap();
    // There are too few only if another thread has changed the source since it gave the threshold.
    for (; k_ <= kMostRanked && count_ < k_; ++count_) indices_[count_] = 0;
    for (; k_ > kMostRanked && kept_ < k_; ++kept_) heap_[kept_] = {};
    if (k_ <= kMostRanked) rank();
    if (k_ > kMostRanked) std::sort(heap_, heap_ + k_);
    for (std::int64_t i = 0; i < k_; ++i) {
      const Key index = k_ > kMostRanked ? heap_[i].index : indices_[i];
      heap_[i] = {read<Key>(source_ + index * kSize), index};
    }
  }

  HWY_INLINE void raise_threshold(std::int64_t first, std::int64_t end) {
    T found = threshold_of_hand(first, end);
    for (std::int64_t hand = 1; hand < hands_; ++hand)
      found = std::min(found, threshold_of_hand(first + hand * groups_, end));
    if (!(found > threshold_)) return;
    threshold_ = found;
    passes_nan_ = flip_ == 0;
  }

  /// NaN counts for nothing here, which can only leave the threshold lower.
  HWY_NOINLINE T threshold_of_hand(std::int64_t first, std::int64_t end) const {
    alignas(kVector) T maxima[2 * kMostRanked + kLanes];
    const std::int64_t groups = groups_;
    const std::int64_t pitch = groups * hands_;
    for (std::int64_t group = 0; group < groups; group += kLanes)
      Store(Set(kTag, kWorst), kTag, maxima + group);
    for (; first + groups <= end; first += 4 * pitch) {
      // The last rows are taken more than once.
      const auto row = [&](std::int64_t i) {
        return first + i * pitch + groups <= end ? first + i * pitch : first;
      };
      const std::int64_t rows[] = {first, row(1), row(2), row(3)};
      for (std::int64_t group = 0; group < groups; group += kLanes) {
        V most = Load(kTag, maxima + group);
        HWY_UNROLL(4)
        for (const std::int64_t start : rows) most = greater_of(most, at(start + group));
        Store(most, kTag, maxima + group);
      }
    }
    const auto k = splat(kKeyTag, hands_ > 1 ? ceil_div(k_, hands_) : k_);
    V least = Set(kTag, MinimumOp::kIdentity<T>);
    for (std::int64_t group = 0; group < groups; group += kLanes) {
      const V own = Load(kTag, maxima + group);
      auto above = Zero(kKeyTag);
      HWY_UNROLL(4)
      for (std::int64_t i = 0; i < groups; ++i)
        above = above - ones_where(Set(kTag, maxima[i]) > own);
      least = IfThenElse(RebindMask(kTag, above < k), Min(least, own), least);
    }
    return ReduceMin(kTag, least);
  }

  static HWY_INLINE V greater_of(V most, V x) {
    if constexpr (kHasNaN) return at_least(most, x);
    return Max(most, x);
  }
  template <class M>
  static HWY_INLINE auto ones_where(M mask) {
    return VecFromMask(kKeyTag, RebindMask(kKeyTag, mask));
  }

  HWY_INLINE void filter(std::int64_t first, std::int64_t end) {
    Prefetcher ahead = ahead_;
    const Prefetcher::Pace pace = pace_;
    while (first < end && !is_done_) {
      const V threshold = Set(kTag, threshold_);
      const auto nan = RebindMask(kTag, Set(kKeyTag, passes_nan_ ? 1 : 0) > Zero(kKeyTag));
      const auto passes = [&](V x) TBLOB_INLINE_LAMBDA {
        if constexpr (kHasNaN) return Or(x >= threshold, And(IsNaN(x), nan));
        return x >= threshold;
      };
      std::int64_t count = count_;
      const auto add = [&](auto mask, std::int64_t start) TBLOB_INLINE_LAMBDA {
        count += CompressStore(Iota(kKeyTag, 0) + splat(kKeyTag, start), RebindMask(kKeyTag, mask),
                               kKeyTag, indices_ + count);
      };
      const std::int64_t most = 2 * std::min(k_, kMostRanked) + kTurn;
      for (; first + kTurn <= end && count < most; first += kTurn) {
        if (pace.steps > 0) ahead.fetch(pace);
        const auto a = passes(at(first));
        const auto b = passes(at(first + kLanes));
        const auto c = passes(at(first + 2 * kLanes));
        const auto d = passes(at(first + 3 * kLanes));
        if (AllFalse(kTag, Or(Or(a, b), Or(c, d)))) continue;
        add(a, first), add(b, first + kLanes), add(c, first + 2 * kLanes),
            add(d, first + 3 * kLanes);
      }
      for (; first < end && count < most; first += kLanes) {
        const std::int64_t left = std::min(end - first, kLanes);
        const V x = left < kLanes ? turned(load_first(kTag, source_ + first * kSize, left * kSize))
                                  : at(first);
        add(And(passes(x), FirstN(kTag, left)), first);
      }
      count_ = count;
      if (count >= most) thin_out();
    }
    ahead_.catch_up(ahead);
  }

  /// Keeps the k best. Later elements must then be better than the last of those.
  HWY_NOINLINE void thin_out() {
    k_ <= kMostRanked ? rank() : add_to_heap();
    if (kept_ < k_) return;
    const Key last = k_ <= kMostRanked ? key_at(indices_[k_ - 1]) : heap_[0].key;
    if ((is_done_ = last == kBest)) return;
    if constexpr (kHasNaN) {
      const Key next = last + 1;
      const T size = std::bit_cast<T>(std::abs(next));
      const T wanted = last == -kBest ? kWorst : next < 0 ? -size : size;
      if (!(wanted < threshold_)) threshold_ = wanted;  // past infinity, only NaN passes
      passes_nan_ = flip_ == 0;
    } else {
      threshold_ = std::max<T>(threshold_, last + 1);
    }
  }

  /// A candidate's rank is the number of those that are better, or as good and earlier.
  HWY_NOINLINE void rank() {
    const std::int64_t count = count_;
    alignas(kVector) Key keys[kRoom];
    alignas(kVector) Key ranks[kRoom];
    Key ordered[kRoom];
    Store(Zero(kKeyTag), kKeyTag, keys + count / kLanes * kLanes);
    for (std::int64_t i = 0; i < count; ++i) keys[i] = key_at(indices_[i]);
    for (std::int64_t first = 0; first < count; first += kLanes) {
      const auto own = Load(kKeyTag, keys + first);
      const auto places = Iota(kKeyTag, 0) + splat(kKeyTag, first);
      auto rank = splat(kKeyTag, first);
      for (std::int64_t i = 0; i < first; ++i)
        rank = rank + ones_where(own > Set(kKeyTag, keys[i]));
      const std::int64_t end = std::min(first + kLanes, count);
      for (std::int64_t i = first; i < end; ++i) {
        const auto other = Set(kKeyTag, keys[i]);
        rank = rank - ones_where(Or(other > own, And(other == own, places > splat(kKeyTag, i))));
      }
      for (std::int64_t i = end; i < count; ++i)
        rank = rank - ones_where(Set(kKeyTag, keys[i]) > own);
      Store(rank, kKeyTag, ranks + first);
    }
    for (std::int64_t i = 0; i < count; ++i) ordered[ranks[i]] = indices_[i];
    count_ = kept_ = std::min(count, k_);
    for (std::int64_t i = 0; i < count_; i += kLanes)
      StoreU(LoadU(kKeyTag, ordered + i), kKeyTag, indices_ + i);
  }

  /// The heap lies in the result, with its worst element first.
  HWY_NOINLINE void add_to_heap() {
    for (const Key index : std::span(indices_, std::exchange(count_, 0))) {
      const Ranked<Key> next{key_at(index), index};
      if (kept_ < k_) {
        heap_[kept_++] = next;
        if (kept_ == k_ && k_ < length_) std::make_heap(heap_, heap_ + k_);
      } else if (next < heap_[0]) {
        std::pop_heap(heap_, heap_ + k_);
        heap_[k_ - 1] = next;
        std::push_heap(heap_, heap_ + k_);
      }
    }
  }

  std::int64_t k_;
  std::int64_t length_;
  std::int64_t
      hands_;  ///< A large k is the sum of so many, each with rows of the chunk of its own.
  std::int64_t groups_;  ///< Of each of those.
  Key flip_;
  Prefetcher ahead_;
  Prefetcher::Pace pace_;  ///< For each turn.
  // Of one fiber.
  const std::byte* source_ = nullptr;
  Ranked<Key>* heap_ = nullptr;
  T threshold_{};
  bool passes_nan_ = true;
  bool is_done_ = false;    ///< Nothing could be better than what it keeps.
  std::int64_t count_ = 0;  ///< Of the candidates.
  std::int64_t kept_ = 0;   ///< Those of them that are in order, or else those in the heap.
  Key indices_[kRoom];
};

template <class... T>
void add_top(Kernels& kernels, Types<T...> /*types*/) {
  ((kernels.tops[dtype_of<T>] = TopFinder<T>::run), ...);
}

}  // namespace

void add_tops(Kernels& kernels) { add_top(kernels, kFloats + Types<std::int32_t, std::int64_t>()); }

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
