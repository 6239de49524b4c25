#include "plan/folds.hpp"

namespace tblob::core {
namespace {

FoldSteps steps_along(const Domain& operands, int axis) {
  FoldSteps steps;
  for (int i = 0; i < operands.operands(); ++i) steps[i] = operands.stride(axis, i);
  return steps;
}

/// Joins an axis to a faster one, if every operand steps through both evenly.
bool merge(FoldAxis& faster, FoldAxis slower, int operands) {
  for (int i = 0; i < operands; ++i) {
    if (slower.steps[i] != faster.steps[i] * faster.extent) return false;
  }
  faster.extent *= slower.extent;
  return true;
}

struct NamedKernels {
  const char* name;
  const FoldKernels& kernels;
};

NamedKernels kernels_for(const Fold& fold, Opcode opcode, const Level& level, const Kernels& all) {
  if (opcode == kLocate) return {"search for", all.searches[fold.dtype]};
  if (opcode == kScan) {
    const ScanKernels& scans = all.scans[level.op][fold.dtype];
    if (level.part == ScanPart::kResults) return {"scan by", scans.results};
    if (level.part == ScanPart::kTotals) return {"find totals by", scans.totals};
    return {"carry by", scans.carries};
  }
  if (level.is_of_squares) return {"square, and reduce by", all.sum_of_squares};
  return {"reduce by", fold.source != fold.dtype ? all.widening_sums[fold.source][fold.dtype]
                                                 : all.reductions[level.op][fold.dtype]};
}

void choose_kernel(Fold& fold, Opcode opcode, const Level& level, const Kernels& kernels) {
  const auto [name, both] = kernels_for(fold, opcode, level, kernels);
  fold.kernel = fold.is_along ? both.along : both.across;
  fold.store_tree = both.store_tree;
  fold.name = name;
  fold.op = level.op;
  if (fold.kernel == nullptr)
    detail::fail(TB_ERROR_INTERNAL, "no kernel to ", fold.name, " ", kOps[fold.op].name, " on ",
                 fold.dtype);
}

}  // namespace

Fold compile_fold(Opcode opcode, const Level& level, const Domain& operands, const Kernels& kernels,
                  Arena& arena) {
  Fold fold{.block = level.rows,
            .interleave = level.interleave,
            .weight = level.weight,
            .part = level.part,
            .source = operands.dtypes[1],
            .has_triples = level.has_triples,
            .dtype = operands.dtypes[opcode == kLocate ? 1 : 0],
            .is_along = level.is_along};
  choose_kernel(fold, opcode, level, kernels);
  const int columned = level.transfer != nullptr ? 2 : operands.operands();
  if (level.transfer != nullptr) {
    fold.position_bytes = itemsize(operands.dtypes[3]);
    fold.entry_stride = level.transfer->stride;
  }
  AxisSet in_block = 0;
  for (const int axis : level.axes) {
    in_block |= AxisSet{1} << axis;
    fold.rows *= operands.extents[axis];
  }
  fold.pitch = steps_along(operands, level.axes.back());
  const FoldSteps between_blocks = steps_along(operands, level.axes[0]);
  fold.pitch.per_block = between_blocks.per_block;
  if (opcode != kScan) fold.pitch.result = between_blocks.result;

  // The first loop is over a row's columns, and takes in as many axes as are contiguous.
  detail::SmallVector<FoldAxis, 8> loops{FoldAxis()};
  for (int i = 0; i < columned; ++i) loops[0].steps[i] = itemsize(operands.dtypes[i]);
  bool has_passed_rows = false;
  for (std::size_t i = level.source.order.size(); i-- > 0;) {
    const int axis = level.source.order[i];
    has_passed_rows |= detail::has_axis(in_block, axis);
    if (detail::has_axis(in_block, axis) || operands.extents[axis] == 1) continue;
    const FoldAxis next{operands.extents[axis], steps_along(operands, axis)};
    if ((has_passed_rows && loops.size() == 1) || !merge(loops.back(), next, operands.operands()))
      loops.push_back(next);
  }
  fold.width = loops[0].extent * itemsize(fold.dtype);
  std::span<const FoldAxis> outer = std::span(loops).subspan(1);
  const bool needs_adjacent_results = opcode == kReduce && fold.is_along;
  const bool has_gaps =
      fold.has_triples && !outer.empty() && outer[0].steps.source != 3 * itemsize(fold.source);
  if (!outer.empty() && !has_gaps &&
      (!needs_adjacent_results ||
       outer[0].steps.result == ceil_div(fold.rows, fold.block) * fold.width)) {
    fold.sheets = outer[0];
    outer = outer.subspan(1);
  }
  fold.outer = arena.copy<FoldAxis>(outer);
  return fold;
}

}  // namespace tblob::core
