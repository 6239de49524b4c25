// The values that a job must write to memory, and what each reads. phases.hpp decides their order.
#pragma once

#include <vector>

#include "plan/levels.hpp"

namespace tblob::core {

/// Elements in memory: an operand of the job's domain, or a temporary.
struct Buffer {
  Grid grid;
  DType dtype;
  int operand = -1;
  /// The elementwise value that it holds, if each phase that needs that computes it anew.
  Value materialized = -1;
  /// For the argument of a kRegroup: the buffer whose memory it shares, so that no copy is needed.
  int alias = -1;
  /// The taken axis of a table, if a take reads so much of it that it is best fetched whole.
  std::int64_t entries = 1;
  std::int64_t stride = 0;

  /// The bytes of its part in a box. It is a double, because a sum of these may overflow an
  /// integer.
  double bytes(const Shape& box) const;
};

using BufferList = detail::SmallVector<int, 8>;

/// The work of writing one value to memory: a level's result, an output, or a kept value.
struct Task {
  Value value;
  const Level* level;   ///< Null if it is elementwise.
  BufferList operands;  ///< Where it goes, and then the level's or the program's inputs.
  BufferList reads{};   ///< The inputs and the results of other tasks that it needs.
  double work = 0;      ///< Its time, as the bytes that a plain add would process in that time.
  Program program{};    ///< Of an elementwise task, once its phase has chosen what to keep.
};

struct Tasks {
  std::vector<Buffer> buffers;  ///< The domain's operands come first.
  std::vector<Task> list;       ///< Sorted by the number of levels that they depend on.
  std::vector<int> buffer_of;   ///< For each value that is an input or a level; else -1.
  std::vector<Shape> grains;    ///< For each value: see Grid::grain.
};

/// The result refers to the levels.
Tasks find_tasks(const Job& job, std::span<const Level> levels);

}  // namespace tblob::core
