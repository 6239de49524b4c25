#include "passes/hoist.hpp"

#include <algorithm>

namespace tblob::core {
namespace {

/// A cast or a sum costs no more than writing a temporary and reading it back.
constexpr std::int64_t kLeastCost = 3;
/// Unless the temporary is this small, and so stays cached, and a large domain reads it this often.
/// The weights that scale each row of a bfloat16 matrix are then widened only once.
constexpr std::int64_t kMostCheapElements = 16384;
constexpr std::int64_t kLeastCheapReads = 16;
constexpr std::int64_t kLeastCheapDomain = 65536;
/// In additions on one element. A pass takes about this long to start, so a small call is faster
/// without one.
constexpr std::int64_t kLeastSaving = 4096;

/// What is known of each value.
struct Facts {
  AxisSet axes = 0;
  std::int64_t cost = 0;     ///< Of it and of all that it reads, capped at kLeastSaving.
  bool is_repeated = false;  ///< Something that changes along more axes reads it.
};

}  // namespace

std::vector<Hoisted> hoist(Program& program, const Domain& domain) {
  std::vector<Hoisted> hoisted;
  detail::SmallVector<Facts, 16> facts;
  for (const Instruction& instruction : program.code) {
    Facts own{instruction.opcode == kInput ? domain.axes_of(domain.outputs + instruction.source)
                                           : 0};
    for (const Value argument : instruction.arguments()) own.axes |= facts[argument].axes;
    for (const Value argument : instruction.arguments())
      facts[argument].is_repeated |= facts[argument].axes != own.axes;
    facts.push_back(own);
  }
  for (const Value result : program.results)
    facts[result].is_repeated |= facts[result].axes != domain.axes_of(0);

  for (Value value = 0; value < program.size() && hoisted.size() < kMaxHoisted; ++value) {
    Facts& own = facts[value];
    if (own.axes == 0) continue;
    own.cost = program[value].cost();
    for (const Value argument : program[value].arguments())
      own.cost = std::min(own.cost + facts[argument].cost, kLeastSaving);
    const std::int64_t count = domain.count(own.axes);
    const bool pays = own.cost >= kLeastCost || (own.cost > 0 && count <= kMostCheapElements &&
                                                 domain.count() / count >= kLeastCheapReads &&
                                                 domain.count() >= kLeastCheapDomain);
    if (!own.is_repeated || !pays || domain.count() - count < kLeastSaving / own.cost) continue;
    const int source = domain.inputs() + static_cast<int>(hoisted.size());
    hoisted.push_back({extract(program, {&value, 1}), own.axes});
    program.code[value] = Instruction::of_input(source, program.dtype(value));
    own.cost = 0;
  }
  if (!hoisted.empty()) program = extract(program, program.results);
  return hoisted;
}

}  // namespace tblob::core
