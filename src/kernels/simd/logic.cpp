// Comparisons, classification, selection, and operations on truth values and bits.
#include "kernels/simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

struct EqualOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D d, V a, V b) const {
    return to_bool(d, a == b);
  }
};
struct NotEqualOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D d, V a, V b) const {
    return to_bool(d, Not(a == b));
  }
};
struct LessOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D d, V a, V b) const {
    return to_bool(d, a < b);
  }
};
struct LessEqualOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D d, V a, V b) const {
    return to_bool(d, a <= b);
  }
};
struct GreaterOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D d, V a, V b) const {
    return to_bool(d, a > b);
  }
};
struct GreaterEqualOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D d, V a, V b) const {
    return to_bool(d, a >= b);
  }
};
struct IsFiniteOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D d, V x) const {
    return to_bool(d, IsFinite(x));
  }
};
struct IsInfOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D d, V x) const {
    return to_bool(d, IsInf(x));
  }
};
struct IsNanOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D d, V x) const {
    return to_bool(d, IsNaN(x));
  }
};
struct SignBitOp {
  template <class D, class V>
  HWY_INLINE auto operator()(D d, V x) const {
    return to_bool(d, has_sign_bit(x));
  }
};

struct LogicalAndOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    return Min(Min(a, b), Set(d, 1));
  }
};
struct LogicalOrOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    return Min(Or(a, b), Set(d, 1));
  }
};
struct LogicalXorOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    return Xor(Min(a, Set(d, 1)), Min(b, Set(d, 1)));
  }
};
struct LogicalNotOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V x) const {
    return to_bool(d, x == Zero(d));
  }
};

struct AndOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return And(a, b);
  }
};
struct OrOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b) const {
    return Or(a, b);
  }
};
struct XorOp {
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

struct WhereOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, Vec<D> condition, V a, V b) const {
    const RebindToUnsigned<DFromV<V>> du;
    if constexpr (sizeof(TFromV<V>) == 1) {
      return IfThenElse(condition == Zero(du), b, a);
    } else {
      return IfThenElse(RebindMask(DFromV<V>(), PromoteTo(du, condition) == Zero(du)), b, a);
    }
  }
  template <class D, class V>
  HWY_INLINE Parts<V> operator()(D d, Vec<D> condition, Parts<V> a, Parts<V> b) const {
    return {(*this)(d, condition, a.re, b.re), (*this)(d, condition, a.im, b.im)};
  }
};

/// Selection moves bits, so one kernel serves every dtype of a size.
template <class... T>
void add_where(Kernels& kernels, Types<T...> /*sizes*/) {
  for (int flag = 0; flag < kDTypeCount; ++flag) {
    const auto dtype = static_cast<DType>(flag);
    if (dtype == DType::kBool) continue;  // its bytes need normalising first
    OpKernel& entry = kernels.ops[TB_OP_WHERE][dtype];
    ((entry =
          itemsize(dtype) == sizeof(T) ? OpKernel{Map<WhereOp, T, bool, T, T>::run, dtype} : entry),
     ...);
  }
}

}  // namespace

void add_logic(Kernels& kernels) {
  add_op<EqualOp, 2, Bool>(kernels, TB_OP_EQUAL, kUnsigned + kFloats);
  add_op<NotEqualOp, 2, Bool>(kernels, TB_OP_NOT_EQUAL, kUnsigned + kFloats);
  add_op<AndOp, 2>(kernels, TB_OP_BITWISE_AND, kUnsigned);
  add_op<OrOp, 2>(kernels, TB_OP_BITWISE_OR, kUnsigned);
  add_op<XorOp, 2>(kernels, TB_OP_BITWISE_XOR, kUnsigned);
  add_op<InvertOp, 1>(kernels, TB_OP_BITWISE_INVERT, kUnsigned);
  add_op<ShiftOp<true>, 2>(kernels, TB_OP_BITWISE_LEFT_SHIFT, kUnsigned);
  for (const tb_op op : {TB_OP_EQUAL, TB_OP_NOT_EQUAL, TB_OP_BITWISE_AND, TB_OP_BITWISE_OR,
                         TB_OP_BITWISE_XOR, TB_OP_BITWISE_INVERT, TB_OP_BITWISE_LEFT_SHIFT}) {
    share_with_signed(kernels, op);
  }
  add_op<ShiftOp<false>, 2>(kernels, TB_OP_BITWISE_RIGHT_SHIFT, kIntegers);
  add_op<LessOp, 2, Bool>(kernels, TB_OP_LESS, kReals);
  add_op<LessEqualOp, 2, Bool>(kernels, TB_OP_LESS_EQUAL, kReals);
  add_op<GreaterOp, 2, Bool>(kernels, TB_OP_GREATER, kReals);
  add_op<GreaterEqualOp, 2, Bool>(kernels, TB_OP_GREATER_EQUAL, kReals);
  add_op<IsFiniteOp, 1, Bool>(kernels, TB_OP_ISFINITE, kFloats);
  add_op<IsInfOp, 1, Bool>(kernels, TB_OP_ISINF, kFloats);
  add_op<IsNanOp, 1, Bool>(kernels, TB_OP_ISNAN, kFloats);
  add_op<SignBitOp, 1, Bool>(kernels, TB_OP_SIGNBIT, kFloats);
  add_op<LogicalAndOp, 2>(kernels, TB_OP_LOGICAL_AND, Types<bool>());
  add_op<LogicalOrOp, 2>(kernels, TB_OP_LOGICAL_OR, Types<bool>());
  add_op<LogicalXorOp, 2>(kernels, TB_OP_LOGICAL_XOR, Types<bool>());
  add_op<LogicalNotOp, 1>(kernels, TB_OP_LOGICAL_NOT, Types<bool>());
  add_where(kernels, kUnsigned + Types<std::complex<double>>());
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
