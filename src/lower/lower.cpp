#include "lower/lower.hpp"

#include "lower/casts.hpp"
#include "lower/complex.hpp"
#include "lower/masks.hpp"
#include "lower/schedule.hpp"
#include "lower/select.hpp"
#include "passes/common_subexpressions.hpp"
#include "passes/powers.hpp"
#include "platform/float_mode.hpp"

namespace tblob::core {
namespace {

/// For each value, whether it depends on an input that varies.
detail::SmallVector<bool, 32> changing_values(const Program& program,
                                              std::span<const bool> varies) {
  detail::SmallVector<bool, 32> changes;
  for (const Instruction& instruction : program.code) {
    bool changing = instruction.opcode == kInput && varies[instruction.source];
    for (const Value argument : instruction.arguments()) changing |= changes[argument];
    changes.push_back(changing);
  }
  return changes;
}

}  // namespace

std::int64_t Lowered::size_of(Value value) const {
  const DType dtype = program.dtype(value);
  return itemsize(is_interleaved && program[value].opcode != kJoin ? dtype : part_of(dtype));
}

Lowered lower(const Program& program, std::span<const bool> varies, const Machine& machine) {
  const std::optional<Program> interleaved =
      machine.optimize ? keep_interleaved(program, changing_values(program, varies)) : std::nullopt;
  Lowered lowered{interleaved ? *interleaved : split_complex(program), interleaved.has_value()};
  Program& code = lowered.program;
  code = use_masks(code);
  code = chain_casts(code);
  code = select_operations(code, machine.optimize);
  // Each reader already knows the dtype in which it takes the bits.
  code = rewrite(code, [](Program& out, const Instruction& next) {
    return next.opcode == kBitCast ? next.slots[0] : out.add(next);
  });
  code = machine.optimize ? merge_common(code) : extract(code, code.results);

  const auto widen = [&](Value value) {
    lowered.width = std::max(lowered.width, lowered.size_of(value));
  };
  const auto changes = changing_values(code, varies);
  for (Value value = 0; value < code.size(); ++value) {
    if (!changes[value]) continue;
    widen(value);
    lowered.cost += code[value].cost();
  }
  for (const Value result : code.results) widen(result);
  lowered.cost *= lowered.width;
  return lowered;
}

void evaluate_constants(const Program& program, std::span<Constant> results) {
  const Machine& target = machine();
  detail::SmallVector<DType, 8> dtypes;
  detail::SmallVector<Strip, 8> operands;
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i] = {program.dtype(program.results[i])};
    dtypes.push_back(results[i].dtype);
    operands.push_back({results[i].bytes.data(), 0});
  }
  Arena arena;
  const Routine routine =
      schedule(lower(expand_powers(program), {}, target), dtypes, {}, target, arena);
  Frame& frame = *reinterpret_cast<Frame*>(arena.take_lines(routine.frame_bytes));
  const DefaultFloatMode mode;
  target.kernels->start(routine, frame, operands.data());
  target.kernels->run_rows(routine, frame, operands.data(), {1, 1}, nullptr);
}

}  // namespace tblob::core
