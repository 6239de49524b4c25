#include "passes/job_maker.hpp"

#include "passes/arrangements.hpp"
#include "passes/labels.hpp"

namespace tblob::core {
namespace {

/// The axis of a take's table along which positions choose.
struct Entries {
  std::int64_t count = 0;
  std::int64_t stride = 0;  ///< In elements.
};

class JobMaker {
 public:
  JobMaker(const PlacedProgram& placed, Shapes& shapes, const Labels& labels)
      : placed_(placed), program_(placed.program), shapes_(shapes), labels_(labels) {}

  Job make(std::span<const Entries> entries) && {
    if (!entries.empty()) arrangements_ = find_arrangements(program_, shapes_);
    job_.domain = {labels_.extents, static_cast<int>(placed_.outputs.size())};
    for (std::size_t i = 0; i < placed_.outputs.size(); ++i)
      add_operand(placed_.outputs[i], program_.results[i]);
    Value value = 0;
    job_.program = rewrite(program_, [&](Program& out, const Instruction& next) {
      const Value own = value++;
      if (next.opcode == kView) return next.slots[0];
      if (next.combines()) return add_combination(out, next, own);
      if (next.opcode == kRegroup) return add_regroup(out, next, own);
      if (next.opcode == kTake) return add_take(out, next, own, entries[out[next.slots[1]].source]);
      if (next.opcode == kInput) add_operand(placed_.inputs[next.source], own);
      return out.add(next);
    });
    job_.program.views = nullptr;
    job_.program = extract(job_.program, job_.program.results);
    const Domain& domain = job_.domain;
    bool is_elementwise = job_.combinations.empty() && job_.transfers.empty();
    for (int output = 0; output < domain.outputs; ++output)
      is_elementwise &= std::popcount(domain.axes_of(output)) == domain.rank();
    if (!is_elementwise) job_.kind = Job::Kind::kLevels;
    if (job_.locations.back().holder == Location::kIndices) job_.kind = Job::Kind::kIota;
    return std::move(job_);
  }

 private:
  void add_operand(const Placed& placed, Value value) {
    // An iota's input has bytes, so that its addresses count elements.
    const bool is_index = placed.holder == Location::kIndices;
    const DType dtype = is_index ? DType::kUInt8 : program_.dtype(value);
    const Axes& labels = labels_.of_value[value];
    Strides strides(labels_.extents.size(), 0);
    for (int axis = 0; axis < std::ssize(labels); ++axis) {
      if (labels[axis] >= 0) strides[labels[axis]] = placed.layout.strides[axis] * itemsize(dtype);
    }
    job_.domain.add(strides, dtype);
    job_.locations.push_back(placed.location(dtype));
    job_.grains.push_back(grain_of(value, labels));
  }

  /// See Grid::grain. It is 0 except along those of the value's labels that are in `kept`.
  Shape grain_of(Value value, const Axes& kept) const {
    const Axes& labels = labels_.of_value[value];
    Shape grain(labels_.extents.size(), 0);
    for (int axis = 0; axis < std::ssize(labels); ++axis) {
      const int label = labels[axis];
      if (label >= 0 && std::find(kept.begin(), kept.end(), label) != kept.end())
        grain[label] = labels_.extents[label] / shapes_.of(program_, value).shape[axis];
    }
    return grain;
  }

  /// Arrangement::order(), as labels.
  Axes order_of(Value value, AxisSet also = 0) const {
    Axes order;
    for (const int axis : arrangements_[value].order(also)) {
      if (const int label = labels_.of_value[value][axis]; label >= 0) order.push_back(label);
    }
    return order;
  }

  Value add_transfer(Program& out, Instruction next, const Transfer& transfer) {
    next.row = intern(job_.transfers, transfer);
    next.bytes = {};
    return out.add(next);
  }

