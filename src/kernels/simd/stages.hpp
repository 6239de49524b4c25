// The calling convention of stages (see kernels/stage.hpp), which no other file needs to know.
#pragma once

#include "kernels/simd/simd.hpp"

// Win64's own convention passes vectors through memory, which would undo what stages are for.
#if defined(_WIN64) && HWY_ARCH_X86
#define TBLOB_STAGE_CALL __attribute__((sysv_abi))
#else
#define TBLOB_STAGE_CALL
#endif

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

/// The compiler's own vector type. GCC would pass Highway's, which is a struct, through the stack.
using Register = std::uint8_t __attribute__((vector_size(kVector)));

// Clang passes a vector of over 16 bytes through the stack unless the compiler's flags enable its
// width, and simd.hpp tells why they must not. A matrix of the same bytes stays in a register.
#if defined(__clang__) && HWY_MAX_BYTES > 16
using Argument = std::int32_t __attribute__((matrix_type(kVector / 4, 1)));
#else
using Argument = Register;
#endif

/// Between a Register and an Argument. Clang's own bit_cast refuses a matrix.
template <class To, class From>
HWY_INLINE To same_bits(From from) {
  To to;
  __builtin_memcpy(&to, &from, kVector);
  return to;
}

/// Keeps the loads that pass through it in the order of the source. GCC likes to reverse them, and
/// an AMD Zen 4 then reads main memory at a third of its speed.
template <class V>
HWY_INLINE V in_order(V v) {
#if HWY_ARCH_X86
  auto bits = __builtin_bit_cast(Register, v);
  asm volatile("" : "+v"(bits));
  return __builtin_bit_cast(V, bits);
#else
  return v;
#endif
}

/// Returns the stage at which the driver goes on, or null at the end.
using TypedStage = const Stage*(TBLOB_STAGE_CALL*)(const Stage* stage, Frame* frame,
                                                   std::int64_t at, Argument r0, Argument r1,
                                                   Argument r2, Argument r3, Argument r4,
                                                   Argument r5, Argument r6, Argument r7);

/// The one function behind spills, plain loads and stores, and the end. It does several in a row.
TBLOB_STAGE_CALL const Stage* run_moves(const Stage* stage, Frame* frame, std::int64_t at,
                                        Argument r0, Argument r1, Argument r2, Argument r3,
                                        Argument r4, Argument r5, Argument r6, Argument r7);

/// All that the body of a stage sees. It is taken apart when compiling, and is never in memory.
struct Block {
  const Stage& stage;
  Frame& frame;
  std::int64_t at;  ///< The first element's place in its row.
  Register registers[kRegisters];

  template <class... R>
  HWY_INLINE Block(const Stage& stage, Frame& frame, std::int64_t at, R... values)
      : stage(stage), frame(frame), at(at) {
    [[maybe_unused]] int i = 0;
    ((registers[i++] = same_bits<Register>(values)), ...);
  }

  template <class T>
  HWY_INLINE auto get(int i) const {
    return __builtin_bit_cast(Vec<ScalableTag<T>>, registers[i]);
  }
  template <class V>
  HWY_INLINE void set(int i, V v) {
    registers[i] = __builtin_bit_cast(Register, v);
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
    for (int i = 0; i < kRegisters; ++i) store(get<std::uint8_t>(i), to + i * kVector);
  }
  HWY_INLINE void restore(const std::byte* from) {
    HWY_UNROLL(8)
    for (int i = 0; i < kRegisters; ++i)
      set(i, in_order(load(ScalableTag<std::uint8_t>(), from + i * kVector)));
  }

  /// Zeroes the registers from `kFirst` on. Old bits might read as subnormals, which are slow.
  template <int kFirst>
  HWY_INLINE void clear_from() {
    if constexpr (kFirst < kRegisters) {
      set(kFirst, Zero(ScalableTag<std::uint8_t>()));
      clear_from<kFirst + 1>();
    }
  }

