#include "passes/job_maker.hpp"

#include "passes/labels.hpp"

namespace tblob::core {
namespace {

class JobMaker {
 public:
  JobMaker(const Program& program, Shapes& shapes, const Labels& labels)
      : program_(program), shapes_(shapes), labels_(labels) {}

  Job make(PlacedList outputs, PlacedList inputs) && {
    arrangements_ = find_arrangements(program_, shapes_, arrangements_of(inputs));
    job_.domain = {labels_.extents, static_cast<int>(outputs.size())};
    for (std::size_t i = 0; i < outputs.size(); ++i) add_operand(outputs[i], program_.results[i]);
    Value value = 0;
    job_.program = rewrite(program_, [&](Program& out, Instruction next) {
      const Value own = value++;
      if (next.opcode == kSqueeze) return next.slots[0];
      if (next.combines()) return add_combination(out, next, own);
      if (next.opcode == kRegroup) return add_regroup(out, next, own);
      if (next.opcode == kTake)
        return add_take(out, next, own, inputs[program_[program_[own].slots[1]].source]);
      if (next.opcode == kInput)
        add_operand(inputs[std::exchange(next.source, job_.domain.inputs())], own);
      return out.add(next);
    });
    job_.program = extract(job_.program, job_.program.results);
    return std::move(job_);
  }

 private:
  void add_operand(const Placed& placed, Value value) {
    const DType dtype = program_.dtype(value);
    const Axes& labels = labels_.of_value[value];
    Strides strides(labels_.extents.size(), 0);
    // The strides of an empty tensor may be anything.
    for (int axis = 0; axis < std::ssize(labels) && placed.layout.count() > 0; ++axis) {
      if (labels[axis] >= 0) strides[labels[axis]] = placed.layout.strides[axis] * itemsize(dtype);
    }
    job_.domain.add(strides, dtype);
    job_.locations.push_back({placed.holder, placed.offset * itemsize(dtype)});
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

  Value add_movement(Program& out, Instruction next, const Movement& movement) {
    next.source = intern(job_.movements, movement);
    next.bytes = {};
    return out.add(next);
  }

  Value add_regroup(Program& out, const Instruction& next, Value own) {
    const Value argument = program_[own].slots[0];
    const int packed = labels_.of_value[own].back();
    Axes order = order_of(argument, AxisSet{1} << (labels_.of_value[own].size() - 1));
    order.erase(std::find(order.begin(), order.end(), packed) - order.begin());
    order.push_back(packed);
    return add_movement(out, next,
                        {{grain_of(own, order), order}, {grain_of(argument, order), order}});
  }

  /// The result lies in the order of the table, so that runs of that are read in one piece.
  Value add_take(Program& out, const Instruction& next, Value own, const Placed& table) {
    const int operand = job_.domain.outputs + out[next.slots[1]].source;
    const std::int64_t stride =
        table.layout.count() * table.entries > 0
            ? table.layout.strides[std::countr_zero(next.axes())] * itemsize(next.dtype)
            : 0;
    const auto step = [&](int label) {
      const std::int64_t given = job_.domain.stride(label, operand);
      return std::abs(given != 0 ? given : stride);
    };
    Axes order;
    for (const int label : order_of(own))
      insert_sorted(order, label, [&](int axis) { return -step(axis); });
    const Value indices = program_[own].slots[0];
    const Axes theirs = order_of(indices);
    return add_movement(out, next,
                        {{grain_of(own, order), order},
                         {grain_of(indices, theirs), theirs},
                         table.entries,
                         stride});
  }

  Value add_combination(Program& out, Instruction next, Value own) {
    const Value argument = program_[own].slots[0];
    if (shapes_.of(program_, argument).count() == 0)
      return out.constant(of_nothing(next.source, next.dtype));
    const Axes& labels = labels_.of_value[argument];
    Combination combination{next.source, {}, {}, next.is_rough()};
    for (int axis = 0; axis < std::ssize(labels); ++axis) {
      if (labels[axis] < 0 || !detail::has_axis(next.axes(), axis)) continue;
      combination.axes.push_back(labels[axis]);
    }
    combination.order = order_of(argument, next.axes());
    if (combination.axes.empty())
      return next.opcode == kLocate ? out.constant({next.dtype}) : next.slots[0];
    next.source = intern(job_.combinations, combination);
    next.bytes = {};
    return out.add(next);
  }

  const Program& program_;
  Shapes& shapes_;
  const Labels& labels_;
  Job job_;
  std::vector<Arrangement> arrangements_;
};

}  // namespace

Constant of_nothing(tb_op op, DType dtype) {
  const int value = op == TB_OP_MULTIPLY || op == TB_OP_MINIMUM ? 1 : 0;
  if (is_kind(dtype, kIntegers)) return Constant::of_integer(dtype, value);
  return {dtype, Constant::of_real(part_of(dtype), value).bytes};
}

std::optional<Job> make_job(const Program& program, PlacedList outputs, PlacedList inputs) {
  Shapes shapes(layouts_of(inputs));
  const std::optional<Labels> labels = label_axes(program, shapes);
  if (!labels) return std::nullopt;
  return JobMaker(program, shapes, *labels).make(outputs, inputs);
}

}  // namespace tblob::core
