// Lists the cache lines that a tile or a slab touches, in the order in which to prefetch them.
#pragma once

#include "plan/moves.hpp"

namespace tblob::core {

class LineLister {
 public:
  explicit LineLister(Arena& arena) : arena_(arena) {}

  /// The strides are in bytes. With `follows_on`, the runs start where those of the box before have
  /// ended, and so a line that both touch is left out.
  void add(int operand, std::int64_t itemsize, const Shape& box, const Strides& strides,
           bool follows_on = false);
  Lines lines() const;
  /// Whether each operand's part is a single run.
  bool are_runs_whole() const {
    return std::all_of(runs_.begin(), runs_.end(),
                       [](const Runs& own) { return own.starts.size() == 1; });
  }

 private:
  /// An operand's part of the box, as runs within which no cache line is skipped.
  struct Runs {
    int operand;
    std::span<const Offsets> starts;
    std::int64_t bytes;

    /// The most cache lines that one run can touch, since it may start anywhere in a line.
    std::int64_t lines_each() const { return ceil_div(bytes - 1, kCacheLine) + 1; }
  };

  Arena& arena_;
  detail::SmallVector<Runs, 8> runs_;
};

}  // namespace tblob::core
