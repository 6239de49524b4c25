#include "plan/lookups.hpp"

namespace tblob::core {
namespace {

bool suits_a_stage(const Job& job, const Instruction& take, const Machine& machine) {
  const Transfer& transfer = job.transfers[take.row];
  const std::int64_t size = itemsize(take.dtype);
  const std::int64_t position_bytes = itemsize(job.program.dtype(take.slots[0]));
  const int table = job.domain.outputs + job.program[take.slots[1]].source;
  return is_computable(take.dtype) && is_kind(take.dtype, kRealNumbers) && size >= 4 &&
         position_bytes <= 4 && job.domain.axes_of(table) == 0 && transfer.stride == size &&
         transfer.entries * size <= machine.caches.per_core &&
         (position_bytes > 1 || machine.kernels->lookup(size, transfer.entries) == nullptr);
}

/// Whether each row that the level combines is one entry of the table, of a middling size. A gather
/// has better loops for short and for long ones.
bool has_entries_as_rows(const Job& job, const Level& level, const Instruction& take,
                         const Transfer& transfer) {
  if (level.is_along || level.is_materialized || level.axes.size() != 1) return false;
  const int table = job.domain.outputs + job.program[take.slots[1]].source;
  const Axes& order = level.source.order;
  std::int64_t run = itemsize(take.dtype);
  for (std::size_t i = order.size() - 1; order[i] != level.axes[0]; --i) {
    const int axis = order[i];
    if (transfer.argument.grain[axis] != 0 || job.domain.stride(axis, table) != run) return false;
    run *= job.domain.extents[axis];
  }
  return run >= kCacheLine && run <= kLongUnit && job.domain.stride(level.axes[0], table) == 0 &&
         level.source == transfer.result &&
         std::ranges::all_of(level.source.grain, [](std::int64_t grain) { return grain <= 1; });
}

}  // namespace

void reduce_through_positions(Job& job, std::vector<Level>& levels) {
  if (job.transfers.empty()) return;
  Program& program = job.program;
  std::vector<int> uses(program.size());
  for (const Instruction& instruction : program.code) {
    for (const Value argument : instruction.arguments()) ++uses[argument];
  }
  for (const Value result : program.results) ++uses[result];
  for (Instruction& reduction : program.code) {
    if (reduction.opcode != kReduce || uses[reduction.slots[0]] > 1) continue;
    const Instruction& take = program[reduction.slots[0]];
    Level level = levels[reduction.row];
    if (take.opcode != kTake || !has_entries_as_rows(job, level, take, *levels[take.row].transfer))
      continue;
    level.transfer = levels[take.row].transfer;
    level.is_materialized = levels[take.row].is_materialized;
    // A slab must not cut the entries short.
    for (std::size_t i = level.source.order.size(); level.source.order[--i] != level.axes[0];)
      level.granule[level.source.order[i]] = job.domain.extents[level.source.order[i]];
    reduction.row = intern(levels, level);
    reduction.slots = take.slots;
    reduction.argument_count = take.argument_count;
  }
  program = extract(program, program.results);
}

void use_lookups(Job& job, const Machine& machine) {
  if (job.transfers.empty()) return;
  Value value = 0;
  job.program = rewrite(job.program, [&](Program& out, const Instruction& next) {
    const bool is_result = std::ranges::count(job.program.results, value) > 0;
    const Instruction& given = job.program[value++];
    if (next.opcode != kTake || is_result || !suits_a_stage(job, given, machine))
      return out.add(next);
    // The lanes past the end of a row hold any number, and are looked up too.
    Value positions = next.slots[0];
    const DType dtype = out.dtype(positions);
    if (const std::int64_t last = job.transfers[next.row].entries - 1; last < highest_of(dtype))
      positions =
          out.add(TB_OP_MINIMUM, {positions, out.constant(Constant::of_integer(dtype, last))});
    return out.add(kLookUp, {positions, next.slots[1]});
  });
}

}  // namespace tblob::core
