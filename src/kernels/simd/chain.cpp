// Two steps of float arithmetic in one kernel. Each still rounds, so only the time changes: alone,
// such a step spends most of it on loading, storing and looping.
#include "kernels/simd/map.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

template <tb_op kOp, class V>
HWY_INLINE V compute(V a, V b) {
  if constexpr (kOp == TB_OP_ADD) return a + b;
  if constexpr (kOp == TB_OP_SUBTRACT) return a - b;
  if constexpr (kOp == TB_OP_MULTIPLY) return a * b;
  return a / b;
}

template <tb_op kFirst, tb_op kSecond, bool kFirstOnRight>
struct ChainedOp : Cheap {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b, V c) const {
    const V first = compute<kFirst>(a, b);
    return kFirstOnRight ? compute<kSecond>(c, first) : compute<kSecond>(first, c);
  }
};

template <class T, tb_op kFirst, tb_op kSecond>
void add_pair(Kernels& kernels) {
  constexpr bool kCommutes = kSecond == TB_OP_ADD || kSecond == TB_OP_MULTIPLY;
  kernels.chained[kFirst][kSecond][0][dtype_of<T>] =
      Map<ChainedOp<kFirst, kSecond, false>, T, T, T, T>::run;
  kernels.chained[kFirst][kSecond][1][dtype_of<T>] =
      Map<ChainedOp<kFirst, kSecond, !kCommutes>, T, T, T, T>::run;
}

template <class T, tb_op... kFirst>
void add_pairs(Kernels& kernels) {
  (add_pair<T, kFirst, TB_OP_ADD>(kernels), ...);
  (add_pair<T, kFirst, TB_OP_SUBTRACT>(kernels), ...);
  (add_pair<T, kFirst, TB_OP_MULTIPLY>(kernels), ...);
  (add_pair<T, kFirst, TB_OP_DIVIDE>(kernels), ...);
}

}  // namespace

void add_chained(Kernels& kernels) {
  add_pairs<float, TB_OP_ADD, TB_OP_SUBTRACT, TB_OP_MULTIPLY>(kernels);
  add_pairs<double, TB_OP_ADD, TB_OP_SUBTRACT, TB_OP_MULTIPLY>(kernels);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
