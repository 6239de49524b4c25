#include "passes/common_subexpressions.hpp"

#include <bit>

#include "platform/platform.hpp"

namespace tblob::core {
namespace {

std::uint64_t hash_of(const Instruction& instruction) {
  std::uint64_t hash = instruction.opcode * kGoldenRatio + instruction.source;
  hash = hash * kGoldenRatio + instruction.row;
  for (const Value argument : instruction.slots) hash = hash * kGoldenRatio + argument;
  for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, 2>>(instruction.bytes))
    hash = (hash + (word ^ word >> 32)) * kGoldenRatio;
  return hash >> 32;
}

}  // namespace

Program merge_common(const Program& program) {
  // An open hash table, because a small call must not allocate.
  constexpr Value kFree = -1;
  detail::SmallVector<Value, 64> table(std::bit_ceil(2 * program.code.size()), kFree);
  return rewrite(extract(program, program.results), [&](Program& out, const Instruction& next) {
    for (std::uint64_t at = hash_of(next);; ++at) {
      Value& known = table[at & (table.size() - 1)];
      if (known == kFree) return known = out.add(next);
      if (out[known] == next) return known;
    }
  });
}

}  // namespace tblob::core
