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

}  // namespace

std::span<const Stage> link(std::span<const Stage> stages, const Machine& machine, Arena& arena) {
  if (stages.empty()) return {};
  const BasicStages& basic = machine.kernels->basic;
  detail::SmallVector<Stage, 24> linked;
  int in_a_row = 0;
  for (const Stage& stage : stages) {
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
