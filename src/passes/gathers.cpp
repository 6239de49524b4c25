#include "passes/gathers.hpp"

#include "passes/hoist.hpp"

namespace tblob::core {
namespace {

/// A smaller intermediate is stored whole in any case.
constexpr double kLeastSeparatedBytes = 128 * kKiB;

bool is_gather(const Instruction& made) { return made.opcode == kTake || made.opcode == kSearch; }

bool can_separate(const Job& job, const Jobs& jobs) {
  const int holder = job.locations[0].holder;
  if (job.kind != Job::Kind::kLevels || holder < jobs.tensors || job.domain.outputs > 1 ||
      std::popcount(job.domain.axes_of(0)) != job.domain.rank())
    return false;
  const Intermediate& written = jobs.intermediate(holder);
  return !written.is_whole && written.bytes() >= kLeastSeparatedBytes &&
         std::ranges::none_of(job.program.code, [](const Instruction& made) {
           return made.has_levels() && !is_gather(made);
         });
}

/// The job's result is a gather on two of its inputs.
void make_gather(Job& job, const std::vector<Transfer>& transfers) {
  Instruction take = job.program[job.program.results[0]];
  Job own{.kind = Job::Kind::kLevels,
          .domain = {job.domain.extents, 1},
          .transfers = {transfers[std::exchange(take.row, 0)]},
          .is_gather = true};
  for (const int operand :
       {0, 1 + job.program[take.slots[0]].source, 1 + job.program[take.slots[1]].source}) {
    own.domain.add(job.domain.strides_of(operand), job.domain.dtypes[operand]);
    own.locations.push_back(job.locations[operand]);
    own.grains.emplace_back(job.domain.extents.size(), 1);
  }
  for (const int i : {0, 1})
    take.slots[i] = own.program.add(Instruction::of_input(i, own.domain.dtypes[1 + i]));
  own.program.results = {own.program.add(take)};
  job = std::move(own);
}

}  // namespace

void separate_gathers(Job& job, Jobs& jobs) {
  if (!can_separate(job, jobs)) return;
  const std::vector<Transfer> transfers = std::exchange(job.transfers, {});
  job.kind = Job::Kind::kElementwise;
  job.grains.clear();
  std::vector<AxisSet> axes;
  for (Value value = 0; value < job.program.size(); ++value) {
    const Instruction made = job.program[value];
    axes.push_back(made.opcode == kInput ? job.domain.axes_of(1 + made.source) : 0);
    for (const Value argument : made.arguments()) axes.back() |= axes[argument];
    if (!is_gather(made)) continue;
    const Value positions = made.slots[0];
    if (job.program[positions].opcode != kInput) store_apart(job, positions, axes[positions], jobs);
    if (value == job.program.results[0] && axes[value] == job.domain.axes_of(0))
      return make_gather(job, transfers);
    store_apart(job, value, axes[value], jobs);
    make_gather(jobs.list.back(), transfers);
  }
}

}  // namespace tblob::core
