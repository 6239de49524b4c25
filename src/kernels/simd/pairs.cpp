// Sums, differences and products: alone, and for floats also two at a time, as pairs and as
// branches. Each still rounds.
#include "kernels/simd/combiners.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

struct SubtractOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return a - b;
  }
};

/// One half of a pair, by its index into Kernels::pairs.
template <class T, int kIndex>
struct PairedOp : Operand<T, (kIndex & OpStages::kScalar) != 0> {
  HWY_INLINE PairedOp(const Block& block, const Place& place)
      : Operand<T, (kIndex & OpStages::kScalar) != 0>(block, place) {}

  template <class V>
  HWY_INLINE V operator()(V held, int i) const {
    return kIndex == kPairedForms - 1 ? held * held : of(held, (*this)[i]);
  }

  template <class V>
  static HWY_INLINE V of(V held, V other) {
    const DFromV<V> d;
    static_assert(kPairedOps == std::array<Opcode, 3>{TB_OP_ADD, TB_OP_MULTIPLY, TB_OP_SUBTRACT});
    switch (kIndex / 2) {
      case 0: return AddOp()(d, held, other);
      case 1: return MultiplyOp()(d, held, other);
      case 2: return SubtractOp()(d, held, other);
      default: return SubtractOp()(d, other, held);
    }
  }
};

template <class T, int kFirst, int kSecond>
struct PairStage {
  static HWY_INLINE void run(Block& block) {
    const PairedOp<T, kFirst> first(block, block.stage.a);
    const PairedOp<T, kSecond> second(block, block.stage.b);
    HWY_UNROLL(8)
    for (int i = 0; i < kRegisters; ++i) block.set(i, second(first(block.get<T>(i), i), i));
  }
};

template <class T, int kBranch, int kCombining>
struct BranchStage {
  static HWY_INLINE void run(Block& block) {
    const Operand<T, false> source(block, block.stage.a);
    const PairedOp<T, kBranch> branch(block, block.stage.b);
    HWY_UNROLL(8)
    for (int i = 0; i < kRegisters; ++i)
      block.set(i, PairedOp<T, 2 * kCombining>::of(branch(source[i], i), block.get<T>(i)));
  }
};

template <class T, bool kOrEqual, bool kIsReversed, bool kIsOr>
struct TestStage {
  static HWY_INLINE void run(Block& block) {
    const Operand<T, false> source(block, block.stage.a);
    const auto limit = Operand<T, true>(block, block.stage.b)[0];
    HWY_UNROLL(8)
    for (int i = 0; i < kRegisters; ++i) {
      const auto left = kIsReversed ? limit : source[i];
      const auto right = kIsReversed ? source[i] : limit;
      const auto holds = VecFromMask(ScalableTag<T>(), kOrEqual ? left <= right : left < right);
      block.set(i, kIsOr ? Or(holds, block.get<T>(i)) : And(holds, block.get<T>(i)));
    }
  }
};

template <class T, int... kForm, int... kTest>
void add_branches(Kernels& kernels, std::integer_sequence<int, kForm...> /*forms*/,
                  std::integer_sequence<int, kTest...> /*tests*/) {
  BranchStages& branches = kernels.branches[dtype_of<T>];
  ((branches.arithmetic[kForm / 4][kForm % 4] = stage_of<BranchStage<T, kForm / 4, kForm % 4>>()),
   ...);
  ((branches.tests[kTest / 4][kTest / 2 % 2][kTest % 2] =
        stage_of<TestStage<T, kTest / 4 != 0, kTest / 2 % 2 != 0, kTest % 2 != 0>>()),
   ...);
}

template <class T, int... kPair>
void add_all_pairs(Kernels& kernels, std::integer_sequence<int, kPair...> /*pairs*/) {
  ((kernels.pairs[dtype_of<T>][kPair / kPairedForms][kPair % kPairedForms] =
        stage_of<PairStage<T, kPair / kPairedForms, kPair % kPairedForms>>()),
   ...);
}

}  // namespace

void add_pairs(Kernels& kernels) {
  add_stages<AddOp, 2>(kernels, TB_OP_ADD, kUnsigned + kFloats);
  add_stages<SubtractOp, 2>(kernels, TB_OP_SUBTRACT, kUnsigned + kFloats);
  add_stages<MultiplyOp, 2>(kernels, TB_OP_MULTIPLY, kUnsigned + kFloats);
  for (const Opcode opcode : kPairedOps) share_with_signed(kernels, opcode);
  constexpr auto kPairs = std::make_integer_sequence<int, kPairedForms * kPairedForms>();
  add_all_pairs<float>(kernels, kPairs);
  add_all_pairs<double>(kernels, kPairs);
  constexpr auto kForms = std::make_integer_sequence<int, 4 * kPairedForms>();
  add_branches<float>(kernels, kForms, std::make_integer_sequence<int, 8>());
  add_branches<double>(kernels, kForms, std::make_integer_sequence<int, 8>());
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
