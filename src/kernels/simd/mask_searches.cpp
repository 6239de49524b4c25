// Counts and lists the true bytes of a mask, for compress and nonzero.
#include <algorithm>

#include "kernels/simd/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

std::int64_t count_true(const std::byte* mask, std::int64_t count) {
  const ScalableTag<std::uint8_t> d;
  std::int64_t zeros = 0;
  std::int64_t at = 0;
  for (; at + kVector <= count; at += kVector)
    zeros += static_cast<std::int64_t>(CountTrue(d, load(d, mask + at) == Zero(d)));
  return count - zeros - std::count(mask + at, mask + count, std::byte{0});
}

std::int64_t find_true(const std::byte* mask, std::int64_t count, std::uint32_t* places) {
  const ScalableTag<std::uint8_t> bytes;
  const ScalableTag<std::uint32_t> d;
  constexpr std::int64_t kLanes = MaxLanes(d);
  static_assert(kLanes <= kTrueSlack);
  std::int64_t found = 0;
  std::int64_t at = 0;
  for (; at + kVector <= count; at += kVector) {
    if (AllTrue(bytes, load(bytes, mask + at) == Zero(bytes))) continue;
    for (std::int64_t first = at; first < at + kVector; first += kLanes) {
      const auto is_true =
          PromoteTo(d, load(Rebind<std::uint8_t, decltype(d)>(), mask + first)) != Zero(d);
      StoreU(Compress(Iota(d, 0) + splat(d, first), is_true), d, places + found);
      found += static_cast<std::int64_t>(CountTrue(d, is_true));
    }
  }
  for (; at < count; ++at) {
    places[found] = static_cast<std::uint32_t>(at);
    found += mask[at] != std::byte{0} ? 1 : 0;
  }
  return found;
}

}  // namespace

void add_mask_searches(Kernels& kernels) {
  kernels.count_true = count_true;
  kernels.find_true = find_true;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
