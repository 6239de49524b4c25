// The kernels that reduce along contiguous elements, and the stage that does their first step on a
// block in the registers: see kernels/reducer.hpp.
#include "kernels/simd/trees.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

static_assert(kRowsAtOnce == kRegisters, "a stage's block is one group of vectors");
/// The bytes of a stage's block.
constexpr std::int64_t kStageBytes = kRegisters * kVector;

/// Combines half of the source's vectors that `leaf(i)` gives if it widens them, and else all.
template <class Op, class Read, int kHalf, class Leaf>
HWY_INLINE auto tree_of_registers(const Leaf& leaf) {
  static_assert(Read::kShift <= 1);
  const auto term = [&](int i) TBLOB_INLINE_LAMBDA {
    const typename Read::Tag d;
    const auto whole = leaf((kHalf * kRowsAtOnce + i) >> Read::kShift);
    if constexpr (Read::kShift == 0) {
      return Read::term(whole);
    } else {
      return Read::term(i % 2 == 0 ? LowerHalf(d, whole) : UpperHalf(d, whole));
    }
  };
  return tree<Op, kRowsAtOnce>(ScalableTag<typename Read::Result>(), term);
}

/// Adds the squares of kRegisters vectors in float32, which is three times as fast, unless they
/// come near an end of its range.
template <class Read, class Leaf>
HWY_INLINE auto rough_squares(const Leaf& leaf) {
  const ScalableTag<float> d;
  const ScalableTag<double> wide;
  const auto sum = tree<AddOp, kRegisters>(d, [&](int i) TBLOB_INLINE_LAMBDA {
    const auto v = leaf(i);
    return v * v;
  });
  if (HWY_LIKELY(AllTrue(d, And(sum > Set(d, 0x1p-100F), sum < Inf(d)))))
    return PromoteLowerTo(wide, sum) + PromoteUpperTo(wide, sum);
  return tree_of_registers<AddOp, Read, 0>(leaf) + tree_of_registers<AddOp, Read, 1>(leaf);
}

/// See Reducer::has_trees.
template <class Op, class Read>
struct StoreTree {
  static HWY_INLINE const Stage* run(Block& block) {
    std::byte* const to = block.address(block.stage.a);
    const auto leaf = [&](int i)
                          TBLOB_INLINE_LAMBDA { return block.get<TFromD<typename Read::Tag>>(i); };
    if (HWY_UNLIKELY(block.frame.is_edge)) {
      block.save(to);
    } else if constexpr (Read::kSquares) {
      store(rough_squares<Read>(leaf), to);
    } else {
      store(tree_of_registers<Op, Read, 0>(leaf), to);
      if constexpr (Read::kShift > 0) store(tree_of_registers<Op, Read, 1>(leaf), to + kVector);
    }
    return nullptr;
  }
};

/// Each segment first becomes one vector. A batch of those is then halved until a lane is left of
/// each, which takes about one step a segment where a single vector would take several.
template <class Op, class Read>
class Along {
 public:
  static void run(const Reducer& reducer, ReducerData data, Prefetcher ahead) {
    EvenPrefetcher prefetcher(ahead, reducer, std::min(reducer.segment, kGroup / kSize));
    Along along(reducer, data);
    const std::int64_t bytes = reducer.rows * kSize;
    const bool are_adjacent = reducer.sheets.steps.source == bytes;
    std::int64_t done = 0;
    if (reducer.has_triples) return along.triples(data.source, reducer.sheets.extent, prefetcher);
    if (bytes > kSize && bytes <= kStep && std::has_single_bit<std::uint64_t>(bytes) &&
        are_adjacent)
      done = along.packed_rows(data.source, reducer.sheets.extent, bytes, prefetcher);
    const Rows rest{data.source + done * reducer.sheets.steps.source, reducer.sheets.extent - done,
                    reducer.sheets.steps.source, bytes};
    bytes < kGroup&& reducer.rows <= reducer.segment
        ? along.short_rows(rest, prefetcher)
        : along.long_rows(rest, reducer.segment * kSize, reducer.has_trees, prefetcher);
  }

