#include "program/program.hpp"

#include <algorithm>

namespace tblob::core {

int Instruction::cost() const {
  if (is_leaf() || opcode == kBitCast || opcode >= kView) return 0;
  if (opcode == kLookUp) return 12;
  if (opcode == kExponent || opcode == kScale) return 8;
  return opcode < kOpCount ? kOps[opcode].traits.cost : 1;
}

Value Program::add(const Instruction& instruction) {
  code.push_back(instruction);
  return size() - 1;
}

Value Program::add(Opcode opcode, DType result, std::span<const Value> arguments) {
  Instruction instruction{opcode, result, dtype(arguments.back())};
  instruction.argument_count = static_cast<std::int32_t>(arguments.size());
  std::copy(arguments.begin(), arguments.end(), instruction.slots.begin());
  return add(instruction);
}

Program extract(const Program& program, std::span<const Value> results) {
  constexpr Value kUnused = -1;
  detail::SmallVector<Value, 32> moved(program.size(), kUnused);
  for (const Value result : results) moved[result] = 0;
  for (Value value = program.size() - 1; value >= 0; --value) {
    if (moved[value] == kUnused) continue;
    for (const Value argument : program[value].arguments()) moved[argument] = 0;
  }
  Program part;
  part.views = program.views;
  for (Value value = 0; value < program.size(); ++value) {
    if (moved[value] == kUnused) continue;
    moved[value] = part.add(program[value]);
    for (Value& argument : part.code.back().arguments()) argument = moved[argument];
  }
  for (const Value result : results) part.results.push_back(moved[result]);
  return part;
}

}  // namespace tblob::core
