#include "passes/constants.hpp"

#include <algorithm>

namespace tblob::core {

void fold_constants(Program& program, Evaluate evaluate) {
  enum State : std::uint8_t { kVaries, kFixed, kListed };
  detail::SmallVector<State, 32> states;
  Values folded;  // the constant values that something outside them reads
  const auto list = [&](Value value) {
    if (states[value] != kFixed || program[value].is_leaf()) return;
    states[value] = kListed;
    folded.push_back(value);
  };
  for (const Instruction& instruction : program.code) {
    const std::span<const Value> arguments = instruction.arguments();
    const bool varies = instruction.opcode == kInput || instruction.has_levels() ||
                        std::any_of(arguments.begin(), arguments.end(),
                                    [&](Value argument) { return states[argument] == kVaries; });
    states.push_back(varies ? kVaries : kFixed);
    if (varies) std::for_each(arguments.begin(), arguments.end(), list);
  }
  std::for_each(program.results.begin(), program.results.end(), list);

  for (std::span<const Value> rest = folded; !rest.empty();) {
    const std::span<const Value> batch =
        rest.first(std::min<std::size_t>(rest.size(), kMaxOutputs));
    detail::SmallVector<Constant, 8> constants(batch.size(), {});
    evaluate(extract(program, batch), constants);
    for (std::size_t i = 0; i < batch.size(); ++i)
      program.code[batch[i]] = Instruction::of_constant(constants[i]);
    rest = rest.subspan(batch.size());
  }
}

}  // namespace tblob::core
