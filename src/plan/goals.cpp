#include "plan/goals.hpp"

namespace tblob::core {
namespace {

/// A gather takes about as long as this many additions on its result.
constexpr double kGatherCost = 4;
/// A table is fetched whole if its taken axis spans no more bytes than this, and if it is at most
/// so many times the result.
constexpr std::int64_t kMostFetchedLine = 64 * kKiB;
constexpr double kMostUnusedShare = 8;

Grid grid_of_operand(const Domain& domain, int operand, const Shape& grain) {
  Grid grid{Shape(domain.rank(), 0), {}};
  for (int axis = 0; axis < domain.rank(); ++axis) {
    if (!detail::has_axis(domain.axes_of(operand), axis)) continue;
    grid.grain[axis] = grain[axis];
    insert_sorted(grid.order, axis,
                  [&](int own) { return -std::abs(domain.stride(own, operand)); });
  }
  return grid;
}

class GoalFinder {
 public:
  GoalFinder(const Job& job, std::span<const Level> levels)
      : program_(job.program),
        domain_(job.domain),
        grains_(job.grains),
        levels_(levels),
        uses_(program_.size()) {
    for (const Instruction& instruction : program_.code) {
      for (const Value argument : instruction.arguments()) ++uses_[argument];
    }
    for (const Value result : program_.results) ++uses_[result];
  }

  Goals find() && {
    for (int operand = 0; operand < domain_.operands(); ++operand)
      add_buffer(
          {grid_of_operand(domain_, operand, grains_[operand]), domain_.dtypes[operand], operand});
    for (Value value = 0; value < program_.size(); ++value) add_value(value);
    for (int output = 0; output < domain_.outputs; ++output) {
      const Value result = program_.results[output];
      if (goals_.buffer_of[result] == output) continue;
      add_reads(goals_.list.emplace_back(Goal{result, nullptr, {output}, {}, 0}), result, output);
    }
    const auto rank = [&](const Goal& goal) {
      return std::pair(depths_[goal.value] + (goal.level == nullptr ? 1 : 0), goal.operands[0]);
    };
    std::sort(goals_.list.begin(), goals_.list.end(),
              [&](const Goal& a, const Goal& b) { return rank(a) < rank(b); });
    return std::move(goals_);
  }

 private:
  int add_buffer(Buffer buffer) {
    goals_.buffers.push_back(std::move(buffer));
    return static_cast<int>(goals_.buffers.size()) - 1;
  }

  void add_value(Value value) {
    const Instruction& instruction = program_[value];
    int depth = 0;
    Shape grain(domain_.rank(), 0);
    for (const Value argument : instruction.arguments()) {
      depth = std::max(depth, depths_[argument]);
      for (int axis = 0; axis < domain_.rank(); ++axis)
        grain[axis] = std::max(grain[axis], goals_.grains[argument][axis]);
    }
    int buffer = instruction.opcode == kInput ? domain_.outputs + instruction.source : -1;
    const bool is_level = instruction.combines() || instruction.transfers();
    if (is_level) buffer = add_level(value);
    depths_.push_back(depth + (is_level ? 1 : 0));
    goals_.buffer_of.push_back(buffer);
    goals_.grains.push_back(buffer < 0 ? grain : goals_.buffers[buffer].grid.grain);
  }

  /// A kernel writes straight into an output that has the layout which its temporary would have.
  int result_buffer(Value value, const Grid& grid) {
    const DType dtype = program_.dtype(value);
    for (int output = 0; output < domain_.outputs && uses_[value] == 1; ++output) {
      if (program_.results[output] == value &&
          grid.dense_strides(domain_.extents, itemsize(dtype)) ==
              Strides(domain_.strides_of(output)))
        return output;
    }
    return add_buffer({grid, dtype});
  }

  int source_buffer(Value source, const Level& level, int alias) {
    if (!level.is_staged) return goals_.buffer_of[source];
    const Grid& grid = level.transfer != nullptr ? level.transfer->argument : level.source;
    for (int i = 0; i < std::ssize(goals_.buffers) && alias < 0; ++i) {
      const Buffer& known = goals_.buffers[i];
      if (known.staged == source && known.grid == grid && known.alias < 0) return i;
    }
    return add_buffer({grid, program_.dtype(source), -1, source, alias});
  }

  int add_level(Value value) {
    const Instruction& instruction = program_[value];
    const Level& level = levels_[instruction.row];
    Goal goal{value, &level, {}, {}, 0};
    const bool keeps_grid = instruction.opcode == kScan && level.part != ScanPart::kTotals;
    const int result = result_buffer(value, keeps_grid ? level.source : level.blocks);
    goal.operands = {result, source_buffer(instruction.slots[0], level,
                                           instruction.opcode == kRegroup ? result : -1)};
    add_reads(goal, instruction.slots[0], goal.operands[1]);
    if (instruction.opcode == kTake) {
      const double bytes = goals_.buffers[result].bytes(domain_.extents);
      goal.work += kGatherCost * bytes;
      count_entries(goals_.buffers[goals_.buffer_of[instruction.slots[1]]], *level.transfer, bytes);
    }
    if (instruction.opcode == kReduce && level.transfer != nullptr)
      goal.work += Buffer{level.source, instruction.dtype}.bytes(domain_.extents);
    for (const Value other : instruction.arguments().subspan(1)) {
      goal.operands.push_back(goals_.buffer_of[other]);
      goal.reads.push_back(goals_.buffer_of[other]);
    }
    return goals_.list.emplace_back(goal).operands[0];
  }

  /// For columns that are taken from each row of a matrix, and the like.
  void count_entries(Buffer& table, const Transfer& take, double result_bytes) const {
    const double whole = table.bytes(domain_.extents) * static_cast<double>(take.entries);
    if (table.grid.order.empty() || take.entries * std::abs(take.stride) > kMostFetchedLine ||
        whole > kMostUnusedShare * result_bytes)
      return;
    table.entries = take.entries;
    table.stride = take.stride;
  }

  /// For a value that the goal needs in a buffer.
  void add_reads(Goal& goal, Value root, int buffer) const {
    const auto is_stored = [&](Value value) { return goals_.buffer_of[value] >= 0; };
    const std::vector<bool> needed = needed_by(program_, root, is_stored);
    int cost = 1;
    for (Value value = 0; value <= root; ++value) {
      if (needed[value] && is_stored(value)) goal.reads.push_back(goals_.buffer_of[value]);
      if (needed[value] && !is_stored(value)) cost += program_[value].cost();
    }
    goal.work = goals_.buffers[buffer].bytes(domain_.extents) * cost;
  }

  const Program& program_;
  const Domain& domain_;
  std::span<const Shape> grains_;
  std::span<const Level> levels_;
  std::vector<int> uses_;
  std::vector<int> depths_;  ///< For each value, the longest chain of levels before it.
  Goals goals_;
};

}  // namespace

double Buffer::bytes(const Shape& box) const {
  auto product = static_cast<double>(itemsize(dtype)) * static_cast<double>(entries);
  for (const int axis : grid.order) product *= static_cast<double>(grid.extent(axis, box));
  return product;
}

Goals find_goals(const Job& job, std::span<const Level> levels) {
  return GoalFinder(job, levels).find();
}

}  // namespace tblob::core
