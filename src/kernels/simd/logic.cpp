// Comparisons, classification, selection, and operations on bits. Truth values are masks here: see
// lower/masks.hpp.
#include "kernels/simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

struct EqualOp : Commutative {
  template <class D, class V>
  HWY_INLINE auto operator()(D /*d*/, V a, V b) const {
    return a == b;
  }
};
struct NotEqualOp : Commutative {
  template <class D, class V>
  HWY_INLINE auto operator()(D /*d*/, V a, V b) const {
    return Not(a == b);
  }
};
struct LessOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D /*d*/, V a, V b) const {
    return a < b;
  }
};
struct LessEqualOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D /*d*/, V a, V b) const {
    return a <= b;
  }
};
struct IsFiniteOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D /*d*/, V x) const {
    return IsFinite(x);
  }
};
struct IsInfOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D /*d*/, V x) const {
    return IsInf(x);
  }
};
struct IsNanOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D /*d*/, V x) const {
    return IsNaN(x);
  }
};
struct SignBitOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D /*d*/, V x) const {
    return has_sign_bit(x);
  }
};

struct AndOp : Commutative {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return And(a, b);
  }
};
struct OrOp : Commutative {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return Or(a, b);
  }
};
struct XorOp : Commutative {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return Xor(a, b);
  }
};
struct InvertOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V x) const {
    return Not(x);
  }
};

/// A count that is negative or past the width shifts everything out.
template <bool kLeft>
struct ShiftOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x, V count) const {
    const auto most = splat(RebindToUnsigned<D>(), 8 * sizeof(TFromV<V>) - 1);
    const V clamped = BitCast(d, Min(as_unsigned(count), most));
    if constexpr (kLeft) {
      return IfThenElseZero(clamped == count, Shl(x, clamped));
    } else if constexpr (std::is_signed_v<TFromV<V>>) {
      return Shr(x, clamped);
    } else {
      return IfThenElseZero(clamped == count, Shr(x, clamped));
    }
  }
};

/// The same by a scalar, which has instructions of its own and needs only one test.
template <bool kLeft, class T>
struct ShiftByScalar {
  static HWY_INLINE void run(Block& block) {
    constexpr unsigned kMost = 8 * sizeof(T) - 1;
    hwy::MakeUnsigned<T> count = 0;
    std::memcpy(&count, block.in_frame(block.stage.a), sizeof(count));
    if (HWY_UNLIKELY(count > kMost)) {
      if (kLeft || std::is_unsigned_v<T>) return block.clear_from<0>();
      count = kMost;
    }
    HWY_UNROLL(8)
    for (int i = 0; i < kRegisters; ++i) {
      block.set(i, kLeft ? ShiftLeftSame(block.get<T>(i), static_cast<int>(count))
                         : ShiftRightSame(block.get<T>(i), static_cast<int>(count)));
    }
  }
};

template <bool kLeft, class... T>
void add_shift(Kernels& kernels, tb_op op, Types<T...> types) {
  add_kernel<ShiftOp<kLeft>, 2>(kernels, op, types);
  ((kernels.ops[op][dtype_of<T>].is_slower_alone = true), ...);
  ((kernels.ops[op][dtype_of<T>].forms[OpStages::kScalar] = stage_of<ShiftByScalar<kLeft, T>>()),
   ...);
}

struct WhereOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V mask, V a, V b) const {
    return IfVecThenElse(mask, a, b);
  }
};

/// For an operation on bits, whose stages serve every dtype.
template <class Op, int kArguments>
void add_for_all_dtypes(Kernels& kernels, tb_op op) {
  kernels.ops[op].entries.fill(
      {forms_of<Op, std::uint32_t, kArguments>(), run_kernel<Op, std::uint32_t, kArguments>});
}

}  // namespace

void add_logic(Kernels& kernels) {
  add_for_all_dtypes<AndOp, 2>(kernels, TB_OP_BITWISE_AND);
  add_for_all_dtypes<OrOp, 2>(kernels, TB_OP_BITWISE_OR);
  add_for_all_dtypes<XorOp, 2>(kernels, TB_OP_BITWISE_XOR);
  add_for_all_dtypes<InvertOp, 1>(kernels, TB_OP_BITWISE_INVERT);
  add_for_all_dtypes<WhereOp, 3>(kernels, TB_OP_WHERE);
  add_shift<true>(kernels, TB_OP_BITWISE_LEFT_SHIFT, kUnsigned);
  add_shift<false>(kernels, TB_OP_BITWISE_RIGHT_SHIFT, kIntegers);
  add_stages<EqualOp, 2>(kernels, TB_OP_EQUAL, kUnsigned + kFloats);
  add_stages<NotEqualOp, 2>(kernels, TB_OP_NOT_EQUAL, kUnsigned + kFloats);
  for (const tb_op op : {TB_OP_EQUAL, TB_OP_NOT_EQUAL, TB_OP_BITWISE_LEFT_SHIFT})
    share_with_signed(kernels, op);
  add_stages<LessOp, 2>(kernels, TB_OP_LESS, kReals);
  add_stages<LessEqualOp, 2>(kernels, TB_OP_LESS_EQUAL, kReals);
  add_stages<IsFiniteOp, 1>(kernels, TB_OP_ISFINITE, kFloats);
  add_stages<IsInfOp, 1>(kernels, TB_OP_ISINF, kFloats);
  add_stages<IsNanOp, 1>(kernels, TB_OP_ISNAN, kFloats);
  add_stages<SignBitOp, 1>(kernels, TB_OP_SIGNBIT, kFloats);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
