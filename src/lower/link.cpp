#include "lower/link.hpp"

namespace tblob::core {
namespace {

/// The stage's index into Kernels::pairs, if it has one.
std::optional<std::size_t> pair_index(const Stage& stage) {
  if (stage.second) return std::nullopt;
  if (stage.opcode == TB_OP_SQUARE) return kPairedForms - 1;
  const auto* const op = std::find(kPairedOps.begin(), kPairedOps.end(), stage.opcode);
  if (op == kPairedOps.end()) return std::nullopt;
  return 2 * (op - kPairedOps.begin()) + (stage.is_reversed ? OpStages::kReversed : 0) +
         (stage.a.is_scalar ? OpStages::kScalar : 0);
}

bool join(Stage& first, const Stage& second, const Kernels& kernels) {
  const std::optional<std::size_t> i = pair_index(first);
  const std::optional<std::size_t> j = pair_index(second);
  if (!i || !j || first.dtype != second.dtype || kernels.pairs[first.dtype][*i][*j] == nullptr)
    return false;
  first.function = kernels.pairs[first.dtype][*i][*j];
  first.b = second.a;
  first.second = second.opcode;
  first.is_second_reversed = second.is_reversed;
  return true;
}

bool is_same(const Place& a, const Place& b) { return a.port == b.port && a.offset == b.offset; }

/// Null unless there is a stage for these two, of which the second combines.
StageFunction branch_function(const Stage& branch, const Stage& combining, const Kernels& kernels) {
  const BranchStages& stages = kernels.branches[branch.dtype];
  const std::optional<std::size_t> i = pair_index(branch);
  const std::optional<std::size_t> j = pair_index(combining);
  if (i && j && branch.dtype == combining.dtype) return stages.arithmetic[*i][*j / 2];
  const bool is_test =
      (branch.opcode == TB_OP_LESS || branch.opcode == TB_OP_LESS_EQUAL) && branch.a.is_scalar;
  if (!is_test || (combining.opcode != TB_OP_BITWISE_AND && combining.opcode != TB_OP_BITWISE_OR))
    return nullptr;
  return stages.tests[branch.opcode == TB_OP_LESS ? 0 : 1][branch.is_reversed ? 1 : 0]
                     [combining.opcode == TB_OP_BITWISE_OR ? 1 : 0];
}

/// One stage for the three that follow the spill at the start, if they make a branch of it.
std::optional<Stage> branch_after(std::span<const Stage> stages, const Kernels& kernels) {
  if (stages.size() < 4 || !stages[0].is_whole(kSpill) || !stages[1].is_whole(kLoad) ||
      !is_same(stages[3].a, stages[0].a))
    return std::nullopt;
  Stage stage = stages[2];
  stage.function = branch_function(stages[2], stages[3], kernels);
  if (stage.function == nullptr || is_same(stages[1].a, stages[0].a) ||
      is_same(stage.a, stages[0].a))
    return std::nullopt;
  stage.b = std::exchange(stage.a, stages[1].a);
  stage.second = stages[3].opcode;
  stage.is_second_reversed = stages[3].is_reversed;
  stage.is_branch = true;
  return stage;
}

bool is_read_again(const Place& spill, std::span<const Stage> later) {
  const auto use = std::ranges::find_if(later, [&](const Stage& stage) {
    return is_same(stage.a, spill) || is_same(stage.b, spill);
  });
  return use != later.end() && use->opcode != kSpill;
}

detail::SmallVector<Stage, 24> with_branches(std::span<const Stage> stages,
                                             const Machine& machine) {
  detail::SmallVector<Stage, 24> result;
  while (!stages.empty()) {
    const std::optional<Stage> branch =
        machine.optimize ? branch_after(stages, *machine.kernels) : std::nullopt;
    if (!branch || is_read_again(stages[0].a, stages.subspan(4))) result.push_back(stages[0]);
    if (branch) result.push_back(*branch);
    stages = stages.subspan(branch ? 4 : 1);
  }
  return result;
}

}  // namespace

std::span<const Stage> link(std::span<const Stage> stages, const Machine& machine, Arena& arena) {
  if (stages.empty()) return {};
  const BasicStages& basic = machine.kernels->basic;
  detail::SmallVector<Stage, 24> linked;
  int in_a_row = 0;
  for (const Stage& stage : with_branches(stages, machine)) {
    if (machine.optimize && !linked.empty() && join(linked.back(), stage, *machine.kernels))
      continue;
    if (in_a_row++ == basic.most_in_a_row) {
      linked.push_back({.function = basic.pause, .opcode = kPause});
      linked.push_back({.function = basic.resume, .opcode = kResume});
      in_a_row = 1;
    }
    linked.push_back(stage);
  }
  linked.push_back({.opcode = kEnd});
  return arena.copy<Stage>(linked);
}

}  // namespace tblob::core
