// Stages for the most used functions. Each tests the whole block once for special values. Without
// any, it computes in the registers and skips their handling, with the bits that the kernel gives.
#include "kernels/simd/math/hyperbolic.hpp"
#include "kernels/simd/math/trig.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// An argument is plain if its key, an unsigned integer, is below the bound. This key is its
/// magnitude's bits.
struct ByMagnitude {
  template <class V>
  static HWY_INLINE auto key(V x) {
    return as_unsigned(Abs(x));
  }
};

struct Exp : ByMagnitude {
  template <class T>
  static constexpr T kBound = math::kPlainExp<T>;
  template <class V>
  static HWY_INLINE V of(V x) {
    return math::plain_exp(x);
  }
};
struct Sigmoid : Exp {
  template <class V>
  static HWY_INLINE V of(V x) {
    return math::sigmoid<true>(x);
  }
};
struct Silu : Exp {
  template <class V>
  static HWY_INLINE V of(V x) {
    return math::silu<true>(x);
  }
};
/// Its clamp takes no longer than a test would, so every block is plain.
struct Tanh {
  template <class V>
  static HWY_INLINE V of(V x) {
    return math::tanh(x);
  }
};
struct Sin : ByMagnitude {
  template <class T>
  static constexpr T kBound = math::Quadrant<Vec<ScalableTag<T>>>::kLargest;
  template <class V>
  static HWY_INLINE V of(V x) {
    return math::Sine::plain(x);
  }
};
struct Cos : Sin {
  template <class V>
  static HWY_INLINE V of(V x) {
    return math::Cosine::plain(x);
  }
};

struct Log {
  /// It wraps around for zeros and subnormals, and is large for all that is negative.
  template <class V>
  static HWY_INLINE auto key(V x) {
    return as_unsigned(x) - as_unsigned(math::constant<V>(std::numeric_limits<TFromV<V>>::min()));
  }
  template <class T>
  static constexpr T kBound = std::numeric_limits<T>::max() / 4;
  template <class V>
  static HWY_INLINE V of(V x) {
    return math::plain_log(x);
  }
};

/// As many as leave registers for their intermediate values. Float64's chains are the longer.
template <class T>
constexpr int kBatchParts = kVector == 64 || HWY_ARCH_ARM_A64 ? 8 : sizeof(T) / 2;

template <class Function, class T>
struct ShortPath {
  /// Only the upper 32 bits of each key count, since AVX2 has no maximum of 64-bit lanes.
  static HWY_INLINE bool is_plain(const Block& block) {
    const ScalableTag<std::uint32_t> words;
    auto most = Zero(words);
    HWY_UNROLL(8)
    for (int i = 0; i < kRegisters; ++i)
      most = Max(most, BitCast(words, Function::key(block.get<T>(i))));
    using Bits = hwy::MakeUnsigned<T>;
    constexpr Bits kUpper = ~Bits{0} << (8 * sizeof(T) - 32);
    const ScalableTag<Bits> d;
    return AllTrue(
        d, BitCast(d, most) < Set(d, std::bit_cast<Bits>(Function::template kBound<T>) & kUpper));
  }

  static HWY_INLINE const Stage* run(Block& block) {
    if constexpr (!std::is_same_v<Function, Tanh>) {
      if (HWY_UNLIKELY(!is_plain(block))) return block.go_to(run_stage<CallKernel>, &block.stage);
    }
    HWY_UNROLL(8)
    for (int first = 0; first < kRegisters; first += kBatchParts<T>) {
      Batch<Vec<ScalableTag<T>>, kBatchParts<T>> batch;
      HWY_UNROLL(8)
      for (int i = 0; i < kBatchParts<T>; ++i) batch.parts[i] = block.get<T>(first + i);
      batch = Function::of(batch);
      HWY_UNROLL(8)
      for (int i = 0; i < kBatchParts<T>; ++i) block.set(first + i, batch[i]);
    }
    return block.go_to(&block.stage + 1);
  }
};

template <class Function>
void add_short_path(Kernels& kernels, tb_op op) {
  kernels.ops[op][DType::kFloat32].forms = {stage_of<ShortPath<Function, float>>()};
  kernels.ops[op][DType::kFloat64].forms = {stage_of<ShortPath<Function, double>>()};
  // The kernels of the others spend next to nothing on special values.
  constexpr bool kSaves = std::is_base_of_v<Exp, Function> || std::is_same_v<Log, Function>;
  kernels.ops[op][DType::kFloat32].is_slower_alone =
      kernels.ops[op][DType::kFloat64].is_slower_alone = kSaves;
}

}  // namespace

void add_short_paths(Kernels& kernels) {
  add_short_path<Exp>(kernels, TB_OP_EXP);
  add_short_path<Log>(kernels, TB_OP_LOG);
  add_short_path<Sin>(kernels, TB_OP_SIN);
  add_short_path<Cos>(kernels, TB_OP_COS);
  add_short_path<Tanh>(kernels, TB_OP_TANH);
  add_short_path<Sigmoid>(kernels, TB_OP_SIGMOID);
  add_short_path<Silu>(kernels, TB_OP_SILU);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
