// Looks bytes up in small tables with byte permutes: see LookupKernel.
#include "kernels/simd/windows.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// With more permutes for a vector of positions, loading the entries one by one is faster.
constexpr std::int64_t kMostLookupPermutes = 16;
constexpr std::int64_t kHalf = kMostLookupEntries / 2;

using LookupTag = ScalableTag<std::uint8_t>;

/// The bytes of a window at each position modulo its size, and 0 where a position is negative.
template <class V>
HWY_INLINE V pick(const std::uint8_t* window, V positions) {
  const LookupTag d;
  // x86 looks only at the sign and the low four bits in any case.
  if constexpr (kWindow != 16 || !HWY_ARCH_X86)
    positions = And(positions, Set(d, kNotInWindow | (kWindow - 1)));
  return merge_window(Zero(d), load_into_all_lanes(d, window), positions);
}

/// Each window up to a position's own adds its part, and the parts of those before cancel.
template <std::int64_t kEntries, class V>
HWY_INLINE V look_up_plane(const std::uint8_t* plane, V positions) {
  const LookupTag d;
  V rest = kEntries > kHalf ? And(positions, Set(d, kHalf - 1)) : positions;
  V low = Zero(d);
  V high = Zero(d);
  constexpr std::int64_t kEnd = std::min(kEntries, kHalf);
  HWY_UNROLL(8)
  for (std::int64_t at = 0; at < kEnd; at += kWindow) {
    low = Xor(low, pick(plane + at, rest));
    if constexpr (kEntries > kHalf) high = Xor(high, pick(plane + kHalf + at, rest));
    rest = rest - Set(d, kWindow);
  }
  return kEntries > kHalf
             ? BitCast(d, IfNegativeThenElse(as_signed(positions), as_signed(high), as_signed(low)))
             : low;
}

template <std::int64_t kUnit, std::int64_t kEntries>
void look_up(const std::uint8_t* planes, const std::byte* from, std::byte* to, std::int64_t count) {
  const LookupTag d;
  for (std::int64_t at = 0; at < count; at += kVector) {
    const auto positions = load(d, from + at);
    const auto plane = [&](int byte) TBLOB_INLINE_LAMBDA {
      return look_up_plane<kEntries>(planes + byte * kMostLookupEntries, positions);
    };
    auto* const bytes = reinterpret_cast<std::uint8_t*>(to + at * kUnit);
    if constexpr (kUnit == 1) StoreU(plane(0), d, bytes);
    if constexpr (kUnit == 2) StoreInterleaved2(plane(0), plane(1), d, bytes);
    if constexpr (kUnit == 4) StoreInterleaved4(plane(0), plane(1), plane(2), plane(3), d, bytes);
  }
}

template <unsigned kUnit, unsigned kEntries = kLeastLookupEntries>
void add_lookups_of(Kernels& kernels) {
  if constexpr (kEntries <= kMostLookupEntries &&
                kUnit * ceil_div(kEntries, kWindow) <= kMostLookupPermutes) {
    kernels.lookups[std::countr_zero(kUnit)]
                   [std::countr_zero(kEntries / unsigned{kLeastLookupEntries})] =
        look_up<kUnit, std::max<std::int64_t>(kEntries, kWindow)>;
    add_lookups_of<kUnit, 2 * kEntries>(kernels);
  }
}

}  // namespace

void add_lookups(Kernels& kernels) {
  add_lookups_of<1>(kernels);
  add_lookups_of<2>(kernels);
  add_lookups_of<4>(kernels);
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
