#include "passes/jobs.hpp"

#include "passes/labels.hpp"
#include "passes/share.hpp"

namespace tblob::core {
namespace {

/// A tensor, or a part of one, that a job reads or writes.
struct Placed {
  Layout layout;
  int holder;
  std::int64_t offset = 0;  ///< In elements.
};

/// What combining no elements gives. A minimum or maximum of none is that of `all` or `any`.
Constant of_nothing(tb_op op, DType dtype) {
  const int value = op == TB_OP_MULTIPLY || op == TB_OP_MINIMUM ? 1 : 0;
  if (is_kind(dtype, kIntegers)) return Constant::of_integer(dtype, value);
  return {dtype, Constant::of_real(part_of(dtype), value).bytes};
}

/// Makes one job of a program whose axes have been labelled.
class JobMaker {
 public:
  JobMaker(const Program& program, Shapes& shapes, const Labels& labels)
      : program_(program), shapes_(shapes), labels_(labels) {}

  Job make(std::span<const Placed> outputs, std::span<const Placed> inputs) && {
    job_.domain = {labels_.extents, static_cast<int>(outputs.size())};
    for (std::size_t i = 0; i < outputs.size(); ++i) add_operand(outputs[i], program_.results[i]);
    Value value = 0;
    job_.program = rewrite(program_, [&](Program& out, Instruction next) {
      const Value own = value++;
      if (next.opcode == kSqueeze) return next.slots[0];
      if (next.combines()) return add_combination(out, next, own);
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
  }

  Value add_combination(Program& out, Instruction next, Value own) {
    const Value argument = program_[own].slots[0];
    if (shapes_.of(program_, argument).count() == 0)
      return out.constant(of_nothing(next.source, next.dtype));
    const Axes& labels = labels_.of_value[argument];
    const Operands inputs = inputs_of(out, next.slots[0]);
    Combination combination{next.source, {}, {}};
    for (int axis = 0; axis < std::ssize(labels); ++axis) {
      const int label = labels[axis];
      if (label < 0) continue;
      const bool is_combined = detail::has_axis(next.axes(), axis);
      if (is_combined) combination.axes.push_back(label);
      const auto changes = [&](int input) { return job_.domain.stride(label, input) != 0; };
      if (is_combined || detail::has_axis(scanned_, label) ||
          std::any_of(inputs.begin(), inputs.end(), changes))
        insert_by_stride(combination.order, label, inputs);
    }
    if (combination.axes.empty())
      return next.opcode == kLocate ? out.constant({next.dtype}) : next.slots[0];
    if (next.opcode == kScan) scanned_ |= AxisSet{1} << combination.axes[0];
    next.source = intern(job_.combinations, combination);
    next.bytes = {};
    return out.add(next);
  }

  using Operands = detail::SmallVector<int, 8>;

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
  AxisSet scanned_ = 0;  ///< By scans, whose results change even where no input does.
};

/// False if the program's axes do not fit one domain.
bool add_job(Jobs& jobs, const Program& program, std::span<const Placed> outputs,
             std::span<const Placed> inputs) {
  detail::SmallVector<const Layout*, 8> layouts;
  for (const Placed& input : inputs) layouts.push_back(&input.layout);
  Shapes shapes(layouts);
  const std::optional<Labels> labels = label_axes(program, shapes);
  if (labels) jobs.list.push_back(JobMaker(program, shapes, *labels).make(outputs, inputs));
  return labels.has_value();
}

/// Stores every reduction, squeeze and result by a job of its own. Within one, axes only broadcast,
/// so that labelling them cannot fail.
class Splitter {
 public:
  Splitter(const Program& program, std::span<const Placed> outputs, std::span<const Placed> inputs,
           Shapes& shapes, int tensors)
      : program_(program),
        outputs_(outputs),
        inputs_(inputs),
        shapes_(shapes),
        stored_(program.size()),
        first_intermediate_(tensors) {}

  Jobs split() && {
    for (Value value = 0; value < program_.size(); ++value) {
      const Instruction& instruction = program_[value];
      if (instruction.opcode == kInput) stored_[value] = inputs_[instruction.source];
      if (instruction.combines()) store(value);
      if (instruction.opcode != kSqueeze) continue;
      if (!stored_[instruction.slots[0]]) store(instruction.slots[0]);
      const Placed& whole = *stored_[instruction.slots[0]];
      stored_[value] = {detail::keep_axes(whole.layout, ~instruction.axes()), whole.holder};
    }
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      const std::optional<Placed>& known = stored_[program_.results[i]];
      if (!known || known->holder != outputs_[i].holder) compute(program_.results[i], outputs_[i]);
    }
    return std::move(jobs_);
  }

 private:
  /// In an output that it is, or else in an intermediate.
  Placed find_room(Value value) {
    const Layout& layout = shapes_.of(program_, value);
    const Values& results = program_.results;
    if (const Value* result = std::find(results.begin(), results.end(), value);
        result != results.end()) {
      const Placed& output = outputs_[result - results.begin()];
      return {with_names(output.layout, layout.names), output.holder};
    }
    jobs_.intermediates.push_back(layout.count() * itemsize(program_.dtype(value)));
    return {layout.dense_like(Order::kC),
            first_intermediate_ + static_cast<int>(jobs_.intermediates.size()) - 1};
  }

  void store(Value value) {
    const Instruction& instruction = program_[value];
    const Placed whole = find_room(value);
    Placed rest = whole;
    if (instruction.opcode == kScan && instruction.includes_initial() && whole.layout.count() > 0) {
      const int axis = std::countr_zero(instruction.axes());
      Placed first = whole;
      first.layout.shape[axis] = 1;
      fill(first, of_nothing(instruction.source, instruction.dtype));
      --rest.layout.shape[axis];
      rest.offset = rest.layout.strides[axis];
    }
    compute(value, rest);
    stored_[value] = whole;
  }

  void fill(const Placed& output, const Constant& constant) {
    Job& job = jobs_.list.emplace_back();
    job.program.results = {job.program.constant(constant)};
    job.domain = {output.layout.shape, 1};
    job.domain.add(output.layout, constant.dtype);
    job.locations = {{output.holder}};
  }

  void compute(Value root, const Placed& output) {
    if (output.layout.count() == 0) return;
    Values given;
    Program part = cut_out(
        program_, root, [&](Value value) { return stored_[value].has_value(); }, given);
    if (Instruction& last = part.code.back(); last.opcode == kScan) last.set_axes(last.axes());
    std::vector<Placed> inputs;
    for (const Value value : given) inputs.push_back(*stored_[value]);
    if (!add_job(jobs_, part, {&output, 1}, inputs))
      detail::fail(TB_ERROR_INTERNAL, "the axes of a reduction do not fit one domain");
  }

  const Program& program_;
  std::span<const Placed> outputs_;
  std::span<const Placed> inputs_;
  Shapes& shapes_;
  std::vector<std::optional<Placed>> stored_;
  int first_intermediate_;
  Jobs jobs_;
};

}  // namespace

Jobs make_jobs(const Program& program, std::span<const Layout> outputs, Layouts inputs) {
  std::vector<Placed> written;
  Values results;
  for (int i = 0; i < std::ssize(outputs); ++i) {
    if (outputs[i].count() == 0) continue;
    written.push_back({outputs[i], i});
    results.push_back(program.results[i]);
  }
  const int tensors = static_cast<int>(outputs.size() + inputs.size());
  std::vector<Placed> read;
  for (const Layout* input : inputs)
    read.push_back({*input, static_cast<int>(outputs.size() + read.size())});

  const Program needed = share(extract(program, results));
  // Such a scan's result has an axis that its argument lacks.
  const bool grows = std::any_of(
      needed.code.begin(), needed.code.end(),
      [](const Instruction& one) { return one.opcode == kScan && one.includes_initial(); });
  Jobs jobs;
  if (results.empty() || (!grows && add_job(jobs, needed, written, read))) return jobs;
  Shapes shapes(inputs);
  return Splitter(needed, written, read, shapes, tensors).split();
}

}  // namespace tblob::core
