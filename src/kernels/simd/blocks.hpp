// What the kernels of kernels/fold.hpp share.
#pragma once

#include "kernels/simd/combiners.hpp"
#include "kernels/simd/copy_bytes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

using ByteVector = Vec<ScalableTag<std::uint8_t>>;

// Without masks these take many branches, too many to repeat in every kernel.
HWY_NOINLINE inline ByteVector load_bytes(const std::byte* from, std::int64_t bytes) {
  return LoadN(ScalableTag<std::uint8_t>(), reinterpret_cast<const std::uint8_t*>(from), bytes);
}
HWY_NOINLINE inline void store_bytes(ByteVector v, std::byte* to, std::int64_t bytes) {
  StoreN(v, ScalableTag<std::uint8_t>(), reinterpret_cast<std::uint8_t*>(to), bytes);
}

/// Reads no byte past these, which are fewer than a vector's. The other lanes are 0.
template <class D>
HWY_INLINE Vec<D> load_first(D d, const std::byte* from, std::int64_t bytes) {
  return BitCast(d, load_bytes(from, bytes));
}

template <class V>
HWY_INLINE void store_first(V v, std::byte* to, std::int64_t bytes) {
  store_bytes(BitCast(ScalableTag<std::uint8_t>(), v), to, bytes);
}

/// Calls `run(data, rows)` for each block of each sheet. `kIsScan` says that the result has a row
/// for each of the source's, and the last operand one for each block.
template <bool kIsScan, class Run>
HWY_INLINE void for_each_block(const Fold& fold, const FoldData& data, const Run& run) {
  const FoldSteps steps{fold.pitch.result * (kIsScan ? fold.block : 1),
                        fold.pitch.source * fold.block, fold.pitch.per_block,
                        fold.pitch.per_element * (kIsScan ? 1 : fold.block)};
  for (std::int64_t sheet = 0; sheet < fold.sheets.extent; ++sheet) {
    FoldData block = advanced(data, fold.sheets.steps, sheet);
    for (std::int64_t left = fold.rows; left > 0;
         left -= fold.block, block = advanced(block, steps, 1))
      run(block, std::min(left, fold.block));
  }
}

/// Spreads a kernel's prefetches evenly over some turns of its loops.
class EvenPrefetcher {
 public:
  HWY_INLINE EvenPrefetcher(const Prefetcher& ahead, const Fold& fold, std::int64_t rows_per_turn)
      : ahead_(ahead),
        pace_(ahead.done() ? Prefetcher::Pace()
                           : ahead.pace(fold.sheets.extent * ceil_div(fold.rows, rows_per_turn))) {}

  HWY_INLINE void turn(std::int64_t turns = 1) {
    if (!ahead_.done()) ahead_.fetch(pace_ * turns);
  }

 private:
  Prefetcher ahead_;
  Prefetcher::Pace pace_;
};

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
