#include "passes/job_maker.hpp"

#include "passes/arrangements.hpp"
#include "passes/labels.hpp"

namespace tblob::core {
namespace {

/// The axis of a table that has no place in the domain: see Instruction::is_table().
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
      if (next.maps_fibers()) return add_fiber_map(out, next, own, entries);
      if (next.transfers()) return add_take(out, next, own, entries[out[next.slots[1]].source]);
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

  Value add_transfer(Program& out, Instruction next, Transfer transfer) {
    transfer.flag = next.opcode != kTake && next.has_flag();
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

  /// The value's axes in the order of a table, so that runs of that are read in one piece.
  Axes order_by_table(Value value, const Instruction& table, std::int64_t stride) const {
    const auto step = [&](int label) {
      const std::int64_t given = job_.domain.stride(label, job_.domain.outputs + table.source);
      return std::abs(given != 0 ? given : stride);
    };
    Axes order;
    for (const int label : order_of(value))
      insert_sorted(order, label, [&](int axis) { return -step(axis); });
    return order;
  }

  Value add_take(Program& out, const Instruction& next, Value own, Entries entries) {
    const std::int64_t stride = entries.stride * itemsize(next.argument_dtype);
    const Axes order = order_by_table(own, out[next.slots[1]], stride);
    const Value indices = program_[own].slots[0];
    const Axes theirs = order_of(indices);
    return add_transfer(out, next,
                        {{grain_of(own, order), order},
                         {grain_of(indices, theirs), theirs},
                         entries.count,
                         stride});
  }

  Value add_fiber_map(Program& out, const Instruction& next, Value own,
                      std::span<const Entries> entries) {
    const Value source = program_[own].slots[0];
    const Instruction& made = out[next.slots[0]];
    Transfer::Fibers fibers{labels_.of_value[source][next.axis()],
                            labels_.of_value[own][next.axis()]};
    if (next.opcode == kResample) {
      const Entries& taps = entries[out[next.slots[2]].source];
      fibers.taps = taps.count;
      fibers.tap_stride = taps.stride * itemsize(next.dtype);
    }
    if (next.is_table(0)) {
      const std::int64_t stride = entries[made.source].stride * itemsize(made.dtype);
      const Axes order = order_by_table(own, made, stride);
      const Grid grid{grain_of(own, order), order};
      return add_transfer(out, next,
                          {.result = grid,
                           .argument = grid,
                           .entries = entries[made.source].count,
                           .stride = stride,
                           .fibers = fibers});
    }
    Axes order = made.transfers() ? job_.transfers[made.row].result.order : order_of(source);
    std::size_t place = std::ranges::find(order, fibers.old_axis) - order.begin();
    if (place < order.size()) order.erase(place);
    // The kernel of a kTop reads and writes contiguous fibers.
    if (next.opcode == kTop) place = order.size();
    const auto grid_of = [&](Value value, int label) {
      Axes axes = order;
      if (label >= 0) axes.insert(place, label);
      return Grid{grain_of(value, axes), axes};
    };
    return add_transfer(out, next,
                        {.result = grid_of(own, fibers.new_axis),
                         .argument = grid_of(source, fibers.old_axis),
                         .entries = shapes_.of(program_, source).shape[next.axis()],
                         .fibers = fibers});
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
                           table.layout.strides[put.axis()] * itemsize(put.dtype),
                           put.count() > 0,
                           put.combiner()});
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
    for (int i = 0; i < take.argument_count; ++i) {
      if (!take.is_table(i)) continue;
      const int source = program[take.slots[i]].source;
      const int axis = take.table_axis(i);
      Layout& table = placed.inputs[source].layout;
      entries[source] = {std::exchange(table.shape[axis], 1), table.strides[axis]};
    }
  }
  detail::SmallVector<const Layout*, 8> layouts;
  for (const Placed& input : placed.inputs) layouts.push_back(&input.layout);
  Shapes shapes(layouts);
  const std::optional<Labels> labels = label_axes(program, shapes);
  if (!labels) return std::nullopt;
  return JobMaker(placed, shapes, *labels).make(entries);
}

}  // namespace tblob::core
