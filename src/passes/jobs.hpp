// A *job* is a program in one domain, in which every axis of every value has its place, with all
// its operands in memory. With x of shape (8, 5) and w of (8):
//
//   s = reduce add x, axis 1          domain (8, 5)
//   t = view s as (8)           ->    s = reduce x along axis 1
//   y = multiply t w                  y = multiply s w     w and y have stride 0 along axis 1
//
// Every call becomes a list of jobs. Most have just one.
#pragma once

#include <optional>
#include <vector>

#include "passes/grid.hpp"
#include "program/program.hpp"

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

/// What a kPut of a job does, or an instruction that Instruction::transfers().
struct Transfer {
  Grid result;
  Grid argument;  ///< Of the first.
  // The axis of the table along which positions choose.
  std::int64_t entries = 0;
  std::int64_t stride = 0;  ///< In bytes.
  bool flag = false;        ///< See Instruction::has_flag(). For a kPut: it looks out for bad bins.
  tb_op combiner = kOverwrite;

  /// For one that maps fibers, whose old length is `entries`.
  struct Fibers {
    // Each is -1 if the fiber has one element. So is the first for a table, which has `stride`.
    int old_axis = -1;
    int new_axis = -1;
    std::int64_t taps = 0;  ///< The rows of a kResample's weights.
    std::int64_t tap_stride = 0;

    bool operator==(const Fibers&) const = default;
  };
  std::optional<Fibers> fibers{};

  bool operator==(const Transfer&) const = default;
};

/// Where a job's operand lies.
struct Location {
  /// Stands for memory in which each byte's address is its index, and which only a kIota reads.
  static constexpr int kIndices = -1;

  int holder;  ///< A place among the call's outputs, its inputs, and then Jobs::intermediates.
  std::int64_t offset = 0;  ///< In bytes.

  bool operator==(const Location&) const = default;
};

struct Job {
  enum class Kind : std::uint8_t {
    kElementwise,  ///< Each output has all axes, and no value has levels.
    kLevels,
    kIota,     ///< It has no program, and writes the addresses of its input.
    kScatter,  ///< It has no program. Its operands are the table, the positions and the values.
  };

  Kind kind = Kind::kElementwise;
  Program program{};
  Domain domain{};  ///< An output, too, has stride 0 along the axes that it lacks.
  detail::SmallVector<Location, 8> locations{};  ///< For each of the domain's operands.
  // Instructions with levels have a row in one of these.
  std::vector<Combination> combinations{};
  std::vector<Transfer> transfers{};
  /// For each operand of a job with levels. Above 1 where it is packed, and its strides then count
  /// its own elements.
  std::vector<Shape> grains{};
  /// It is one kTake or kSearch, whose arguments are its two inputs.
  bool is_gather = false;
  /// With a caller's kernel, `program` makes that kernel's inputs, and this one casts its result.
  const Program* after_callback = nullptr;
};

/// A value that passes between jobs, without gaps.
struct Intermediate {
  Shape shape;  ///< From the slowest axis in memory to the fastest.
  DType dtype;
  bool is_whole = false;  ///< It must be stored all at once, as a table is.
  bool is_saved = false;  ///< It is a copy of an input that the output overwrites.

  double bytes() const {
    return static_cast<double>(element_count(shape)) * static_cast<double>(itemsize(dtype));
  }
};

struct Jobs {
  int outputs;
  int tensors;              ///< The call's outputs and inputs.
  std::vector<Job> list{};  ///< In the order in which they must run.
  std::vector<Intermediate> intermediates{};

  /// Returns its holder.
  int add(const Intermediate& intermediate) {
    intermediates.push_back(intermediate);
    return tensors + static_cast<int>(intermediates.size()) - 1;
  }
  const Intermediate& intermediate(int holder) const { return intermediates[holder - tensors]; }
};

}  // namespace tblob::core
