#include "plan/slabs.hpp"

#include <cmath>

#include "platform/platform.hpp"

namespace tblob::core {
namespace {

/// Hoisted values up to this size are computed whole, without slabs. Together with a thread's
/// tiles, that stays well under the scratch limit in the manual.
constexpr std::int64_t kWholeBytes = 512 * kKiB;
/// The values of one slab stay in the second-level cache while its tiles stream past them.
constexpr std::int64_t kSlabBytes = 64 * kKiB;
/// Each thread gets at least this many slabs, so that one slab more or less matters little.
constexpr std::int64_t kSlabsPerThread = 4;

using HoistedList = detail::SmallVector<const Hoisted*, kMaxHoisted>;

std::int64_t bytes_of_all(const HoistedList& values, const Shape& box) {
  std::int64_t sum = 0;
  for (const Hoisted* value : values) sum += bytes_over(*value, box);
  return sum;
}

/// Where it can, every slab starts at the same place in a cache line.
std::int64_t in_whole_lines(std::int64_t length) {
  return length < kCacheLine ? length : length / kCacheLine * kCacheLine;
}

/// Cuts some of the axes, from the slowest on, until the values fit the budget.
Shape cut_to_fit(Shape slab, const Domain& domain, AxisSet axes, const HoistedList& values,
                 std::int64_t budget) {
  for (const int axis : domain.memory_order()) {
    const std::int64_t whole = bytes_of_all(values, slab);
    if (whole <= budget) break;
    if (!detail::has_axis(axes, axis)) continue;
    slab[axis] = 1;
    const std::int64_t least = bytes_of_all(values, slab);
    if (least > budget) continue;
    slab[axis] =
        in_whole_lines(1 + (budget - least) / ((whole - least) / (domain.extents[axis] - 1)));
  }
  return slab;
}

}  // namespace

std::int64_t bytes_over(const Hoisted& value, const Shape& box) {
  return Domain{box}.count(value.axes) * itemsize(value.dtype());
}

Shape choose_slab(const Domain& domain, std::span<const Hoisted> values, int threads) {
  // Cutting an axis that only small values have would repeat the work of the large ones.
  HoistedList large;
  AxisSet axes = 0;
  for (const Hoisted& value : values) {
    if (bytes_over(value, domain.extents) <= kWholeBytes / kMaxHoisted) continue;
    large.push_back(&value);
    axes |= value.axes;
  }
  const std::int64_t bytes = bytes_of_all(large, domain.extents);
  if (bytes <= kWholeBytes) return domain.extents;
  return cut_to_fit(domain.extents, domain, axes, large,
                    std::min(kSlabBytes, bytes / (threads * kSlabsPerThread)));
}

Shape choose_overwriting_slab(const Domain& domain, std::span<const Hoisted> values,
                              const Overwriting& overwriting, std::int64_t budget) {
  HoistedList all;
  for (const Hoisted& value : values) all.push_back(&value);
  Shape slab = domain.extents;
  AxisSet axes = domain.axes_of(0);
  if (overwriting.order == SlabOrder::kMirrored) {
    // The square is as large as fits with only the axes inside of it, such as a pixel's channels.
    const auto [first, second] = overwriting.swapped;
    const std::int64_t inner =
        std::min(std::abs(domain.stride(first, 0)), std::abs(domain.stride(second, 0)));
    Shape pixel = slab;
    for (int axis = 0; axis < domain.rank(); ++axis)
      pixel[axis] = std::abs(domain.stride(axis, 0)) < inner ? slab[axis] : 1;
    const auto side = static_cast<std::int64_t>(std::sqrt(budget / bytes_of_all(all, pixel)));
    slab[first] = slab[second] = std::clamp<std::int64_t>(in_whole_lines(side), 1, slab[first]);
    axes &= ~(AxisSet{1} << first | AxisSet{1} << second);
  }
  return cut_to_fit(slab, domain, axes, all, budget);
}

}  // namespace tblob::core
