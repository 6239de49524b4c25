#include "plan/tasks.hpp"

namespace tblob::core {
namespace {

/// A gather takes about as long as this many additions on its result.
constexpr double kGatherCost = 4;
/// Likewise, putting the best elements of a fiber in order.
constexpr double kRankingCost = 32;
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

/// In additions, for each result of a search or of a map of fibers.
double cost_of(const Instruction& instruction, const Transfer& transfer) {
  if (!transfer.fibers) return kGatherCost * std::bit_width<std::uint64_t>(transfer.entries);
  return instruction.opcode == kTop ? kRankingCost : 2 * static_cast<double>(transfer.fibers->taps);
}

class TaskFinder {
 public:
  TaskFinder(const Job& job, std::span<const Level> levels)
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

  Tasks find() && {
    for (int operand = 0; operand < domain_.operands(); ++operand)
      add_buffer(
          {grid_of_operand(domain_, operand, grains_[operand]), domain_.dtypes[operand], operand});
    for (Value value = 0; value < program_.size(); ++value) add_value(value);
    for (int output = 0; output < domain_.outputs; ++output) {
      const Value result = program_.results[output];
      if (tasks_.buffer_of[result] == output) continue;
      add_reads(tasks_.list.emplace_back(Task{result, nullptr, {output}, {}, 0}), result, output);
    }
    const auto rank = [&](const Task& task) {
      return std::pair(depths_[task.value] + (task.level == nullptr ? 1 : 0), task.operands[0]);
    };
    std::sort(tasks_.list.begin(), tasks_.list.end(),
              [&](const Task& a, const Task& b) { return rank(a) < rank(b); });
    return std::move(tasks_);
  }

 private:
  int add_buffer(Buffer buffer) {
    tasks_.buffers.push_back(std::move(buffer));
    return static_cast<int>(tasks_.buffers.size()) - 1;
  }

  void add_value(Value value) {
    const Instruction& instruction = program_[value];
    int depth = 0;
    Shape grain(domain_.rank(), 0);
    for (const Value argument : instruction.arguments()) {
      depth = std::max(depth, depths_[argument]);
      for (int axis = 0; axis < domain_.rank(); ++axis)
        grain[axis] = std::max(grain[axis], tasks_.grains[argument][axis]);
    }
    int buffer = instruction.opcode == kInput ? domain_.outputs + instruction.source : -1;
    const bool is_level = instruction.combines() || instruction.transfers();
    if (is_level) buffer = add_level(value);
    depths_.push_back(depth + (is_level ? 1 : 0));
    tasks_.buffer_of.push_back(buffer);
    tasks_.grains.push_back(buffer < 0 ? grain : tasks_.buffers[buffer].grid.grain);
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
    if (!level.is_materialized) return tasks_.buffer_of[source];
    const Grid& grid = level.transfer != nullptr ? level.transfer->argument : level.source;
    for (int i = 0; i < std::ssize(tasks_.buffers) && alias < 0; ++i) {
      const Buffer& known = tasks_.buffers[i];
      if (known.materialized == source && known.grid == grid && known.alias < 0) return i;
    }
    return add_buffer({grid, program_.dtype(source), -1, source, alias});
  }

  int add_level(Value value) {
    const Instruction& instruction = program_[value];
    const Level& level = levels_[instruction.row];
    Task task{value, &level, {}, {}, 0};
    const bool keeps_grid = instruction.opcode == kScan && level.part != ScanPart::kTotals;
    const int result = result_buffer(value, keeps_grid ? level.source : level.segments);
    task.operands = {result, source_buffer(instruction.slots[0], level,
                                           instruction.opcode == kRegroup ? result : -1)};
    add_reads(task, instruction.slots[0], task.operands[1]);
    if (instruction.opcode == kTake) {
      const double bytes = tasks_.buffers[result].bytes(domain_.extents);
      task.work += kGatherCost * bytes;
      count_entries(tasks_.buffers[tasks_.buffer_of[instruction.slots[1]]], *level.transfer, bytes);
    }
    if (instruction.opcode == kSearch || instruction.maps_fibers())
      task.work +=
          cost_of(instruction, *level.transfer) * tasks_.buffers[result].bytes(domain_.extents);
    if (instruction.opcode == kReduce && level.transfer != nullptr)
      task.work += Buffer{level.source, instruction.dtype}.bytes(domain_.extents);
    for (const Value other : instruction.arguments().subspan(1)) {
      task.operands.push_back(tasks_.buffer_of[other]);
      task.reads.push_back(tasks_.buffer_of[other]);
    }
    return tasks_.list.emplace_back(task).operands[0];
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

  /// For a value that the task needs in a buffer.
  void add_reads(Task& task, Value root, int buffer) const {
    const auto is_stored = [&](Value value) { return tasks_.buffer_of[value] >= 0; };
    const std::vector<bool> needed = needed_by(program_, root, is_stored);
    int cost = 1;
    for (Value value = 0; value <= root; ++value) {
      if (needed[value] && is_stored(value)) task.reads.push_back(tasks_.buffer_of[value]);
      if (needed[value] && !is_stored(value)) cost += program_[value].cost();
    }
    task.work = tasks_.buffers[buffer].bytes(domain_.extents) * cost;
  }

  const Program& program_;
  const Domain& domain_;
  std::span<const Shape> grains_;
  std::span<const Level> levels_;
  std::vector<int> uses_;
  std::vector<int> depths_;  ///< For each value, the longest chain of levels before it.
  Tasks tasks_;
};

}  // namespace

double Buffer::bytes(const Shape& box) const {
  auto product = static_cast<double>(itemsize(dtype)) * static_cast<double>(entries);
  for (const int axis : grid.order) product *= static_cast<double>(grid.extent(axis, box));
  return product;
}

Tasks find_tasks(const Job& job, std::span<const Level> levels) {
  return TaskFinder(job, levels).find();
}

}  // namespace tblob::core
