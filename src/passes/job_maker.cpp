#include "passes/job_maker.hpp"

#include "passes/labels.hpp"

namespace tblob::core {
namespace {

class JobMaker {
 public:
  JobMaker(const Program& program, Shapes& shapes, const Labels& labels)
      : program_(program), shapes_(shapes), labels_(labels) {}

  Job make(PlacedList outputs, PlacedList inputs) && {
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
  using Operands = detail::SmallVector<int, 8>;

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

  /// The labels along which a value changes, and those of `also`, from the slowest in memory to the
  /// fastest. `own` is the value in the program, and `made` the one in `out`.
  Axes order_of(const Program& out, Value own, Value made, AxisSet also = 0) const {
    const Operands inputs = inputs_of(out, made);
    Axes order;
    for (const int label : labels_.of_value[own]) {
      const auto changes = [&](int input) { return job_.domain.stride(label, input) != 0; };
      if (label >= 0 && (detail::has_axis(also | generated_, label) ||
                         std::any_of(inputs.begin(), inputs.end(), changes)))
        insert_by_stride(order, label, inputs);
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
    generated_ |= AxisSet{1} << packed;
    Axes order = order_of(out, argument, next.slots[0]);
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
    for (const int label : order_of(out, own, next.slots[0], job_.domain.axes_of(operand)))
      insert_sorted(order, label, [&](int axis) { return -step(axis); });
    const Value indices = program_[own].slots[0];
    const Axes theirs = order_of(out, indices, next.slots[0]);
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
    Combination combination{next.source, {}, {}};
    AxisSet combined = 0;
    for (int axis = 0; axis < std::ssize(labels); ++axis) {
      if (labels[axis] < 0 || !detail::has_axis(next.axes(), axis)) continue;
      combination.axes.push_back(labels[axis]);
      combined |= AxisSet{1} << labels[axis];
    }
    combination.order = order_of(out, argument, next.slots[0], combined);
    if (combination.axes.empty())
      return next.opcode == kLocate ? out.constant({next.dtype}) : next.slots[0];
    if (next.opcode == kScan) generated_ |= combined;
    next.source = intern(job_.combinations, combination);
    next.bytes = {};
    return out.add(next);
  }

  /// The domain's operands on which a value depends.
  Operands inputs_of(const Program& out, Value root) const {
    const std::vector<bool> needed = needed_by(out, root, [](Value /*value*/) { return false; });
    Operands inputs;
    for (Value value = 0; value <= root; ++value) {
      if (needed[value] && out[value].opcode == kInput)
        inputs.push_back(job_.domain.outputs + out[value].source);
    }
    return inputs;
  }

  /// Appends an axis, and moves it before those that are faster in every input which has both.
  void insert_by_stride(Axes& order, int axis, const Operands& inputs) const {
    std::size_t place = order.size();
    for (std::size_t at = order.size(); at-- > 0;) {
      bool is_slower = false;
      bool is_faster = false;
      for (const int input : inputs) {
        const std::int64_t own = std::abs(job_.domain.stride(axis, input));
        const std::int64_t other = std::abs(job_.domain.stride(order[at], input));
        if (own != 0 && other != 0) (own > other ? is_slower : is_faster) = true;
      }
      if (is_faster) break;
      if (is_slower) place = at;
    }
    order.insert(place, axis);
  }

  const Program& program_;
  Shapes& shapes_;
  const Labels& labels_;
  Job job_;
  /// The axes of scans and of packing, along which results change even where no input does.
  AxisSet generated_ = 0;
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
