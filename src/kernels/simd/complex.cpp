// The stages for complex numbers: see lower/complex.hpp. Some split them into parts and join those
// again. The others compute on interleaved parts, and round exactly as the split forms do.
#include "kernels/simd/combiners.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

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

/// Complex numbers, with the real parts from the registers and the imaginary ones from Stage::b.
template <class T>
struct Join {
  template <bool kStreams>
  struct Write {
    std::byte* to;
    KernelInput imaginary;

    HWY_INLINE Write(const Block& block, const Stage& store)
        : to(block.address(store.a)), imaginary(block.input(store.b)) {}
    HWY_INLINE void operator()(const Block& block, int i) const {
      const ScalableTag<T> d;
      const auto re = block.get<T>(i);
      const auto im = load(d, imaginary.data + (i * kVector & imaginary.mask));
      store_or_stream<kStreams>(InterleaveWholeLower(d, re, im), to + 2 * i * kVector);
      store_or_stream<kStreams>(InterleaveWholeUpper(d, re, im), to + (2 * i + 1) * kVector);
    }
  };

  static HWY_INLINE void run(Block& block) { store_block<Write>(block, block.stage); }
};

/// The second argument is a scalar of the frame, and so is in every lane.
struct InterleaveOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V re, V im) const {
    return OddEven(im, re);
  }
};

struct ConjugateOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V z) const {
    return Xor(z, OddEven(SignBit(d), Zero(d)));
  }
};

struct MultiplyAddOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b, V c) const {
    return MulAdd(a, b, c);
  }
};

struct MultiplySubtractOp {
  template <class D, class V>
  HWY_INLINE V operator()(D /*d*/, V a, V b, V c) const {
    return MulSub(a, b, c);
  }
};

/// Unlike the ComplexMultiplyOp of reductions, it depends on the order of its arguments.
struct ComplexProductOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    return MulAddSub(DupEven(a), b, DupOdd(a) * Reverse2(d, b));
  }
};

struct ComplexSquareOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V z) const {
    return ComplexProductOp()(d, z, z);
  }
};

/// Smith's method, step for step as in lower/complex.cpp.
struct ComplexDivideOp {
  template <class D, class V>
  HWY_INLINE V operator()(D d, V a, V b) const {
    const V re = DupEven(b);
    const V im = DupOdd(b);
    const auto real_leads = Abs(re) >= Abs(im);
    const V large = IfThenElse(real_leads, re, im);
    const V small = IfThenElse(real_leads, im, re);
    const auto by_zero = And(real_leads, large == Zero(d));
    const V ratio = small / large;
    const V scaled = a * ratio;
    const V sums = IfThenElse(real_leads, a, scaled) +
                   ConjugateOp()(d, Reverse2(d, IfThenElse(real_leads, scaled, a)));
    return IfThenElse(by_zero, a, sums) / IfThenZeroElse(by_zero, large + small * ratio);
  }
};

template <class T>
void add_complex_of(Kernels& kernels) {
  constexpr DType kComplex = dtype_of<std::complex<T>>;
  kernels.ops[TB_OP_REAL][kComplex].forms = {stage_of<LoadStage<ReadPart<T, false>>>()};
  kernels.ops[TB_OP_IMAG][kComplex].forms = {stage_of<LoadStage<ReadPart<T, true>>>()};
  kernels.ops[kJoin][dtype_of<T>].forms = {stage_of<Join<T>>()};

  add_stages<MultiplyAddOp, 3>(kernels, kMultiplyAdd, Types<T>());
  add_stages<MultiplySubtractOp, 3>(kernels, kMultiplySubtract, Types<T>());

  const Types<std::complex<T>> whole;
  add_kernel<InterleaveOp, 2>(kernels, kInterleave, Types<T>());
  add_stages<ConjugateOp, 1>(kernels, TB_OP_CONJ, whole);
  add_stages<ComplexSquareOp, 1>(kernels, TB_OP_SQUARE, whole);
  add_stages<ComplexProductOp, 2>(kernels, TB_OP_MULTIPLY, whole);
  add_kernel<ComplexDivideOp, 2>(kernels, TB_OP_DIVIDE, whole);
  for (const tb_op op : {TB_OP_ADD, TB_OP_SUBTRACT, TB_OP_NEGATIVE})
    kernels.ops[op][kComplex] = kernels.ops[op][dtype_of<T>];
}

}  // namespace

/// After the real arithmetic, some of whose stages it shares.
void add_complex(Kernels& kernels) {
  add_complex_of<float>(kernels);
  add_complex_of<double>(kernels);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
