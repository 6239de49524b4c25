// The one rule for whether a value is computed where it is read, or stored and then loaded.
#pragma once

#include <algorithm>

#include "program/program.hpp"

namespace tblob::core {

/// Storing an element and loading it again takes about as long as this many additions.
inline constexpr int kStoreCost = 3;
/// A value that costs less must be read this often. A cast hides behind the memory traffic of its
/// reader, unless that is the weights of each row of a matrix, or the like.
inline constexpr double kLeastCheapReads = 16;
/// In additions on one element. A step takes about this long to start, so a small call is faster
/// without one.
inline constexpr int kLeastSaving = 4096;

/// `cost` is that of one element, with all that it reads and that is not stored. Without storing,
/// `computed` elements are computed in place of `stored`.
inline bool pays_to_store(int cost, double stored, double computed) {
  const double saving = cost * (computed - stored);
  return saving >= kLeastSaving && saving > kStoreCost * stored &&
         (cost >= kStoreCost || computed >= kLeastCheapReads * stored);
}

/// Sums of costs stop at a limit, since a value that is read twice counts twice.
inline int add_costs(int a, int b) { return std::min(a + b, kLeastSaving); }

}  // namespace tblob::core