  /// Fills as many registers as `load` says, from `Read::vector(from, i)`, and goes on after it.
  /// Each count has its own jump: where paths meet, GCC would pass the registers through memory.
  template <class Read, int kIndex = 0, class Source>
  HWY_INLINE const Stage* fill(const Stage* load, const Source from) {
    if constexpr (kIndex < kRegisters) {
      if (!std::has_single_bit(unsigned{kIndex}) || HWY_LIKELY(load->registers != kIndex)) {
        set(kIndex, Read::vector(from, kIndex));
        return fill<Read, kIndex + 1>(load, from);
      }
    }
    clear_from<kIndex>();
    return go_to(load + 1);
  }

  /// Calls `write(*this, i)` for as many registers as `store` says.
  template <int kIndex = 0, class Write>
  HWY_INLINE void drain(const Stage& store, const Write& write) const {
    if constexpr (kIndex < kRegisters) {
      if (std::has_single_bit(unsigned{kIndex}) && HWY_UNLIKELY(store.registers == kIndex)) return;
      write(*this, kIndex);
      drain<kIndex + 1>(store, write);
    }
  }

  HWY_INLINE const Stage* go_to(TypedStage function, const Stage* next) const {
    const auto r = [this](int i) TBLOB_INLINE_LAMBDA { return same_bits<Argument>(registers[i]); };
    return function(next, &frame, at, r(0), r(1), r(2), r(3), r(4), r(5), r(6), r(7));
  }
  /// An indirect jump takes longer than most stages' work, so the commonest get a direct one.
  HWY_INLINE const Stage* go_to(const Stage* next) const {
    if (next->function == nullptr) return go_to(run_moves, next);
    return go_to(reinterpret_cast<TypedStage>(next->function), next);
  }
};

/// `Body::run(block)` changes the registers. If it returns a stage, that ends this chain of calls.
template <class Body>
HWY_NOINLINE TBLOB_STAGE_CALL const Stage* run_stage(const Stage* stage, Frame* frame,
                                                     std::int64_t at, Argument r0, Argument r1,
                                                     Argument r2, Argument r3, Argument r4,
                                                     Argument r5, Argument r6, Argument r7) {
  Block block(*stage, *frame, at, r0, r1, r2, r3, r4, r5, r6, r7);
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
  const auto r = same_bits<Argument>(Register{});
  do {
    next = next->function == nullptr ? run_moves(next, &frame, at, r, r, r, r, r, r, r, r)
                                     : reinterpret_cast<TypedStage>(next->function)(
                                           next, &frame, at, r, r, r, r, r, r, r, r);
  } while (HWY_UNLIKELY(next != nullptr));
}

/// Runs stages on the block at `from`, up to the first that returns. `next` has a function.
HWY_INLINE const Stage* load_and_run(const std::byte* from, const Stage* next, Frame& frame,
                                     std::int64_t at) {
  Block block(*next, frame, at);
  block.restore(from);
  return block.go_to(reinterpret_cast<TypedStage>(next->function), next);
}

/// A load: `Read::vector(from, i)` gives register i.
template <class Read>
struct LoadStage {
  static HWY_INLINE const Stage* run(Block& block) {
    return block.fill<Read>(&block.stage, block.address(block.stage.a));
  }
};

/// Stores through `Write<streams>`.
template <template <bool> class Write>
HWY_INLINE void store_block(const Block& block, const Stage& store) {
  if (block.frame.streams) return block.drain(store, Write<true>(block, store));
  block.drain(store, Write<false>(block, store));
}

/// Runs the stage's kernel on Frame::held. Within a stage, the argument on its stack would keep
/// Clang from ending it with a jump.
HWY_NOINLINE inline void run_kernel_on_held(const Stage& stage, Frame& frame, std::int64_t at) {
  const Block block(stage, frame, at);
  std::byte* const held = frame.held.data();
  stage.kernel(
      {held, held, block.input(stage.a), block.input(stage.b), frame.live * stage.itemsize, false});
}

struct CallKernel {
  static HWY_INLINE void run(Block& block) {
    block.save(block.frame.held.data());
    run_kernel_on_held(block.stage, block.frame, block.at);
    block.restore(block.frame.held.data());
  }
};

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
