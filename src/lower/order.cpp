#include "lower/order.hpp"

#include <algorithm>

namespace tblob::core {

bool is_reversible(const Instruction& instruction, const Kernels& kernels) {
  return instruction.argument_count == 2 &&
         kernels.ops[instruction.opcode][instruction.argument_dtype].forms[OpStages::kReversed] !=
             nullptr;
}

detail::SmallVector<Value, 32> evaluation_order(const Program& program, std::span<const Rate> rates,
                                                const Kernels& kernels) {
  // How many blocks each value needs at once. It becomes 0 when the value is listed.
  detail::SmallVector<int, 32> needs;
  // The argument to compute next: the last one stays in the registers.
  const auto next_argument = [&](const Instruction& instruction) {
    const std::span<const Value> arguments = instruction.arguments();
    Value best = arguments.back();
    for (const Value other : arguments.subspan(is_reversible(instruction, kernels) ? 0 : 1))
      best = needs[other] > needs[best] ? other : best;
    return needs[best] > 0 ? best : arguments.front();
  };
  for (Value value = 0; value < program.size(); ++value) {
    int need = rates[value] == Rate::kEachElement && !program[value].is_leaf() ? 1 : 0;
    int most = 0;
    for (const Value argument : program[value].arguments()) {
      need = std::max(need, needs[argument] + (needs[argument] == most && most > 0 ? 1 : 0));
      most = std::max(most, needs[argument]);
    }
    needs.push_back(need);
  }

  // Depth first, without recursion: a formula may be thousands of operations deep.
  detail::SmallVector<Value, 32> order;
  detail::SmallVector<Value, 32> path;
  for (const Value result : program.results) {
    if (needs[result] > 0) path.push_back(result);
    while (!path.empty()) {
      if (const Value next = next_argument(program[path.back()]); needs[next] > 0) {
        path.push_back(next);
        continue;
      }
      needs[path.back()] = 0;
      order.push_back(path.back());
      path.pop_back();
    }
  }
  return order;
}

}  // namespace tblob::core
