// Turns a functor on vectors into stages or a kernel, and enters those in the table.
//
// A functor gets the tag of its dtype, then a vector per argument. It returns a vector or a mask.
#pragma once

#include "kernels/simd/stages.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

/// How an element lies in lanes: narrow floats as their bits, and complex numbers as two parts.
template <class T>
struct Lane {
  using Type = T;
};
template <class Bits, DType kDType>
struct Lane<FloatBits<Bits, kDType>> : Lane<Bits> {};
template <class T>
struct Lane<std::complex<T>> : Lane<T> {};
template <class T>
using LaneOf = typename Lane<T>::Type;

template <class... T>
struct Types {};
template <class... A, class... B>
constexpr Types<A..., B...> operator+(Types<A...> /*a*/, Types<B...> /*b*/) {
  return {};
}

inline constexpr Types<std::int8_t, std::int16_t, std::int32_t, std::int64_t> kSigned;
inline constexpr Types<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t> kUnsigned;
inline constexpr Types<float, double> kFloats;
inline constexpr Types<Float16, BFloat16, Float8E4M3FN, Float8E5M2> kNarrowFloats;
inline constexpr auto kIntegers = kSigned + kUnsigned;
inline constexpr auto kReals = kIntegers + kFloats;

/// Marks a functor of two arguments that needs no reversed stages.
struct Commutative {};

/// A mask becomes lanes of all ones or all zeros.
template <class Op, class D, class... V>
HWY_INLINE auto compute(D d, V... arguments) {
  const auto result = Op()(d, arguments...);
  if constexpr (std::is_same_v<decltype(result), const Mask<D>>) {
    return VecFromMask(d, result);
  } else {
    return result;
  }
}

/// A stage's operand: a block in memory, or a scalar.
template <class T, bool kIsScalar>
class Operand {
 public:
  HWY_INLINE Operand(const Block& block, const Place& place)
      : data_(kIsScalar ? block.in_frame(place) : block.address(place)) {}
  HWY_INLINE auto operator[](int i) const {
    return load(ScalableTag<T>(), data_ + (kIsScalar ? 0 : i * kVector));
  }

 private:
  const std::byte* data_;
};

template <class Op, class T, int kArguments, int kForm = 0>
struct OpStage {
  static HWY_INLINE void run(Block& block) {
    const ScalableTag<T> d;
    const Operand<T, (kForm & OpStages::kScalar) != 0> a(block, block.stage.a);
    const Operand<T, (kForm & OpStages::kThirdScalar) != 0> b(block, block.stage.b);
    HWY_UNROLL(8)
    for (int i = 0; i < kRegisters; ++i) {
      if constexpr (kArguments == 1) {
        block.set(i, compute<Op>(d, block.get<T>(i)));
      } else if constexpr (kArguments == 3) {
        block.set(i, compute<Op>(d, block.get<T>(i), a[i], b[i]));
      } else if constexpr ((kForm & OpStages::kReversed) != 0) {
        block.set(i, compute<Op>(d, a[i], block.get<T>(i)));
      } else {
        block.set(i, compute<Op>(d, block.get<T>(i), a[i]));
      }
    }
  }
};

template <class Op, class T, int kArguments>
void run_kernel(const KernelCall& given) {
  const ScalableTag<T> d;
  const auto [to, first, second, third, bytes, streams] = given;
  for (std::int64_t at = 0; at < bytes; at += kVector) {
    auto x = load(d, first + at);
    if constexpr (kArguments == 1) {
      x = compute<Op>(d, x);
    } else if constexpr (kArguments == 2) {
      x = compute<Op>(d, x, load(d, second.data + (at & second.mask)));
    } else {
      x = compute<Op>(d, x, load(d, second.data + (at & second.mask)),
                      load(d, third.data + (at & third.mask)));
    }
    streams ? stream(x, to + at) : store(x, to + at);
  }
}

template <class Op, class T, int kArguments>
std::array<StageFunction, 4> forms_of() {
  if constexpr (kArguments == 1) {
    return {stage_of<OpStage<Op, T, 1>>()};
  } else {
    constexpr int kMask = std::is_base_of_v<Commutative, Op> ? OpStages::kScalar : 3;
    return {stage_of<OpStage<Op, T, kArguments, 0>>(), stage_of<OpStage<Op, T, kArguments, 1>>(),
            stage_of<OpStage<Op, T, kArguments, 2 & kMask>>(),
            stage_of<OpStage<Op, T, kArguments, 3 & kMask>>()};
  }
}

/// Enters an operation of a few instructions, which stages repeat for each register.
template <class Op, int kArguments, class... T>
void add_stages(Kernels& kernels, Opcode opcode, Types<T...> /*types*/) {
  ((kernels.ops[opcode][dtype_of<T>] = {forms_of<Op, LaneOf<T>, kArguments>(),
                                        run_kernel<Op, LaneOf<T>, kArguments>}),
   ...);
}

/// Enters a longer operation, which has only a kernel.
template <class Op, int kArguments, class... T>
void add_kernel(Kernels& kernels, Opcode opcode, Types<T...> /*types*/) {
  ((kernels.ops[opcode][dtype_of<T>].kernel = run_kernel<Op, LaneOf<T>, kArguments>), ...);
}

/// For an operation that treats signed and unsigned bits alike, and is entered for the unsigned.
inline void share_with_signed(Kernels& kernels, Opcode opcode) {
  for (const std::int64_t bytes : {1, 2, 4, 8})
    kernels.ops[opcode][integer_of(bytes, true)] = kernels.ops[opcode][integer_of(bytes, false)];
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
