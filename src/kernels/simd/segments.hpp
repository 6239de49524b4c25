// What the kernels of kernels/reducer.hpp share.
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

/// Calls `run(data, rows)` for each segment of each sheet. `kIsScan` says that the result has a row
/// for each of the source's, and the last operand one for each segment.
template <bool kIsScan, class Run>
HWY_INLINE void for_each_segment(const Reducer& reducer, const ReducerData& data, const Run& run) {
  const ReducerSteps steps{reducer.pitch.result * (kIsScan ? reducer.segment : 1),
                           reducer.pitch.source * reducer.segment, reducer.pitch.per_segment,
                           reducer.pitch.per_element * (kIsScan ? 1 : reducer.segment)};
  for (std::int64_t sheet = 0; sheet < reducer.sheets.extent; ++sheet) {
    ReducerData segment = advanced(data, reducer.sheets.steps, sheet);
    for (std::int64_t left = reducer.rows; left > 0;
         left -= reducer.segment, segment = advanced(segment, steps, 1))
      run(segment, std::min(left, reducer.segment));
  }
}

/// Spreads a kernel's prefetches evenly over some turns of its loops.
class EvenPrefetcher {
 public:
  HWY_INLINE EvenPrefetcher(const Prefetcher& ahead, const Reducer& reducer,
                            std::int64_t rows_per_turn)
      : ahead_(ahead),
        pace_(ahead.done()
                  ? Prefetcher::Pace()
                  : ahead.pace(reducer.sheets.extent * ceil_div(reducer.rows, rows_per_turn))) {}

  HWY_INLINE void turn(std::int64_t turns = 1) {
    if (!ahead_.done()) ahead_.fetch(pace_ * turns);
  }

 private:
  Prefetcher ahead_;
  Prefetcher::Pace pace_;
};

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