  Value add_regroup(Program& out, const Instruction& next, Value own) {
    const Value argument = program_[own].slots[0];
    const int packed = labels_.of_value[own].back();
    Axes order = order_of(argument, AxisSet{1} << (labels_.of_value[own].size() - 1));
    order.erase(std::find(order.begin(), order.end(), packed) - order.begin());
    order.push_back(packed);
    return add_transfer(out, next,
                        {{grain_of(own, order), order}, {grain_of(argument, order), order}});
  }

  /// The result lies in the order of the table, so that runs of that are read in one piece.
  Value add_take(Program& out, const Instruction& next, Value own, Entries entries) {
    const int operand = job_.domain.outputs + out[next.slots[1]].source;
    const std::int64_t stride = entries.stride * itemsize(next.dtype);
    const auto step = [&](int label) {
      const std::int64_t given = job_.domain.stride(label, operand);
      return std::abs(given != 0 ? given : stride);
    };
    Axes order;
    for (const int label : order_of(own))
      insert_sorted(order, label, [&](int axis) { return -step(axis); });
    const Value indices = program_[own].slots[0];
    const Axes theirs = order_of(indices);
    return add_transfer(out, next,
                        {{grain_of(own, order), order},
                         {grain_of(indices, theirs), theirs},
                         entries.count,
                         stride});
  }

  Value add_combination(Program& out, Instruction next, Value own) {
    const Axes& labels = labels_.of_value[program_[own].slots[0]];
    Combination combination{next.combiner(), {}, {}, next.is_rough()};
    for (int axis = 0; axis < std::ssize(labels); ++axis) {
      if (labels[axis] < 0 || !detail::has_axis(next.axes(), axis)) continue;
      combination.axes.push_back(labels[axis]);
    }
    for (const int axis : placed_.orders[next.row]) {
      if (labels[axis] >= 0) combination.order.push_back(labels[axis]);
    }
    if (combination.axes.empty())
      return next.opcode == kLocate ? out.constant({next.dtype}) : next.slots[0];
    next.row = intern(job_.combinations, combination);
    next.bytes = {};
    return out.add(next);
  }

  const PlacedProgram& placed_;
  const Program& program_;
  Shapes& shapes_;
  const Labels& labels_;
  Job job_;
  std::vector<Arrangement> arrangements_;
};

Job make_scatter(const PlacedProgram& placed) {
  const Program& program = placed.program;
  const Instruction& put = program[program.results[0]];
  Placed table = placed.outputs[0];
  Job job{Job::Kind::kScatter};
  job.transfers.push_back({{},
                           {},
                           std::exchange(table.layout.shape[put.axis()], 1),
                           table.layout.strides[put.axis()] * itemsize(put.dtype)});
  job.domain = {table.layout.shape, 1};
  for (const Placed& input : placed.inputs)
    job.domain.extents = broadcast_shapes(job.domain.extents, input.layout.shape);
  const auto add_operand = [&](const Placed& operand, DType dtype) {
    job.domain.add(operand.layout, dtype);
    job.locations.push_back(operand.location(dtype));
  };
  add_operand(table, put.dtype);
  for (const Value argument : put.arguments())
    add_operand(placed.inputs[program[argument].source], program.dtype(argument));
  return job;
}

}  // namespace

std::optional<Job> make_job(PlacedProgram placed) {
  const Program& program = placed.program;
  if (program[program.results[0]].opcode == kPut) return make_scatter(placed);
  std::vector<Entries> entries;
  for (const Instruction& take : program.code) {
    if (!take.transfers()) continue;
    entries.resize(placed.inputs.size() + 1);
    if (take.opcode != kTake) continue;
    const int source = program[take.slots[1]].source;
    Layout& table = placed.inputs[source].layout;
    entries[source] = {std::exchange(table.shape[take.axis()], 1), table.strides[take.axis()]};
  }
  detail::SmallVector<const Layout*, 8> layouts;
  for (const Placed& input : placed.inputs) layouts.push_back(&input.layout);
  Shapes shapes(layouts);
  const std::optional<Labels> labels = label_axes(program, shapes);
  if (!labels) return std::nullopt;
  return JobMaker(placed, shapes, *labels).make(entries);
}

}  // namespace tblob::core
