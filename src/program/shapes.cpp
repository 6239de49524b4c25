#include "program/shapes.hpp"

#include "program/indexing.hpp"

namespace tblob::core {

int result_axis(const Instruction& instruction, bool is_first, const Layout& from, const Layout& to,
                int axis) {
  if (instruction.opcode == kTake && !instruction.is_along()) {
    const int taken = std::countr_zero(instruction.axes());
    if (is_first) return taken + axis;
    return axis < taken ? axis : axis + to.ndim() - from.ndim();
  }
  if (instruction.opcode == kSqueeze)
    return axis - std::popcount(instruction.axes() & ((std::uint64_t{1} << axis) - 1));
  return from.is_named() && to.is_named() ? to.axis(from.names[axis])
                                          : axis + to.ndim() - from.ndim();
}

const Layout& Shapes::of(const Program& program, Value value) {
  while (std::ssize(values_) <= value)
    values_.push_back(infer(program[static_cast<Value>(values_.size())]));
  return values_[value];
}

Layout Shapes::infer(const Instruction& instruction) const {
  detail::SmallVector<const Layout*, kMaxOpInputs> operands;
  if (instruction.opcode == kInput) operands.push_back(inputs_[instruction.source]);
  for (const Value argument : instruction.arguments()) operands.push_back(&values_[argument]);
  if (instruction.opcode == kTake) {
    const int axis = std::countr_zero(instruction.axes());
    return taken_layout(*operands[1], *operands[0],
                        instruction.axes() != 0 ? std::optional(axis) : std::nullopt,
                        instruction.is_along());
  }
  Layout result = result_layout(operands);
  if (instruction.opcode == kRegroup) {
    result.shape.back() =
        detail::checked_multiply(result.shape.back(), itemsize(instruction.argument_dtype),
                                 "the extent") /
        itemsize(instruction.dtype);
    return result.dense_like(Order::kC);
  }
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
