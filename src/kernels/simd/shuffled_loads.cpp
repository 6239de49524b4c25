// The load stages that walk the tables of kernels/shuffled_load.hpp.
#include "kernels/simd/copy_bytes.hpp"
#include "kernels/simd/stages.hpp"
#include "kernels/simd/windows.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

constexpr int kLanesPerVector = kVector / kWindow;

/// Converts 32-bit integers.
template <class V>
HWY_INLINE V as_floats(V v) {
  const auto integers = BitCast(ScalableTag<std::int32_t>(), v);
  return BitCast(DFromV<V>(), ConvertTo(ScalableTag<float>(), integers));
}

/// A block's part of the tables.
struct BlockSource {
  const std::byte* period;  ///< That in which the block starts.
  const std::int64_t* from;
  const std::uint8_t* indices;
  std::int64_t lane_step;
};

/// For the block that starts at this column of the row, and fills so many registers.
template <WindowKind kKind, int kWindows, bool kIsPeriodic>
HWY_INLINE BlockSource source_at(const ShuffledLoad& table, const std::byte* row,
                                 std::int64_t column, std::int64_t registers) {
  if constexpr (kIsPeriodic) {
    const auto periods = static_cast<std::int64_t>(column * table.periods_per_element >> 32);
    const std::int64_t entry =
        (column - periods * std::ssize(table.offsets)) * registers * kWindows;
    return {row + periods * table.step,
            table.from + entry * (kKind == WindowKind::kSeparate ? kLanesPerVector : 1),
            table.indices + entry * kVector, 0};
  } else {
    return {row + column * table.step, table.from, table.indices,
            table.step * kWindow >> std::countr_zero<std::uint64_t>(table.itemsize)};
  }
}

template <WindowKind kKind, bool kGivesFloats, int kWindows>
struct ReadShuffled {
  using V = Vec<ScalableTag<std::uint8_t>>;

  static HWY_INLINE V vector(const BlockSource& source, int i) {
    return vector(source, i, [&](int entry) TBLOB_INLINE_LAMBDA {
      return LoadU(DFromV<V>(), source.indices + entry * kVector);
    });
  }

  template <class Indices>
  static HWY_INLINE V vector(const BlockSource& source, int i, const Indices& indices_of) {
    const ScalableTag<std::uint8_t> d;
    auto v = Zero(d);
    HWY_UNROLL(8)
    for (int k = 0; k < kWindows; ++k) {
      const int entry = kKind == WindowKind::kEven ? k : i * kWindows + k;
      const V indices = indices_of(entry);
      if constexpr (kKind == WindowKind::kShared) {
        v = merge_window(v, load_into_all_lanes(d, source.period + source.from[entry]), indices);
      } else {
        const std::byte* lanes[kLanesPerVector];
        HWY_UNROLL(4)
        for (int lane = 0; lane < kLanesPerVector; ++lane) {
          lanes[lane] =
              kKind == WindowKind::kEven
                  ? source.period + (i * kLanesPerVector + lane) * source.lane_step + source.from[k]
                  : source.period + source.from[entry * kLanesPerVector + lane];
        }
        v = merge_window(v, load_into_lanes(d, lanes), indices);
      }
    }
    return kGivesFloats ? as_floats(v) : v;
  }
};

HWY_NOINLINE void copy_live_elements(const Stage& stage, Frame& frame, std::int64_t column) {
  const ShuffledLoad& table = *stage.shuffle;
  const std::int64_t period = std::ssize(table.offsets);
  const std::byte* const row = frame.ports[stage.a.port];
  frame.held.fill({});
  std::int64_t start = column / period * table.step;
  for (std::int64_t i = 0, phase = column % period; i < frame.live; ++i, ++phase) {
    if (phase == period) {
      phase = 0;
      start += table.step;
    }
    copy_short<8>(row + start + table.offsets[phase], &frame.held[i * stage.itemsize],
                  table.itemsize);
  }
}

/// For a block that may reach past its row. The registers' other elements are 0.
struct LoadPartOfBlock {
  static HWY_INLINE void run(Block& block) {
    copy_live_elements(block.stage, block.frame, block.frame.origin + block.at);
    std::byte* const held = block.frame.held.data();
    for (int i = 0; i < kRegisters && block.stage.shuffle->gives_floats; ++i)
      store(as_floats(load(ScalableTag<std::uint8_t>(), held + i * kVector)), held + i * kVector);
    block.restore(held);
  }
};

