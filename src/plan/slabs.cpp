#include "plan/slabs.hpp"

#include <cmath>

namespace tblob::core {
namespace {

/// Each kind of slab has its steps planned.
constexpr int kMostKinds = 81;
/// With a step's own tiles, this stays within the scratch that the manual promises.
constexpr std::int64_t kLargestSlabScratch = 640 * kKiB;
/// The fed values of a slab stay in the second-level cache, with its inputs and those of the next.
constexpr std::int64_t kWantedFedBytes = 128 * kKiB;
/// Where the output overwrites its inputs. Two such sets, and the elements that they came from,
/// stay in the second-level cache until those are written.
constexpr std::int64_t kMostSavedBytes = 256 * kKiB;
/// Each thread gets at least this many slabs, so that one slab more or less matters little.
constexpr double kSlabsPerThread = 4;
/// Starting on another run of memory takes as long as this many bytes of it.
constexpr double kRunBytes = 512;
/// A slab that fits its budget is not halved if that adds more work than this.
constexpr double kMostGrowth = 1.1;
/// With more work than this many times the values' own, they are better stored whole.
constexpr double kMostRepeats = 2.5;

/// Where it can, every slab starts at the same place in a cache line.
std::int64_t in_whole_lines(std::int64_t length) {
  return length < kCacheLine ? length : length / kCacheLine * kCacheLine;
}

/// Of the fed values, for a slab in the middle of the domain.
struct Load {
  double bytes = 0;
  double runs = 0;

