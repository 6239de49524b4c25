// Breaks each reduction and scan into *levels*, each of which is one kernel on small segments. With
// AVX2, a sum along rows of 4,000 floats becomes:
//
//                                     p = reduce x in segments of 512     over (rows, 8)
//   y = reduce x along axis 1   ->    y = reduce p in segments of 8       over (rows)
//
// The levels follow from the extents, the dtype and Combination::order alone. Threads and slabs
// only ever divide a level between its segments, so they change no bit of a result.
#pragma once

#include <vector>

#include "kernels/reducer.hpp"
#include "passes/jobs.hpp"
#include "platform/platform.hpp"

namespace tblob::core {

/// See kernels/reducer.hpp for the terms. A kReduce has the source as its argument. A kLocate also
/// has the segments' extremes, and after the first level the indices of the source's elements. A
/// kScan may have the segments' carries, and their rests.
///
/// Each transfer is one level, whose segments are its result. So is its source, unless it maps the
/// fibers of a value that is no table.
struct Level {
  tb_op op;
  Grid source;
  Grid segments;  ///< Has an element for each segment.
  /// A segment's rows run along these axes of the source, of which only the first may be cut.
  Axes axes{};
  std::int64_t rows = 1;  ///< In a segment.
  std::int64_t interleave = 1;
  bool is_along = false;
  bool has_triples = false;
  /// The kernel cannot read the source where it lies, so a loop nest must first write it densely.
  bool is_materialized = false;
  std::int64_t weight = 0;
  ScanPart part = ScanPart::kResults;
  bool is_of_squares = false;  ///< A sum that squares its float32 source in float64.
  FactorPart factor_part = FactorPart::kWhole;
  Shape granule;  ///< A slab's extents must be whole, or multiples of these.
  /// With `axes`, it is a reduction whose arguments are those of this take: see lookups.hpp.
  const Transfer* transfer = nullptr;

  bool only_transfers() const { return transfer != nullptr && axes.empty(); }
  bool operator==(const Level&) const = default;
};

/// Replaces each combination and transfer in the job's program with levels, which then are what the
/// `row` of such an instruction refers to.
std::vector<Level> make_levels(Job& job, std::int64_t vector_bytes);

}  // namespace tblob::core