template <WindowKind kKind, bool kGivesFloats, int kWindows, bool kIsPeriodic>
struct LoadShuffled {
  static HWY_INLINE const Stage* run(Block& block) {
    const Stage& stage = block.stage;
    const ShuffledLoad& table = *stage.shuffle;
    if (HWY_UNLIKELY(block.frame.live < table.block))
      return block.go_to(run_stage<LoadPartOfBlock>, &stage);
    return block.fill<ReadShuffled<kKind, kGivesFloats, kWindows>>(
        &stage,
        source_at<kKind, kWindows, kIsPeriodic>(table, block.frame.ports[stage.a.port],
                                                block.frame.origin + block.at, stage.registers));
  }
};

/// See ShuffledCopy. Each turn uses the tables of a block's first vectors, whose windows may reach
/// to that block's end. So the last block is always left.
template <WindowKind kKind, bool kGivesFloats, int kWindows>
std::int64_t copy_shuffled(const ShuffledLoad& table, const ShuffledRun& run, Prefetcher& ahead) {
  constexpr bool kIsEven = kKind == WindowKind::kEven;
  constexpr int kEntries = kIsEven ? kWindows : kCopiedVectors * kWindows;
  const std::int64_t blocks = (run.blocks - 1) / kCopiedVectors * kCopiedVectors;
  if (blocks <= 0) return 0;
  const std::int64_t period = std::ssize(table.offsets);
  BlockSource source =
      period > 1 ? source_at<kKind, kWindows, true>(table, run.from, run.column, kRegisters)
                 : source_at<kKind, kWindows, false>(table, run.from, run.column, kRegisters);
  // The compiler sees that no store changes these copies.
  constexpr int kOffsets = kEntries * (kKind == WindowKind::kSeparate ? kLanesPerVector : 1);
  std::int64_t from[kOffsets];
  Vec<ScalableTag<std::uint8_t>> indices[kEntries];
  HWY_UNROLL(32)
  for (int i = 0; i < kOffsets; ++i) from[i] = source.from[i];
  HWY_UNROLL(32)
  for (int i = 0; i < kEntries; ++i)
    indices[i] = LoadU(ScalableTag<std::uint8_t>(), source.indices + i * kVector);
  source.from = from;

  const std::int64_t hop = kCopiedVectors * (table.block / kRegisters) / period * table.step;
  const auto copy = [&](auto streams) TBLOB_INLINE_LAMBDA {
    const Prefetcher::Pace pace{ceil_div(run.pace.steps * kCopiedVectors, 2)};
    Prefetcher own = ahead;
    std::byte* const end = run.to + blocks * kRegisters * kVector;
    for (std::byte* to = run.to; to < end;) {
      if (!own.done()) own.fetch(pace);
      for (int turn = 0; turn < kRegisters / 2; ++turn, source.period += hop) {
        // Hides the sums from GCC, which would keep a pointer for each window on the stack.
        asm("" : "+r"(source.period));
        HWY_UNROLL(4)
        for (int i = 0; i < kCopiedVectors; ++i, to += kVector) {
          const auto given = [&](int entry) TBLOB_INLINE_LAMBDA { return indices[entry]; };
          store_or_stream<decltype(streams)::value>(
              ReadShuffled<kKind, kGivesFloats, kWindows>::vector(source, i, given), to);
        }
      }
    }
    ahead.catch_up(own);
  };
  run.streams ? copy(std::true_type()) : copy(std::false_type());
  return blocks;
}

/// Enters the stages for 1 to `kWindows` windows.
template <WindowKind kKind, bool kGivesFloats, int kWindows>
void add_kind(Kernels& kernels) {
  kernels.shuffled_loads[Kernels::place_of_load(kKind, kGivesFloats, kWindows)] = {
      stage_of<LoadShuffled<kKind, kGivesFloats, kWindows, false>>(),
      stage_of<LoadShuffled<kKind, kGivesFloats, kWindows, kKind != WindowKind::kEven>>(),
      copy_shuffled<kKind, kGivesFloats, kWindows>};
  if constexpr (kWindows > 1) add_kind<kKind, kGivesFloats, kWindows - 1>(kernels);
}

}  // namespace

void add_shuffled_loads(Kernels& kernels) {
  kernels.shuffled_loads = {};
  if constexpr (kHasBytePermute) {
    add_kind<WindowKind::kEven, false, 4>(kernels);
    // Three planes take two windows each to fill four lanes.
    add_kind<WindowKind::kShared, false, kLanesPerVector == 4 ? 6 : 4>(kernels);
    add_kind<WindowKind::kShared, true, 1>(kernels);
  }
  if constexpr (kLanesPerVector > 1) {
    add_kind<WindowKind::kSeparate, false, 2>(kernels);
    add_kind<WindowKind::kSeparate, true, 1>(kernels);
  }
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
