// How a reduction reads its source, which may be narrower than what it combines.
#pragma once

#include "kernels/simd/narrow_float.hpp"
#include "kernels/simd/segments.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

/// Gives vectors of T from elements of Source, or from their squares.
template <class T, class Source = T, bool kOfSquares = false>
struct Reader {
  using Result = T;
  using V = Vec<ScalableTag<T>>;
  using Tag = Rebind<LaneOf<Source>, ScalableTag<T>>;

  static constexpr bool kSquares = kOfSquares;
  static constexpr std::int64_t kSize = sizeof(Source);
  /// From bytes of T to bytes of the source.
  static constexpr int kShift = std::countr_zero(sizeof(T) / sizeof(Source));
  /// The source's bytes in one vector.
  static constexpr std::int64_t kStep = kVector >> kShift;

  static HWY_INLINE V term(Vec<Tag> given) {
    const V wide = widened(given);
    if constexpr (kSquares) {
      return wide * wide;
    } else {
      return wide;
    }
  }
  static HWY_INLINE V at(const std::byte* from) { return term(load(Tag(), from)); }
  /// As load_first().
  static HWY_INLINE V first(const std::byte* from, std::int64_t bytes) {
    return term(ResizeBitCast(Tag(), load_bytes(from, bytes)));
  }

 private:
  static HWY_INLINE V widened(Vec<Tag> given) {
    if constexpr (std::is_same_v<T, Source>) {
      return given;
    } else if constexpr (std::is_arithmetic_v<Source>) {
      return PromoteTo(ScalableTag<T>(), given);
    } else if constexpr (std::is_same_v<T, float>) {
      return Widen<Source>()(Tag(), given);
    } else {
      return PromoteTo(ScalableTag<T>(), Widen<Source>()(Tag(), given));
    }
  }
};

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
