// The stages that only move values: between tensors, the registers and the frame.
#include "kernels/simd/copy_bytes.hpp"
#include "kernels/simd/operations.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

using Bytes = ScalableTag<std::uint8_t>;

struct ReadPlain {
  static HWY_INLINE Register vector(const std::byte* from, int i) {
    return load(Bytes(), from + i * kVector);
  }
};

/// The real or the imaginary parts of complex numbers.
template <class T, bool kImaginary>
struct ReadPart {
  static HWY_INLINE auto vector(const std::byte* from, int i) {
    const ScalableTag<T> d;
    const auto low = load(d, from + 2 * i * kVector);
    const auto high = load(d, from + (2 * i + 1) * kVector);
    return kImaginary ? ConcatOdd(d, high, low) : ConcatEven(d, high, low);
  }
};

struct LoadScalar {
  static HWY_INLINE void run(Block& block) {
    const Register scalar = load(Bytes(), block.in_frame(block.stage.a));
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
      default: block.set(0, repeat_unit<8>(from));
    }
    block.clear_from(1);
  }
};

struct Keep {
  static HWY_INLINE void run(Block& block) {
    std::byte* const to = block.in_frame(block.stage.a);
    switch (block.stage.itemsize) {
      case 1: return store(BroadcastLane<0>(block.get<std::uint8_t>(0)), to);
      case 2: return store(BroadcastLane<0>(block.get<std::uint16_t>(0)), to);
      case 4: return store(BroadcastLane<0>(block.get<std::uint32_t>(0)), to);
      default: return store(BroadcastLane<0>(block.get<std::uint64_t>(0)), to);
    }
  }
};

template <bool kStreams>
struct WritePlain {
  static constexpr bool kIsLoad = false;
  std::byte* to;

  HWY_INLINE explicit WritePlain(const Block& block) : to(block.address(block.stage.a)) {}
  HWY_INLINE void operator()(const Block& block, int i) const {
    store_or_stream<kStreams>(block.registers[i], to + i * kVector);
  }
};

/// Complex numbers, with the real parts from the registers and the imaginary ones from Stage::b.
template <class T>
struct Join {
  template <bool kStreams>
  struct Write {
    static constexpr bool kIsLoad = false;
    std::byte* to;
    KernelInput imaginary;

    HWY_INLINE explicit Write(const Block& block)
        : to(block.address(block.stage.a)), imaginary(block.input(block.stage.b)) {}
    HWY_INLINE void operator()(const Block& block, int i) const {
      const ScalableTag<T> d;
      const auto re = block.get<T>(i);
      const auto im = load(d, imaginary.data + (i * kVector & imaginary.mask));
      store_or_stream<kStreams>(InterleaveWholeLower(d, re, im), to + 2 * i * kVector);
      store_or_stream<kStreams>(InterleaveWholeUpper(d, re, im), to + (2 * i + 1) * kVector);
    }
  };
};

struct Spill {
  static HWY_INLINE void run(Block& block) { block.save(block.in_frame(block.stage.a)); }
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

struct End {
  static HWY_INLINE const Stage* run(Block& /*block*/) { return nullptr; }
};

template <class T>
void add_complex(Kernels& kernels) {
  constexpr DType kComplex = dtype_of<std::complex<T>>;
  kernels.ops[TB_OP_REAL][kComplex].forms = {stage_of<LoadStage<ReadPart<T, false>>>()};
  kernels.ops[TB_OP_IMAG][kComplex].forms = {stage_of<LoadStage<ReadPart<T, true>>>()};
  kernels.ops[kJoin][dtype_of<T>].forms = {stage_of<StoreStage<Join<T>::template Write>>()};
}

}  // namespace

void add_basic_stages(Kernels& kernels) {
#ifdef __OPTIMIZE__
  constexpr int kMostInARow = 48;
#else
  constexpr int kMostInARow = 2;  // each takes kilobytes of stack
#endif
  kernels.basic = {.load = stage_of<LoadStage<ReadPlain>>(),
                   .load_scalar = stage_of<LoadScalar>(),
                   .load_element = stage_of<LoadElement>(),
                   .store = stage_of<StoreStage<WritePlain>>(),
                   .spill = stage_of<Spill>(),
                   .keep = stage_of<Keep>(),
                   .call_kernel = stage_of<CallKernel>(),
                   .pause = stage_of<Pause>(),
                   .resume = stage_of<Resume>(),
                   .end = stage_of<End>(),
                   .most_in_a_row = kMostInARow};
  add_complex<float>(kernels);
  add_complex<double>(kernels);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
