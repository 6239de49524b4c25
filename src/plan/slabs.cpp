#include "plan/slabs.hpp"

#include "platform/platform.hpp"

namespace tblob::core {
namespace {

/// With a thread's tiles, this stays well under the scratch that the manual promises.
constexpr std::int64_t kWholeBytes = 512 * kKiB;
/// The values of one slab stay in the second-level cache while its tiles stream past them.
constexpr std::int64_t kSlabBytes = 64 * kKiB;
/// Enough that an uneven split wastes little.
constexpr std::int64_t kSlabsPerThread = 4;

}  // namespace

std::int64_t bytes_over(const Hoisted& value, const Shape& box) {
  return Domain{box}.count(value.axes) * itemsize(value.dtype());
}

Shape choose_slab(const Domain& domain, std::span<const Hoisted> values, int threads) {
  Shape slab = domain.extents;
  // Cutting an axis that only small values have would repeat the work of the large ones.
  detail::SmallVector<const Hoisted*, kMaxHoisted> large;
  AxisSet axes = 0;
  for (const Hoisted& value : values) {
    if (bytes_over(value, slab) <= kWholeBytes / kMaxHoisted) continue;
    large.push_back(&value);
    axes |= value.axes;
  }
  const auto bytes = [&] {
    std::int64_t sum = 0;
    for (const Hoisted* value : large) sum += bytes_over(*value, slab);
    return sum;
  };
  if (bytes() <= kWholeBytes) return slab;

  const std::int64_t budget = std::min(kSlabBytes, bytes() / (threads * kSlabsPerThread));
  for (const int axis : domain.memory_order()) {
    if (!detail::has_axis(axes, axis)) continue;
    const std::int64_t whole = bytes();
    slab[axis] = 1;
    const std::int64_t least = bytes();
    if (least > budget) continue;
    const std::int64_t length =
        1 + (budget - least) / ((whole - least) / (domain.extents[axis] - 1));
    // Where it can, every slab starts at the same place in a cache line.
    slab[axis] = length < kCacheLine ? length : length / kCacheLine * kCacheLine;
    break;
  }
  return slab;
}

}  // namespace tblob::core
