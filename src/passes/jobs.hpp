// Puts a program whose values have shapes of their own into one domain, in which every axis of
// every value has its place. With x of shape (8, 5) and w of (8):
//
//   s = reduce add x, axis 1          domain (8, 5)
//   t = squeeze s, axis 1       ->    s = reduce x along axis 1
//   y = multiply t w                  y = multiply s w     w and y have stride 0 along axis 1
//
// That fails if one axis would need two places, as in `x - sum(x, axis=1)` on a square. Each
// reduction and each result is then a *job* with a domain of its own.
#pragma once

#include <vector>

#include "passes/grid.hpp"
#include "program/shapes.hpp"

namespace tblob::core {

/// What a kReduce, kLocate or kScan of a job does. Its axes are the domain's, and longer than 1.
struct Combination {
  tb_op op;
  Axes axes;  ///< Those that it runs along, in the argument's logical order.
  /// Those and all others along which the argument changes, from the slowest in memory to the
  /// fastest. With the extents, this alone decides the order in which elements are combined.
  Axes order;
  bool is_rough = false;  ///< See Instruction::is_rough().

  bool operator==(const Combination&) const = default;
};

/// What a kTake or a kRegroup of a job does.
struct Movement {
  Grid result;
  Grid argument;  ///< Of the first.
  // The taken axis of the table.
  std::int64_t entries = 0;
  std::int64_t stride = 0;  ///< In bytes.

  bool operator==(const Movement&) const = default;
};

/// Where a job's operand lies.
struct Location {
  int holder;  ///< A place among the call's outputs, its inputs, and then Jobs::intermediates.
  std::int64_t offset = 0;  ///< In bytes.
};

struct Job {
  Program program;
  Domain domain;  ///< An output, too, has stride 0 along the axes that it lacks.
  std::vector<Combination> combinations;
  std::vector<Movement> movements;
  // For each of the domain's operands.
  std::vector<Location> locations;
  std::vector<Shape> grains;  ///< Above 1 where it is packed. Its strides count its own elements.
};

struct Jobs {
  int tensors;                                ///< The call's outputs and inputs.
  std::vector<Job> list{};                    ///< In the order in which they must run.
  std::vector<std::int64_t> intermediates{};  ///< The bytes of each value that passes between jobs.
};

/// The outputs have the shapes of the results. Those with no elements appear in no job.
Jobs make_jobs(const Program& program, std::span<const Layout> outputs, Layouts inputs);

}  // namespace tblob::core
