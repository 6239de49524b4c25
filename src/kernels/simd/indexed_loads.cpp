// The stages of kLookUp. Stage::a has the positions, and Stage::b the table.
#include "kernels/simd/entries.hpp"
#include "kernels/simd/stages.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

template <class Position, class Entry>
struct IndexedLoad {
  struct Source {
    const std::byte* table;
    const std::byte* positions;
  };

  static HWY_INLINE auto vector(Source from, int i) {
    constexpr std::int64_t kStep = kVector / sizeof(Entry) * sizeof(Position);
    return entries_at<Position, Entry>(from.table, from.positions + i * kStep);
  }
  static HWY_INLINE const Stage* run(Block& block) {
    const Stage& stage = block.stage;
    return block.fill<IndexedLoad>(&stage,
                                   Source{block.frame.ports[stage.b.port], block.address(stage.a)});
  }
};

template <class Position>
std::array<StageFunction, 2> indexed_loads_by() {
  return {stage_of<IndexedLoad<Position, std::uint32_t>>(),
          stage_of<IndexedLoad<Position, std::uint64_t>>()};
}

}  // namespace

void add_indexed_loads(Kernels& kernels) {
  kernels.indexed_loads = {indexed_loads_by<std::uint8_t>(), indexed_loads_by<std::uint32_t>()};
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
