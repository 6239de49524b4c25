#include "program/shapes.hpp"

namespace tblob::core {

const Layout& Shapes::of(const Program& program, Value value) {
  while (std::ssize(values_) <= value)
    values_.push_back(infer(program[static_cast<Value>(values_.size())]));
  return values_[value];
}

Layout Shapes::infer(const Instruction& instruction) const {
  detail::SmallVector<const Layout*, kMaxOpInputs> operands;
  if (instruction.opcode == kInput) operands.push_back(inputs_[instruction.source]);
  for (const Value argument : instruction.arguments()) operands.push_back(&values_[argument]);
  Layout result = result_layout(operands);
  if (instruction.opcode == kSqueeze) return detail::keep_axes(result, ~instruction.axes());
  if (!instruction.combines()) return result;
  for (int axis = 0; axis < result.ndim(); ++axis) {
    if (!detail::has_axis(instruction.axes(), axis)) continue;
    if (instruction.opcode != kScan) result.shape[axis] = 1;
    if (instruction.includes_initial()) ++result.shape[axis];
  }
  return with_names(Layout::contiguous(result.shape), result.names);
}

}  // namespace tblob::core
