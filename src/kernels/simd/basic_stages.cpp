// The stages that only move values: between tensors, the registers and the frame.
#include "kernels/simd/copy_bytes.hpp"
#include "kernels/simd/operations.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

using Bytes = ScalableTag<std::uint8_t>;

struct ReadPlain {
  static HWY_INLINE auto vector(const std::byte* from, int i) {
    return load(Bytes(), from + i * kVector);
  }
};

struct LoadScalar {
  static HWY_INLINE void run(Block& block) {
    const auto scalar = load(Bytes(), block.in_frame(block.stage.a));
    HWY_UNROLL(8)
    for (int i = 0; i < kRegisters; ++i) block.set(i, scalar);
  }
};

struct LoadElement {
  static HWY_INLINE void run(Block& block) {
    const std::byte* const from = block.address(block.stage.a);
    switch (block.stage.itemsize) {
      case 1: block.set(0, repeat_unit<1>(from)); break;
      case 2: block.set(0, repeat_unit<2>(from)); break;
      case 4: block.set(0, repeat_unit<4>(from)); break;
      case 8: block.set(0, repeat_unit<8>(from)); break;
      default: block.set(0, repeat_unit<16>(from));
    }
    block.clear_from<1>();
  }
};

struct Keep {
  static HWY_INLINE void run(Block& block) {
    std::byte* const to = block.in_frame(block.stage.a);
    switch (block.stage.itemsize) {
      case 1: return store(BroadcastLane<0>(block.get<std::uint8_t>(0)), to);
      case 2: return store(BroadcastLane<0>(block.get<std::uint16_t>(0)), to);
      case 4: return store(BroadcastLane<0>(block.get<std::uint32_t>(0)), to);
      case 8: return store(BroadcastLane<0>(block.get<std::uint64_t>(0)), to);
      default: return store(BroadcastBlock<0>(block.get<std::uint64_t>(0)), to);
    }
  }
};

template <bool kStreams>
struct WritePlain {
  std::byte* to;

  HWY_INLINE WritePlain(const Block& block, const Stage& store) : to(block.address(store.a)) {}
  HWY_INLINE void operator()(const Block& block, int i) const {
    store_or_stream<kStreams>(block.get<std::uint8_t>(i), to + i * kVector);
  }
};

struct Pause {
  static HWY_INLINE const Stage* run(Block& block) {
    block.save(block.frame.held.data());
    return &block.stage + 1;
  }
};

struct Resume {
  static HWY_INLINE void run(Block& block) { block.restore(block.frame.held.data()); }
};

struct Moves {
  static HWY_INLINE const Stage* run(Block& block) {
    const Stage* stage = &block.stage;
    if (stage->opcode == kStore) store_block<WritePlain>(block, *stage++);
    if (stage->opcode == kSpill) block.save(block.in_frame(stage++->a));
    if (HWY_LIKELY(stage->is_whole(kLoad))) {
      block.restore(block.address(stage->a));
      return block.go_to(stage + 1);
    }
    if (stage->opcode == kLoad) return block.fill<ReadPlain>(stage, block.address(stage->a));
    if (stage->opcode == kEnd) return nullptr;
    return block.go_to(stage);
  }
};

}  // namespace

TBLOB_STAGE_CALL const Stage* run_moves(const Stage* stage, Frame* frame, std::int64_t at,
                                        Argument r0, Argument r1, Argument r2, Argument r3,
                                        Argument r4, Argument r5, Argument r6, Argument r7) {
  const Block block(*stage, *frame, at, r0, r1, r2, r3, r4, r5, r6, r7);
  // The last store is apart, since GCC would copy all registers on the way to the other moves.
  if (stage->opcode != kStore || stage[1].opcode != kEnd)
    return block.go_to(run_stage<Moves>, stage);
  store_block<WritePlain>(block, *stage);
  return nullptr;
}

void add_basic_stages(Kernels& kernels) {
#ifdef __OPTIMIZE__
  constexpr int kMostInARow = 48;
#else
  constexpr int kMostInARow = 2;  // each takes kilobytes of stack
#endif
  kernels.basic = {.load_scalar = stage_of<LoadScalar>(),
                   .load_element = stage_of<LoadElement>(),
                   .keep = stage_of<Keep>(),
                   .call_kernel = stage_of<CallKernel>(),
                   .pause = stage_of<Pause>(),
                   .resume = stage_of<Resume>(),
                   .most_in_a_row = kMostInARow};
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
