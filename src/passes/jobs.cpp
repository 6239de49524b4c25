#include "passes/jobs.hpp"

#include <map>

#include "passes/job_maker.hpp"
#include "passes/share.hpp"

namespace tblob::core {
namespace {

/// New room for a value, in row-major order.
Placed add_intermediate(Jobs& jobs, const Layout& layout, DType dtype) {
  jobs.intermediates.push_back(
      detail::checked_multiply(layout.count(), itemsize(dtype), "an intermediate's size in bytes"));
  return {layout.dense_like(Order::kC),
          jobs.tensors + static_cast<int>(jobs.intermediates.size()) - 1};
}

/// Stores every value that is not elementwise, and every result, by a job of its own. Within one,
/// axes only broadcast, so that labelling them cannot fail.
class Splitter {
 public:
  Splitter(const Program& program, PlacedList outputs, PlacedList inputs, Jobs& jobs)
      : program_(program),
        outputs_(outputs),
        inputs_(inputs),
        shapes_(layouts_of(inputs)),
        arrangements_(find_arrangements(program, shapes_, arrangements_of(inputs))),
        stored_(program.size()),
        jobs_(jobs) {}

  void split() && {
    for (Value value = 0; value < program_.size(); ++value) {
      const Instruction& instruction = program_[value];
      if (instruction.opcode == kInput) stored_[value] = inputs_[instruction.source];
      if (instruction.combines() || instruction.opcode == kTake) store(value);
      if (instruction.opcode == kRegroup) regroup(value);
      if (instruction.opcode != kSqueeze) continue;
      if (!stored_[instruction.slots[0]]) store(instruction.slots[0]);
      const Placed& whole = *stored_[instruction.slots[0]];
      stored_[value] = {detail::keep_axes(whole.layout, ~instruction.axes()), whole.holder};
    }
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      const std::optional<Placed>& known = stored_[program_.results[i]];
      if (!known || known->holder != outputs_[i].holder) compute(program_.results[i], outputs_[i]);
    }
  }

 private:
  void regroup(Value value) {
    const Value argument = program_[value].slots[0];
    const Placed room =
        add_intermediate(jobs_, shapes_.of(program_, argument), program_.dtype(argument));
    compute(argument, room);
    stored_[value] = {shapes_.of(program_, value), room.holder};
  }

  /// In an output that it is, or else in an intermediate.
  Placed find_room(Value value) {
    const Layout& layout = shapes_.of(program_, value);
    const Values& results = program_.results;
    if (const Value* result = std::find(results.begin(), results.end(), value);
        result != results.end()) {
      const Placed& output = outputs_[result - results.begin()];
      return {with_names(output.layout, layout.names), output.holder};
    }
    return add_intermediate(jobs_, layout, program_.dtype(value));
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
    job.grains = {Shape(output.layout.shape.size(), 1)};
  }

  Placed as_input(Value value) const {
    Placed placed = *stored_[value];
    if (program_[value].opcode == kInput) return placed;
    placed.arrangement = arrangements_[value];
    for (int axis = 0; axis < placed.layout.ndim(); ++axis) {
      if (!detail::has_axis(arrangements_[value].changing, axis)) placed.layout.strides[axis] = 0;
    }
    return placed;
  }

  void compute(Value root, const Placed& output) {
    if (output.layout.count() == 0) return;
    Values given;
    Program part = cut_out(
        program_, root, [&](Value value) { return stored_[value].has_value(); }, given);
    if (Instruction& last = part.code.back(); last.opcode == kScan) last.set_axes(last.axes());
    std::vector<Placed> inputs;
    for (const Value value : given) inputs.push_back(as_input(value));
    std::optional<Job> job = make_job(part, {&output, 1}, inputs);
    if (!job) detail::fail(TB_ERROR_INTERNAL, "the axes of a value do not fit one domain");
    jobs_.list.push_back(*std::move(job));
  }

  const Program& program_;
  PlacedList outputs_;
  PlacedList inputs_;
  Shapes shapes_;
  std::vector<Arrangement> arrangements_;
  std::vector<std::optional<Placed>> stored_;
  Jobs& jobs_;
};

void add_jobs(const Program& program, PlacedList outputs, PlacedList inputs, Jobs& jobs) {
  // Such a scan's result has an axis that its argument lacks.
  const bool grows = std::any_of(
      program.code.begin(), program.code.end(),
      [](const Instruction& one) { return one.opcode == kScan && one.includes_initial(); });
  if (std::optional<Job> job = grows ? std::nullopt : make_job(program, outputs, inputs)) {
    jobs.list.push_back(*std::move(job));
  } else {
    Splitter(program, outputs, inputs, jobs).split();
  }
}

/// Gives each take an input of its own as its table, without the taken axis. A table that is
/// computed, or that cannot be flattened where it lies, is first stored by jobs of its own.
class TableFinder {
 public:
  TableFinder(std::vector<Placed>& inputs, Jobs& jobs) : inputs_(inputs), jobs_(jobs) {}

  Program run(const Program& program) && {
    const Program result = rewrite(program, [&](Program& out, Instruction next) {
      if (next.opcode != kTake) return out.add(next);
      Placed table = find(out, next.slots[1], next.axes() == 0);
      if (next.axes() == 0) next.set_axes(1);
      table.entries = std::exchange(table.layout.shape[std::countr_zero(next.axes())], 1);
      next.slots[1] = out.add(Instruction::of_input(static_cast<int>(inputs_.size()), next.dtype));
      inputs_.push_back(table);
      return out.add(next);
    });
    return extract(result, result.results);
  }

 private:
  Placed find(const Program& out, Value value, bool is_flat) {
    const bool is_input = out[value].opcode == kInput;
    Placed table = is_input ? inputs_[out[value].source] : store(out, value);
    if (!is_flat) return table;
    if (!table.layout.element_step()) table = store(out, value);
    return {{{table.layout.count()}, {table.layout.element_step().value_or(1)}}, table.holder};
  }

  Placed store(const Program& out, Value value) {
    const auto [known, is_new] = stored_.try_emplace(value);
    if (!is_new) return known->second;
    const Placed room =
        add_intermediate(jobs_, Shapes(layouts_of(inputs_)).of(out, value), out.dtype(value));
    if (room.layout.count() > 0) add_jobs(extract(out, {&value, 1}), {&room, 1}, inputs_, jobs_);
    return known->second = room;
  }

  std::vector<Placed>& inputs_;
  Jobs& jobs_;
  std::map<Value, Placed> stored_;
};

}  // namespace

Jobs make_jobs(const Program& program, std::span<const Layout> outputs, Layouts inputs) {
  Jobs jobs{.tensors = static_cast<int>(outputs.size() + inputs.size())};
  std::vector<Placed> written;
  Values results;
  for (int i = 0; i < std::ssize(outputs); ++i) {
    if (outputs[i].count() == 0) continue;
    written.push_back({outputs[i], i});
    results.push_back(program.results[i]);
  }
  if (results.empty()) return jobs;
  std::vector<Placed> read;
  for (const Layout* input : inputs)
    read.push_back({*input, static_cast<int>(outputs.size() + read.size())});
  const Program needed = TableFinder(read, jobs).run(share(extract(program, results)));
  add_jobs(needed, written, read, jobs);
  return jobs;
}

}  // namespace tblob::core
