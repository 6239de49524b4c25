#include "program/shapes.hpp"

#include "program/indexing.hpp"
#include "program/views.hpp"

namespace tblob::core {

int result_axis(const Program& program, const Instruction& instruction, int argument,
                const Layout& from, const Layout& to, int axis) {
  if (instruction.is_table(argument) && axis == instruction.table_axis(argument)) return -1;
  if (instruction.maps_fibers()) {
    if (argument > 0) return instruction.axis();
    return axis == instruction.axis() ? -1 : axis;
  }
  if (instruction.opcode == kTake && !instruction.is_along()) {
    const int taken = instruction.axis();
    if (argument == 0) return taken + axis;
    return axis < taken ? axis : axis + to.ndim() - from.ndim();
  }
  if (instruction.opcode != kView) return broadcast_axis(from, to, axis);
  const Layout& view = program.view(instruction);
  int own = 0;
  while (view.shape[own] == 1 || view.strides[own] != from.strides[axis]) ++own;
  return own;
}

int broadcast_axis(const Layout& from, const Layout& to, int axis) {
  return from.is_named() && to.is_named() ? to.axis(from.names[axis])
                                          : axis + to.ndim() - from.ndim();
}

const Layout& Shapes::of(const Program& program, Value value) {
  while (std::ssize(values_) <= value)
    values_.push_back(infer(program, program[static_cast<Value>(values_.size())]));
  return values_[value];
}

Layout Shapes::memory_of(const Program& program, const Instruction& input) const {
  if (input.row >= 0) return program.view(input);
  Layout layout = *inputs_[input.source];
  layout.offset = 0;
  return layout;
}

Layout Shapes::infer(const Program& program, const Instruction& instruction) const {
  if (instruction.opcode == kView || (instruction.opcode == kInput && instruction.row >= 0))
    return program.view(instruction).dense_like(Order::kC);
  if (instruction.opcode == kInput) return inputs_[instruction.source]->dense_like(Order::kC);
  if (instruction.opcode == kIota)
    return Layout::contiguous({static_cast<std::int64_t>(instruction.constant().integer())});
  detail::SmallVector<const Layout*, kMaxOpInputs> operands;
  for (const Value argument : instruction.arguments()) operands.push_back(&values_[argument]);
  if (instruction.opcode == kPut) return *operands[2];
  if (instruction.opcode == kCount) return Layout::contiguous({instruction.count()});
  if (instruction.opcode == kSearch) return *operands[0];
  if (instruction.maps_fibers()) {
    Shape shape = operands[0]->shape;
    shape[instruction.axis()] = instruction.count();
    return with_names(Layout::contiguous(shape), operands[0]->names);
  }
  if (instruction.opcode == kTake)
    return taken_layout(*operands[1], *operands[0], instruction.axis(), instruction.is_along());
  if (instruction.opcode == kConcat) {
    Shape shape = operands[0]->shape;
    std::int64_t& extent = shape[instruction.axis()];
    extent =
        detail::checked_add(extent, operands[1]->shape[instruction.axis()], "the joined extent");
    return with_names(Layout::contiguous(shape), operands[0]->names);
  }
  Layout result = result_layout(operands);
  if (instruction.opcode == kRegroup) {
    result.shape.back() =
        detail::checked_multiply(result.shape.back(), itemsize(instruction.argument_dtype),
                                 "the extent") /
        itemsize(instruction.dtype);
    return result.dense_like(Order::kC);
  }
  if (instruction.opcode != kReduce && instruction.opcode != kLocate) return result;
  for (int axis = 0; axis < result.ndim(); ++axis) {
    if (detail::has_axis(instruction.axes(), axis)) result.shape[axis] = 1;
  }
  return result.dense_like(Order::kC);
}

Value add_view(Program& program, const Shapes& shapes, Value value, const Layout& view) {
  Instruction made = program[value];
  std::optional<Layout> merged;
  if (made.opcode == kInput) merged = compose(view, shapes.memory_of(program, made));
  if (made.opcode == kView) merged = compose(view, program.view(made));
  if (!merged) made = {kView, made.dtype, made.dtype, 0, 1, {value}};
  if (!program.views) program.views = std::make_shared<std::vector<Layout>>();
  made.row = intern(*program.views, merged ? *merged : view);
  return program.add(made);
}

}  // namespace tblob::core
