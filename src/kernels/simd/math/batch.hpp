// Several vectors that act as one, each operation being done on all of them before the next.
//
// A math function is a long chain of dependent instructions, and a core looks too little ahead to
// overlap many such chains by itself. Called on a batch, the same source interleaves them.
#pragma once

#include "kernels/simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

// NOLINTBEGIN(bugprone-macro-parentheses): decltype needs the expression as it is
#define TBLOB_FOR_EACH_PART(expression)                     \
  [[maybe_unused]] constexpr int i = 0;                     \
  Batch<decltype(expression), N> result;                    \
  HWY_UNROLL(8)                                             \
  for (int i = 0; i < N; ++i) result.parts[i] = expression; \
  return result
// NOLINTEND(bugprone-macro-parentheses)

/// Of vectors or of masks.
template <class V, int N>
struct Batch {
  V parts[N];

  HWY_INLINE V operator[](int i) const { return parts[i]; }
};

/// Only the operations that the short paths use. Each is declared beside Highway's, not over it.
namespace math {

/// Clang would undo the interleaving, to save registers.
template <class V>
HWY_INLINE V in_turn(V v) {
#ifdef __clang__
  return in_order(v);
#else
  return v;
#endif
}

// clang-format off
using hwy::HWY_NAMESPACE::Abs, hwy::HWY_NAMESPACE::And, hwy::HWY_NAMESPACE::IfThenElse,
    hwy::HWY_NAMESPACE::MulAdd, hwy::HWY_NAMESPACE::MulSub, hwy::HWY_NAMESPACE::Neg,
    hwy::HWY_NAMESPACE::NegMulAdd, hwy::HWY_NAMESPACE::ShiftLeft, hwy::HWY_NAMESPACE::ShiftRight,
    hwy::HWY_NAMESPACE::Xor, TBLOB_ISA::as_signed, TBLOB_ISA::as_unsigned, TBLOB_ISA::has_sign_bit,
    TBLOB_ISA::at_least, TBLOB_ISA::at_most;

template <class V, int N> HWY_INLINE auto Abs(Batch<V, N> a) { TBLOB_FOR_EACH_PART(Abs(a[i])); }
template <class V, int N> HWY_INLINE auto Neg(Batch<V, N> a) { TBLOB_FOR_EACH_PART(Neg(a[i])); }
template <class V, int N> HWY_INLINE auto as_signed(Batch<V, N> a) { TBLOB_FOR_EACH_PART(as_signed(a[i])); }
template <class V, int N> HWY_INLINE auto as_unsigned(Batch<V, N> a) { TBLOB_FOR_EACH_PART(as_unsigned(a[i])); }
template <class V, int N> HWY_INLINE auto has_sign_bit(Batch<V, N> a) { TBLOB_FOR_EACH_PART(has_sign_bit(a[i])); }
template <int kBits, class V, int N> HWY_INLINE auto ShiftLeft(Batch<V, N> a) { TBLOB_FOR_EACH_PART(ShiftLeft<kBits>(a[i])); }
template <int kBits, class V, int N> HWY_INLINE auto ShiftRight(Batch<V, N> a) { TBLOB_FOR_EACH_PART(ShiftRight<kBits>(a[i])); }
template <class V, int N> HWY_INLINE auto And(Batch<V, N> a, Batch<V, N> b) { TBLOB_FOR_EACH_PART(And(a[i], b[i])); }
template <class V, int N> HWY_INLINE auto Xor(Batch<V, N> a, Batch<V, N> b) { TBLOB_FOR_EACH_PART(Xor(a[i], b[i])); }
template <class V, int N> HWY_INLINE auto at_least(Batch<V, N> a, Batch<V, N> b) { TBLOB_FOR_EACH_PART(at_least(a[i], b[i])); }
template <class V, int N> HWY_INLINE auto at_most(Batch<V, N> a, Batch<V, N> b) { TBLOB_FOR_EACH_PART(at_most(a[i], b[i])); }
template <class V, int N> HWY_INLINE auto operator+(Batch<V, N> a, Batch<V, N> b) { TBLOB_FOR_EACH_PART(Add(a[i], b[i])); }
template <class V, int N> HWY_INLINE auto operator-(Batch<V, N> a, Batch<V, N> b) { TBLOB_FOR_EACH_PART(Sub(a[i], b[i])); }
template <class V, int N> HWY_INLINE auto operator*(Batch<V, N> a, Batch<V, N> b) { TBLOB_FOR_EACH_PART(Mul(a[i], b[i])); }
template <class V, int N> HWY_INLINE auto operator/(Batch<V, N> a, Batch<V, N> b) { TBLOB_FOR_EACH_PART(Div(a[i], b[i])); }
template <class V, int N> HWY_INLINE auto MulAdd(Batch<V, N> a, Batch<V, N> b, Batch<V, N> c) { TBLOB_FOR_EACH_PART(in_turn(MulAdd(a[i], b[i], c[i]))); }
template <class V, int N> HWY_INLINE auto MulSub(Batch<V, N> a, Batch<V, N> b, Batch<V, N> c) { TBLOB_FOR_EACH_PART(MulSub(a[i], b[i], c[i])); }
template <class V, int N> HWY_INLINE auto NegMulAdd(Batch<V, N> a, Batch<V, N> b, Batch<V, N> c) { TBLOB_FOR_EACH_PART(in_turn(NegMulAdd(a[i], b[i], c[i]))); }
template <class M, class V, int N> HWY_INLINE auto IfThenElse(Batch<M, N> m, Batch<V, N> a, Batch<V, N> b) { TBLOB_FOR_EACH_PART(IfThenElse(m[i], a[i], b[i])); }
// clang-format on

/// What code needs to serve a vector and a batch alike.
template <class V>
struct Traits {
  using Scalar = TFromV<V>;
  static HWY_INLINE V of(Scalar value) { return Set(DFromV<V>(), value); }
  template <class Bits>
  static HWY_INLINE V from_bits(Bits bits) {
    return BitCast(DFromV<V>(), bits);
  }
};
template <class V, int N>
struct Traits<Batch<V, N>> {
  using Scalar = TFromV<V>;
  static HWY_INLINE Batch<V, N> of(Scalar value) { TBLOB_FOR_EACH_PART(Traits<V>::of(value)); }
  template <class Bits>
  static HWY_INLINE Batch<V, N> from_bits(Batch<Bits, N> bits) {
    TBLOB_FOR_EACH_PART(Traits<V>::from_bits(bits[i]));
  }
};

template <class V>
using Scalar = typename Traits<V>::Scalar;

template <class V, class T>
HWY_INLINE V constant(T value) {
  return Traits<V>::of(static_cast<Scalar<V>>(value));
}

template <class V, class Bits>
HWY_INLINE V from_bits(Bits bits) {
  return Traits<V>::from_bits(bits);
}

}  // namespace math

#undef TBLOB_FOR_EACH_PART

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