  Load(const Feed& feed, const Shape& slab) {
    Box box{feed.members()[0].job->domain.extents, slab};
    for (std::size_t axis = 0; axis < slab.size(); ++axis)
      box.start[axis] = (box.start[axis] - slab[axis]) / 2;
    const Feed::Parts parts = feed.parts(box);
    for (const Feed::FedValue& value : feed.values()) {
      const Shape extents = Feed::box_of(parts, value).extents;
      int cut = static_cast<int>(extents.size()) - 1;
      while (cut > 0 && extents[cut] == value.whole->shape[cut]) --cut;
      bytes += Intermediate{extents, value.whole->dtype}.bytes();
      runs += static_cast<double>(detail::product(extents, 0, cut));
    }
  }
};

double count_slabs(const Shape& extents, const Shape& slab) {
  double count = 1;
  for (std::size_t axis = 0; axis < slab.size(); ++axis)
    count *= static_cast<double>(extents[axis]) / static_cast<double>(slab[axis]);
  return count;
}

double whole_bytes(const Feed& feed) {
  double bytes = 0;
  for (const Feed::FedValue& value : feed.values()) bytes += value.whole->bytes();
  return bytes;
}

}  // namespace

Slabs::Slabs(const Shape& extents, const Shape& slab, const Axes& order, const Feed* feed)
    : extents_(extents), slab_(slab) {
  AxisSet cut_axes = 0;
  for (std::size_t i = order.size(); i-- > 0;) {
    const int axis = order[i];
    if (slab[axis] == extents[axis]) continue;
    Cut& cut = cuts_.emplace_back(Cut{axis, ceil_div(extents[axis], slab[axis]), {0}});
    if (feed == nullptr && extents[axis] % slab[axis] != 0) cut.starts.push_back(cut.slabs - 1);
    count_ *= cut.slabs;
    cut_axes |= AxisSet{1} << axis;
  }
  if (feed != nullptr) {
    for (const Interval& part : feed->parts(box_at(first_of(0)))) {
      if (std::popcount(part.moved_by & cut_axes) > 1) kinds_ = 0;
    }
  }
  for (std::size_t cut = 0; cut < cuts_.size() && is_valid(); ++cut) {
    if (feed != nullptr) find_kinds(*feed, cut);
    kinds_ *= static_cast<int>(cuts_[cut].starts.size());
    if (feed != nullptr && kinds_ > kMostKinds) kinds_ = 0;
  }
}

// A kind lasts while all parts keep their lengths and move evenly. Their ends are minima and maxima
// of such even movements, so what holds for two slabs holds for those between.
void Slabs::find_kinds(const Feed& feed, std::size_t number) {
  Cut& cut = cuts_[number];
  const auto parts_at = [&](std::int64_t slab) {
    Index numbers(cuts_.size(), 0);
    numbers[number] = slab;
    return feed.parts(box_at(numbers));
  };
  for (std::int64_t first = 0; first + 1 < cut.slabs && cut.starts.size() <= kMostKinds;) {
    const Feed::Parts a = parts_at(first);
    const Feed::Parts b = parts_at(first + 1);
    const auto continues = [&](std::int64_t slab) {
      const Feed::Parts c = parts_at(slab);
      for (std::size_t i = 0; i < a.size(); ++i) {
        if (c[i].length() != a[i].length() ||
            c[i].start != a[i].start + Int128{slab - first} * (b[i].start - a[i].start) ||
            c[i].end != a[i].end + Int128{slab - first} * (b[i].end - a[i].end))
          return false;
      }
      return true;
    };
    std::int64_t last = first;
    for (std::int64_t end = continues(first + 1) ? cut.slabs : first + 1; last + 1 < end;) {
      const std::int64_t middle = last + (end - last) / 2;
      (continues(middle) ? last : end) = middle;
    }
    if ((first = last + 1) < cut.slabs) cut.starts.push_back(first);
  }
}

Index Slabs::first_of(int kind) const {
  Index numbers;
  for (const Cut& cut : cuts_) {
    numbers.push_back(cut.starts[kind % cut.starts.size()]);
    kind /= static_cast<int>(cut.starts.size());
  }
  return numbers;
}

Box Slabs::box_at(const Index& numbers) const {
  Box box = Box::whole(slab_);
  for (std::size_t i = 0; i < cuts_.size(); ++i) {
    const int axis = cuts_[i].axis;
    box.start[axis] = numbers[i] * slab_[axis];
    box.extents[axis] = std::min(slab_[axis], extents_[axis] - box.start[axis]);
  }
  return box;
}

std::int64_t scratch_budget(const CacheSizes& caches) {
  return std::min(2 * caches.per_core, kLargestSlabScratch);
}

std::vector<Shape> largest_parts(const Feed& feed, const Slabs& slabs) {
  std::vector<Shape> largest;
  for (const Feed::FedValue& value : feed.values())
    largest.emplace_back(value.whole->shape.size(), 1);
  for (int kind = 0; kind < slabs.kinds(); ++kind) {
    const Feed::Parts parts = feed.parts(slabs.box_at(slabs.first_of(kind)));
    for (std::size_t i = 0; i < largest.size(); ++i) {
      for (int axis = 0; axis < std::ssize(largest[i]); ++axis)
        largest[i][axis] =
            std::max(largest[i][axis], parts[feed.values()[i].first + axis].length());
    }
  }
  return largest;
}

bool feeds_well(const Feed& feed, const Slabs& slabs, std::int64_t budget) {
  if (!slabs.is_valid() || slabs.count() == 1) return false;
  const std::vector<Shape> parts = largest_parts(feed, slabs);
  double bytes = 0;
  for (std::size_t i = 0; i < parts.size(); ++i)
    bytes += Intermediate{parts[i], feed.values()[i].whole->dtype}.bytes();
  return bytes <= static_cast<double>(budget) &&
         bytes * count_slabs(feed.members()[0].job->domain.extents, slabs.slab()) <=
             kMostRepeats * whole_bytes(feed);
}

// Halves the axis that adds the least work, until the values fit.
Shape choose_slab(const Feed& feed, const CacheSizes& caches, int threads) {
  const Domain& domain = feed.members()[0].job->domain;
  const double wanted =
      std::min(static_cast<double>(std::min(caches.per_core / 4, kWantedFedBytes)),
               whole_bytes(feed) / (threads * kSlabsPerThread));
  const auto work_of = [&](const Shape& slab) {
    const Load load(feed, slab);
    return count_slabs(domain.extents, slab) * (load.bytes + load.runs * kRunBytes);
  };
  Shape slab = domain.extents;
  for (double bytes = 0; (bytes = Load(feed, slab).bytes) > wanted;) {
    std::optional<Shape> best;
    double least = 0;
    for (const int axis : domain.memory_order()) {
      Shape half = slab;
      half[axis] = ceil_div(slab[axis], 2);
      if (half[axis] > 4 * kCacheLine) half[axis] = round_up(half[axis], kCacheLine);
      if (half == slab || Load(feed, half).bytes >= bytes) continue;
      if (const double work = work_of(half); !best || work < least * 0.999) {
        best = half;
        least = work;
      }
    }
    if (!best || (bytes <= static_cast<double>(scratch_budget(caches)) / 2 &&
                  least > kMostGrowth * work_of(slab)))
      break;
    slab = *best;
  }
  return slab;
}

Shape choose_overwriting_slab(const Feed& feed, const Overwriting& overwriting,
                              const CacheSizes& caches) {
  const Domain& domain = feed.members()[0].job->domain;
  const std::int64_t budget = std::min(caches.per_core / 4, kMostSavedBytes);
  const auto bytes_of = [&](const Shape& box) {
    return static_cast<std::int64_t>(Load(feed, box).bytes);
  };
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
    const auto side = static_cast<std::int64_t>(std::sqrt(budget / bytes_of(pixel)));
    slab[first] = slab[second] = std::clamp<std::int64_t>(in_whole_lines(side), 1, slab[first]);
    axes &= ~(AxisSet{1} << first | AxisSet{1} << second);
  }
  for (const int axis : domain.memory_order()) {
    const std::int64_t whole = bytes_of(slab);
    if (whole <= budget) break;
    if (!detail::has_axis(axes, axis)) continue;
    slab[axis] = 1;
    const std::int64_t least = bytes_of(slab);
    if (least > budget) continue;
    slab[axis] =
        in_whole_lines(1 + (budget - least) / ((whole - least) / (domain.extents[axis] - 1)));
  }
  return slab;
}

}  // namespace tblob::core
