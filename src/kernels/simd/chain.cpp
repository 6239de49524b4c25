// A run of float arithmetic as one kernel, which interprets its links on a block of vectors that
// stays in registers. Each link still rounds, so only the time changes: alone, such a step spends
// most of it on loading and storing.
#include "kernels/simd/copy_bytes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// Half of the registers: enough to hide an operation's latency and the choice of the next.
constexpr int kLargestBlock = kVector == 64 || HWY_ARCH_ARM_A64 ? 16 : 8;

template <Link::Op kOp, class V>
HWY_INLINE V combine(V held, V operand) {
  if constexpr (kOp == Link::kLoad) return operand;
  if constexpr (kOp == Link::kAdd) return held + operand;
  if constexpr (kOp == Link::kSubtract) return held - operand;
  if constexpr (kOp == Link::kSubtractFrom) return operand - held;
  if constexpr (kOp == Link::kMultiply) return held * operand;
  if constexpr (kOp == Link::kDivide) return held / operand;
  return operand / held;
}

/// A link, bound to the next element of its operand's row.
struct Bound {
  std::byte* next;
  Link::Op op;
  bool is_splat;
  bool streamed;
};

/// `kVectors` whole vectors of a row; with 0, the `ragged` bytes at its end.
template <class T, int kVectors>
struct Block {
  using D = ScalableTag<T>;
  using Bytes = ScalableTag<std::uint8_t>;
  static constexpr int kHeld = std::max(kVectors, 1);

  std::int64_t ragged;
  Vec<D> held[kHeld];

  template <Link::Op kOp>
  HWY_INLINE void apply(Bound& link) {
    const std::byte* const from = link.next;
    if (link.is_splat) {
      const Vec<D> operand = load(D(), from);
      HWY_UNROLL(16)
      for (int i = 0; i < kHeld; ++i) held[i] = combine<kOp>(held[i], operand);
    } else if constexpr (kVectors == 0) {
      const auto operand = LoadN(Bytes(), reinterpret_cast<const std::uint8_t*>(from), ragged);
      held[0] = combine<kOp>(held[0], BitCast(D(), operand));
    } else {
      link.next += kVectors * kVector;
      HWY_UNROLL(16)
      for (int i = 0; i < kHeld; ++i)
        held[i] = combine<kOp>(held[i], load(D(), from + i * kVector));
    }
  }

  HWY_INLINE void put(Bound& link) const {
    std::byte* const to = std::exchange(link.next, link.next + kVectors * kVector);
    if constexpr (kVectors == 0) {
      StoreN(BitCast(Bytes(), held[0]), Bytes(), reinterpret_cast<std::uint8_t*>(to), ragged);
    } else if (link.streamed) {
      HWY_UNROLL(16)
      for (int i = 0; i < kHeld; ++i) stream(held[i], to + i * kVector);
    } else {
      HWY_UNROLL(16)
      for (int i = 0; i < kHeld; ++i) store(held[i], to + i * kVector);
    }
  }

  HWY_INLINE void run(std::span<Bound> links, Prefetcher& ahead, std::int64_t lines) {
    for (Bound& link : links) {
      ahead.fetch(lines);
      switch (link.op) {
        case Link::kLoad: apply<Link::kLoad>(link); break;
        case Link::kAdd: apply<Link::kAdd>(link); break;
        case Link::kSubtract: apply<Link::kSubtract>(link); break;
        case Link::kSubtractFrom: apply<Link::kSubtractFrom>(link); break;
        case Link::kMultiply: apply<Link::kMultiply>(link); break;
        case Link::kDivide: apply<Link::kDivide>(link); break;
        case Link::kDivideInto: apply<Link::kDivideInto>(link); break;
        case Link::kStore: put(link); break;
      }
    }
  }
};

/// Each link of the largest block prefetches about `lines`.
template <class T, int kVectors = kLargestBlock>
HWY_INLINE void run_row(std::span<Bound> links, std::int64_t bytes, Prefetcher& ahead,
                        std::int64_t lines) {
  for (; bytes >= kVectors * kVector; bytes -= kVectors * kVector) {
    Block<T, kVectors>{}.run(links, ahead, lines * kVectors / kLargestBlock + 1);
  }
  if (bytes == 0) return;
  if constexpr (kVectors > 1) {
    run_row<T, kVectors / 2>(links, bytes, ahead, lines);
  } else {
    Block<T, 0>{bytes, {}}.run(links, ahead, 1);
  }
}

template <class T>
void run_chain(std::span<const Link> links, const Strip* slots, const Chunk& chunk) {
  const std::int64_t bytes = chunk.columns * sizeof(T);
  Prefetcher ahead = chunk.ahead;
  const std::int64_t lines = ahead.done() ? 0
                                          : (ahead.end - ahead.next) * kLargestBlock * kVector /
                                                (chunk.rows * bytes * std::ssize(links));
  std::array<Bound, kMaxLinks> bound;
  for (std::int64_t row = 0; row < chunk.rows; ++row) {
    for (std::size_t i = 0; i < links.size(); ++i) {
      const Strip& slot = slots[links[i].slot];
      bound[i] = {slot.data + row * slot.pitch, links[i].op, slot.step == 0,
                  chunk.streamed && links[i].slot == 0};
    }
    run_row<T>({bound.data(), links.size()}, bytes, ahead, lines);
  }
  ahead.finish();
}

}  // namespace

void add_chains(Kernels& kernels) {
  kernels.chains[DType::kFloat32] = run_chain<float>;
  kernels.chains[DType::kFloat64] = run_chain<double>;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
