// How a phase cuts its domain into slabs.
#pragma once

#include "plan/feed.hpp"

namespace tblob::core {

/// The order in which slabs must be written, where the output overwrites inputs that are not
/// exactly the same elements. Each slab's part of those inputs is saved first.
enum class SlabOrder : std::uint8_t {
  kAny,
  kRising,    ///< By address: the inputs are the output, moved to higher addresses.
  kFalling,   ///< Likewise, to lower ones.
  kMirrored,  ///< In pairs: the inputs are the output, with two axes swapped.
};

struct Overwriting {
  SlabOrder order = SlabOrder::kAny;
  std::uint64_t inputs = 0;      ///< A bit for each.
  std::array<int, 2> swapped{};  ///< For SlabOrder::kMirrored.
};

/// The slabs of one *kind* run the same steps, and only their addresses differ. Those at the ends
/// of an axis may be shorter, or meet other pieces of a join.
class Slabs {
 public:
  struct Cut {
    int axis;
    std::int64_t slabs;
    detail::SmallVector<std::int64_t, 4> starts;  ///< The first slab of each kind.
  };

  /// `order` lists the axes from the slowest on. With a feed, it may give up: see is_valid().
  Slabs(const Shape& extents, const Shape& slab, const Axes& order, const Feed* feed = nullptr);

  /// False if the feed's parts change in too many ways.
  bool is_valid() const { return kinds_ > 0; }
  const Shape& slab() const { return slab_; }
  std::int64_t count() const { return count_; }
  /// The fastest is first, and its kinds change most often.
  const std::vector<Cut>& cuts() const { return cuts_; }
  int kinds() const { return kinds_; }
  /// For each cut, the number of the first slab of a kind.
  Index first_of(int kind) const;
  Box box_at(const Index& numbers) const;

 private:
  void find_kinds(const Feed& feed, std::size_t number);

  Shape extents_;
  Shape slab_;
  std::vector<Cut> cuts_;
  std::int64_t count_ = 1;
  int kinds_ = 1;
};

/// The most bytes of temporaries that a slab should have.
std::int64_t scratch_budget(const CacheSizes& caches);

/// The extents that each fed value needs for any slab.
std::vector<Shape> largest_parts(const Feed& feed, const Slabs& slabs);

/// Whether the fed values of a slab fit `budget` bytes, and their margins add little work.
bool feeds_well(const Feed& feed, const Slabs& slabs, std::int64_t budget);

/// The extents of one slab of a fed, elementwise job.
Shape choose_slab(const Feed& feed, const CacheSizes& caches, int threads);

/// Likewise, where some of the fed values are overwritten inputs. At most one axis has a length
/// that is neither 1 nor whole, but for swapped axes, which get equal lengths.
Shape choose_overwriting_slab(const Feed& feed, const Overwriting& overwriting,
                              const CacheSizes& caches);

}  // namespace tblob::core