 private:
  using T = typename Read::Result;
  static constexpr ScalableTag<T> kTag{};
  // The source's bytes in an element, a vector and a group of vectors.
  static constexpr std::int64_t kSize = Read::kSize;
  static constexpr std::int64_t kStep = Read::kStep;
  static constexpr std::int64_t kGroup = kRowsAtOnce * kStep;
  static constexpr std::int64_t kLanes = kStep / kSize;
  static constexpr std::int64_t kBatch = 64;
  using V = Vec<ScalableTag<T>>;

  struct Rows {
    const std::byte* from;
    std::int64_t count;
    std::int64_t pitch;
    std::int64_t bytes;
  };

  HWY_INLINE Along(const Reducer& reducer, const ReducerData& data)
      : to_(data.result),
        end_(data.source +
             std::max<std::int64_t>((reducer.sheets.extent - 1) * reducer.sheets.steps.source, 0) +
             reducer.rows * kSize) {}

  template <int kCount>
  static HWY_INLINE V tree_at(const std::byte* from) {
    return tree<Op, kCount>(
        kTag, [=](int i) TBLOB_INLINE_LAMBDA { return in_order(Read::at(from + i * kStep)); });
  }

  static HWY_INLINE V halved(const std::byte* first, const std::byte* second) {
    const V low = in_order(load(kTag, first));
    const V high = load(kTag, second);
    return Op()(kTag, ConcatEven(kTag, high, low), ConcatOdd(kTag, high, low));
  }

  /// Combines each `lanes` neighbouring lanes of the vectors into one result.
  HWY_NOINLINE void give(const std::byte* from, std::int64_t vectors, std::int64_t lanes) {
    const std::int64_t bytes = vectors * kVector >> std::countr_zero<std::uint64_t>(lanes);
    std::byte* const results = std::exchange(to_, to_ + bytes);
    for (; lanes > 1; lanes /= 2, vectors = (vectors + 1) / 2) {
      std::byte* const to = lanes == 2 && bytes % kVector == 0 ? results : batch_;
      for (std::int64_t i = 0; i < vectors / 2; ++i)
        store(halved(from + 2 * i * kVector, from + (2 * i + 1) * kVector), to + i * kVector);
      if (const std::byte* last = from + (vectors - 1) * kVector; vectors % 2 != 0)
        store(halved(last, last), to + vectors / 2 * kVector);
      from = to;
    }
    if (from != results) std::memcpy(results, from, bytes);
  }

  /// Where whole rows fill each vector. Returns how many it has done.
  HWY_INLINE std::int64_t packed_rows(const std::byte* from, std::int64_t rows, std::int64_t bytes,
                                      EvenPrefetcher& prefetcher) {
    const int shift = std::countr_zero<std::uint64_t>(bytes);
    const std::int64_t vectors = rows * bytes / kStep;
    for (std::int64_t at = 0; at < vectors; at += kBatch, from += kBatch * kStep) {
      const std::int64_t count = std::min(vectors - at, kBatch);
      for (std::int64_t i = 0; Read::kShift > 0 && i < count; ++i)
        store(Read::at(from + i * kStep), batch_ + i * kVector);
      give(Read::kShift > 0 ? batch_ : from, count, bytes / kSize);
      prefetcher.turn(count * kStep >> shift);
    }
    return vectors * kStep >> shift;
  }

  static HWY_INLINE V of_triples(const std::byte* from) {
    const typename Read::Tag d;
    Vec<decltype(d)> a;
    Vec<decltype(d)> b;
    Vec<decltype(d)> c;
    LoadInterleaved3(d, reinterpret_cast<const TFromD<decltype(d)>*>(from), a, b, c);
    return Op()(kTag, Op()(kTag, Read::term(a), Read::term(b)), Read::term(c));
  }

  HWY_INLINE void triples(const std::byte* from, std::int64_t rows, EvenPrefetcher& prefetcher) {
    std::byte* to = to_;
    for (std::int64_t left = rows * kSize; left > 0;
         left -= kStep, from += 3 * kStep, to += kVector) {
      if (HWY_UNLIKELY(left < kStep)) {
        std::memset(batch_, 0, 3 * kStep);
        std::memcpy(batch_, std::exchange(from, batch_), 3 * left);
      }
      const V results = of_triples(from);
      left < kStep ? store_first(results, to, left << Read::kShift) : store(results, to);
      prefetcher.turn(kLanes);
    }
  }

