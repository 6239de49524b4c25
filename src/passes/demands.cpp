#include "passes/demands.hpp"

#include "program/shapes.hpp"

namespace tblob::core {

int Demands::add(const Demand& demand) {
  ++jobs_[demand.job].operands;
  list_.push_back(demand);
  return static_cast<int>(list_.size()) - 1;
}

int Demands::add_full(int job, const Layout& view, int demand) {
  const int full = add({.job = job, .view = view, .is_full = true});
  settle_as(full, demand);
  return full;
}

int Demands::add_job() {
  jobs_.emplace_back();
  return static_cast<int>(jobs_.size()) - 1;
}

void Demands::add_result(int job, int demand, const Placed& output) {
  ++jobs_[job].operands;
  jobs_[job].results.push_back(demand);
  jobs_[job].outputs.push_back(output);
}

bool Demands::is_only_result(int demand) const {
  const std::vector<int>& results = jobs_[list_[demand].job].results;
  return results.size() == 1 && list_[results[0]].same_as == demand;
}

void Demands::settle(int demand, const Instruction& instruction) {
  JobParts& job = jobs_[list_[demand].job];
  if (instruction.opcode != kInput && !instruction.has_levels()) --job.operands;
  list_[demand].instruction = instruction;
  job.settled.push_back(demand);
}

void Demands::settle_as(int demand, int other) {
  JobParts& job = jobs_[list_[demand].job];
  --job.operands;
  list_[demand].same_as = other;
  job.settled.push_back(demand);
}

void Demands::relabel(int demand, const Layout& view, int other, DType dtype) {
  list_[other].is_full = true;
  if (view.shape == list_[other].view.shape && view.is_contiguous())
    return settle_as(demand, other);
  list_[demand].view = view;
  settle(demand, {kView, dtype, dtype, 0, 1, {other}});
}

void Demands::settle_as_load(int demand, DType dtype, const Placed& from) {
  list_[demand].view = from.layout;
  list_[demand].holder = from.holder;
  settle(demand, Instruction::of_input(0, dtype));
}

// A job is made when its output's reader already has one, and so runs before that.
std::vector<PlacedProgram> Demands::finish() const {
  std::vector<PlacedProgram> parts;
  std::vector<Value> values(list_.size());
  for (std::size_t job = jobs_.size(); job-- > 0;) {
    if (!jobs_[job].results.empty()) parts.push_back(write_out(jobs_[job], values));
  }
  return parts;
}

PlacedProgram Demands::write_out(const JobParts& job, std::vector<Value>& values) const {
  PlacedProgram part{{}, job.outputs, {}, {}};
  Program& program = part.program;
  program.views = std::make_shared<std::vector<Layout>>();
  std::vector<Shape> shapes;
  const auto add = [&](Instruction instruction, const Shape& shape, const Layout& view) {
    if (instruction.opcode == kView) instruction.row = intern(*program.views, view);
    shapes.push_back(shape);
    return program.add(instruction);
  };
  for (std::size_t i = job.settled.size(); i-- > 0;) {
    const Demand& demand = list_[job.settled[i]];
    Value& value = values[job.settled[i]];
    if (!demand.instruction) {
      value = values[demand.same_as];
    } else {
      Instruction made = *demand.instruction;
      const bool is_elementwise = made.opcode != kInput && made.opcode < kReduce;
      Shape shape = is_elementwise ? Shape() : demand.view.shape;
      for (Value& argument : made.arguments()) {
        argument = values[argument];
        if (is_elementwise) shape = broadcast_shapes(shape, shapes[argument]);
      }
      if (made.opcode == kInput) {
        made.source = static_cast<int>(part.inputs.size());
        part.inputs.push_back({demand.view, demand.holder});
      }
      if (made.combines()) made.row = intern(part.orders, demand.order);
      value = add(made, shape, demand.view);
    }
    if (demand.is_full && shapes[value] != demand.view.shape) {
      const DType dtype = program.dtype(value);
      value = add({kView, dtype, dtype, 0, 1, {value}}, demand.view.shape,
                  broadcast_to(Layout::contiguous(shapes[value]), demand.view.shape));
    }
  }
  for (const int result : job.results) program.results.push_back(values[result]);
  return part;
}

}  // namespace tblob::core
