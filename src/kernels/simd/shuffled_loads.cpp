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

template <WindowKind kKind, bool kGivesFloats, int kWindows>
struct ReadShuffled {
  static HWY_INLINE auto vector(const BlockSource& source, int i) {
    const ScalableTag<std::uint8_t> d;
    auto v = Zero(d);
    HWY_UNROLL(8)
    for (int k = 0; k < kWindows; ++k) {
      const int entry = kKind == WindowKind::kEven ? k : i * kWindows + k;
      const auto indices = LoadU(d, source.indices + entry * kVector);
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

template <WindowKind kKind, bool kGivesFloats, int kWindows>
struct LoadShuffled {
  static HWY_INLINE const Stage* run(Block& block) {
    const Stage& stage = block.stage;
    const ShuffledLoad& table = *stage.shuffle;
    if (HWY_UNLIKELY(block.frame.live < table.block))
      return block.go_to(run_stage<LoadPartOfBlock>, &stage);
    const std::int64_t column = block.frame.origin + block.at;
    BlockSource source{block.frame.ports[stage.a.port], table.from, table.indices, 0};
    if (kKind == WindowKind::kEven || table.offsets.size() == 1) {
      source.period += column * table.step;
      source.lane_step = table.step * kWindow >> std::countr_zero(stage.itemsize);
    } else {
      const auto periods = static_cast<std::int64_t>(column * table.periods_per_element >> 32);
      const std::int64_t phase = column - periods * std::ssize(table.offsets);
      const std::int64_t entry = phase * stage.registers * kWindows;
      source.period += periods * table.step;
      source.from += entry * (kKind == WindowKind::kSeparate ? kLanesPerVector : 1);
      source.indices += entry * kVector;
    }
    return block.fill<ReadShuffled<kKind, kGivesFloats, kWindows>>(&stage, source);
  }
};

/// Enters the stages for 1 to `kWindows` windows.
template <WindowKind kKind, bool kGivesFloats, int kWindows>
void add_kind(Kernels& kernels) {
  kernels.shuffled_loads[Kernels::place_of_load(kKind, kGivesFloats, kWindows)] =
      stage_of<LoadShuffled<kKind, kGivesFloats, kWindows>>();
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