  /// Of fewer than kRowsAtOnce vectors.
  HWY_INLINE V short_run(const std::byte* from, std::int64_t bytes) const {
    if (bytes < kStep) {
      const V v = from + kStep <= end_ ? Read::at(from) : Read::first(from, bytes);
      return IfThenElse(FirstN(kTag, bytes / kSize), v, identity<Op>(kTag));
    }
    std::int64_t at = bytes < 4 * kStep ? kStep : 4 * kStep;
    V total = at == kStep ? Read::at(from) : tree_at<4>(from);
    for (; at + kStep <= bytes; at += kStep) total = Op()(kTag, total, Read::at(from + at));
    if (at == bytes) return total;
    const auto is_old = FirstN(kTag, (at + kStep - bytes) / kSize);
    return Op()(kTag, total,
                IfThenElse(is_old, identity<Op>(kTag), Read::at(from + bytes - kStep)));
  }

  HWY_INLINE void short_rows(Rows rows, EvenPrefetcher& prefetcher) {
    constexpr std::int64_t kRowsPerFetch = 4;
    for (; rows.count > 0; rows.count -= kBatch) {
      const std::int64_t count = std::min(rows.count, kBatch);
      for (std::int64_t i = 0; i < count; ++i, rows.from += rows.pitch) {
        if (i % kRowsPerFetch == 0) prefetcher.turn(kRowsPerFetch);
        store(short_run(rows.from, rows.bytes), batch_ + i * kVector);
      }
      give(batch_, count, kLanes);
    }
  }

  HWY_INLINE V segment(const std::byte* from, std::int64_t bytes, bool has_trees,
                       EvenPrefetcher& prefetcher) const {
    V total = identity<Op>(kTag);
    std::int64_t at = 0;
    for (; has_trees && at + kStageBytes <= bytes; at += kStageBytes) {
      prefetcher.turn(kStageBytes / kGroup);
      total = Op()(kTag, total, load(kTag, from + at));
      if constexpr (Read::kShift > 0 && !Read::kSquares)
        total = Op()(kTag, total, load(kTag, from + at + kVector));
    }
    if constexpr (Read::kSquares) {
      for (; at + kStageBytes <= bytes; at += kStageBytes) {
        prefetcher.turn(kStageBytes / kGroup);
        total += rough_squares<Read>([=](int i) TBLOB_INLINE_LAMBDA {
          return load(ScalableTag<float>(), from + at + i * kVector);
        });
      }
    }
    for (; at + kGroup <= bytes; at += kGroup) {
      prefetcher.turn();
      total = Op()(kTag, total, tree_at<kRowsAtOnce>(from + at));
    }
    if (at == bytes) return total;
    prefetcher.turn();
    const V rest = short_run(from + at, bytes - at);
    return at == 0 ? rest : Op()(kTag, total, rest);
  }

  HWY_INLINE void long_rows(Rows rows, std::int64_t segment_bytes, bool has_trees,
                            EvenPrefetcher& prefetcher) {
    std::int64_t count = 0;
    for (; rows.count > 0; --rows.count, rows.from += rows.pitch) {
      for (std::int64_t at = 0; at < rows.bytes; at += segment_bytes) {
        store(segment(rows.from + at, std::min(rows.bytes - at, segment_bytes), has_trees,
                      prefetcher),
              batch_ + count * kVector);
        if (++count == kBatch) give(batch_, std::exchange(count, 0), kLanes);
      }
    }
    if (count > 0) give(batch_, count, kLanes);
  }

  alignas(kVector) std::byte batch_[kBatch * kVector];
  std::byte* to_;
  const std::byte* end_;  ///< Of the source's span.
};

struct EnterAlong {
  template <class Op, class Read>
  static void one(ReducerKernels& entry) {
    entry.along = Along<Op, Read>::run;
    entry.store_tree = stage_of<StoreTree<Op, Read>>();
  }
};

}  // namespace

void add_reductions_along(Kernels& kernels) { enter_reductions<EnterAlong>(kernels); }

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
