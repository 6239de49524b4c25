// The calling convention of stages (see kernels/stage.hpp), which no other file needs to know.
#pragma once

#include "kernels/simd/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

using Register = Vec<ScalableTag<std::uint8_t>>;

/// Returns the stage at which the driver goes on, or null at the end.
using TypedStage = const Stage* (*)(const Stage* stage, Frame* frame, std::int64_t at, Register r0,
                                    Register r1, Register r2, Register r3, Register r4, Register r5,
                                    Register r6, Register r7);

/// All that the body of a stage sees. It is taken apart when compiling, and is never in memory.
struct Block {
  const Stage& stage;
  Frame& frame;
  std::int64_t at;  ///< The first element's place in its row.
  Register registers[kRegisters];

  template <class T>
  HWY_INLINE auto get(int i) const {
    return BitCast(ScalableTag<T>(), registers[i]);
  }
  template <class V>
  HWY_INLINE void set(int i, V v) {
    registers[i] = BitCast(ScalableTag<std::uint8_t>(), v);
  }

  HWY_INLINE std::byte* in_frame(const Place& place) const {
    return reinterpret_cast<std::byte*>(&frame) + place.offset;
  }
  HWY_INLINE std::byte* address(const Place& place) const {
    return frame.ports[place.port] + place.offset + at * place.step;
  }
  HWY_INLINE KernelInput input(const Place& place) const {
    return {address(place), place.is_scalar ? 0 : -1};
  }

  HWY_INLINE void save(std::byte* to) const {
    HWY_UNROLL(8)
    for (int i = 0; i < kRegisters; ++i) store(registers[i], to + i * kVector);
  }
  HWY_INLINE void restore(const std::byte* from) {
    HWY_UNROLL(8)
    for (int i = 0; i < kRegisters; ++i)
      set(i, load(ScalableTag<std::uint8_t>(), from + i * kVector));
  }

  /// Zeroes the registers from `first` on. Old bits might read as subnormals, which are slow.
  HWY_INLINE void clear_from(int first) {
    HWY_UNROLL(8)
    for (int i = first; i < kRegisters; ++i) set(i, Zero(ScalableTag<std::uint8_t>()));
  }

  /// Calls `visit(*this, i)` for each register that a load fills or a store writes.
  template <int kFirst = 0, int kEnd = 1, class Visit>
  HWY_INLINE void for_each_used(const Visit& visit) {
    HWY_UNROLL(8)
    for (int i = kFirst; i < kEnd; ++i) visit(*this, i);
    if constexpr (kEnd < kRegisters) {
      if (HWY_LIKELY(stage.registers > kEnd)) return for_each_used<kEnd, 2 * kEnd>(visit);
      if constexpr (Visit::kIsLoad) clear_from(kEnd);
    }
  }

  HWY_INLINE const Stage* go_to(TypedStage function, const Stage* next) const {
    const Register* r = registers;
    return function(next, &frame, at, r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7]);
  }
  HWY_INLINE const Stage* go_to(const Stage* next) const {
    return go_to(reinterpret_cast<TypedStage>(next->function), next);
  }
};

/// `Body::run(block)` changes the registers. If it returns a stage, that ends this chain of calls.
template <class Body>
HWY_NOINLINE const Stage* run_stage(const Stage* stage, Frame* frame, std::int64_t at, Register r0,
                                    Register r1, Register r2, Register r3, Register r4, Register r5,
                                    Register r6, Register r7) {
  Block block{*stage, *frame, at, {r0, r1, r2, r3, r4, r5, r6, r7}};
  if constexpr (std::is_void_v<decltype(Body::run(block))>) {
    Body::run(block);
    return block.go_to(stage + 1);
  } else {
    return Body::run(block);
  }
}

template <class Body>
StageFunction stage_of() {
  return reinterpret_cast<StageFunction>(static_cast<TypedStage>(run_stage<Body>));
}

/// Runs a list of stages on one block.
HWY_INLINE void run_stages(const Stage* next, Frame& frame, std::int64_t at) {
  do {
    Block block{*next, frame, at, {}};
    block.clear_from(0);
    next = block.go_to(next);
  } while (HWY_UNLIKELY(next != nullptr));
}

/// A load: `Read::vector(from, i)` gives register i.
template <class Read>
struct LoadStage {
  static constexpr bool kIsLoad = true;
  const std::byte* from;

  HWY_INLINE void operator()(Block& block, int i) const { block.set(i, Read::vector(from, i)); }
  static HWY_INLINE void run(Block& block) {
    block.for_each_used(LoadStage{block.address(block.stage.a)});
  }
};

/// `to` is aligned to the vector's size if `kStreams`.
template <bool kStreams, class V>
HWY_INLINE void store_or_stream(V v, std::byte* to) {
  if constexpr (kStreams) {
    stream(v, to);
  } else {
    store(v, to);
  }
}

/// A store: `Write<streams>(block)` is called for each register.
template <template <bool> class Write>
struct StoreStage {
  static HWY_INLINE void run(Block& block) {
    if (block.frame.streams) return block.for_each_used(Write<true>(block));
    block.for_each_used(Write<false>(block));
  }
};

struct CallKernel {
  static HWY_INLINE void run(Block& block) {
    const Stage& stage = block.stage;
    std::byte* const held = block.frame.held.data();
    block.save(held);
    stage.kernel(held, block.frame.live * stage.itemsize, block.input(stage.a),
                 block.input(stage.b));
    block.restore(held);
  }
};

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
