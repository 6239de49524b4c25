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

void choose_kernel(Fold& fold, Opcode opcode, tb_op op, const Kernels& kernels) {
  const FoldKernels& both = opcode == kLocate ? kernels.searches[fold.dtype]
                            : opcode == kScan ? kernels.scans[op][fold.dtype]
                                              : kernels.reductions[op][fold.dtype];
  fold.kernel = fold.is_along ? both.along : both.across;
  fold.name = opcode == kLocate ? "search for" : opcode == kScan ? "scan by" : "reduce by";
  fold.op = op;
  if (fold.kernel == nullptr)
    detail::fail(TB_ERROR_INTERNAL, "no kernel to ", fold.name, " ", kOps[op].name, " on ",
                 fold.dtype);
}

}  // namespace

Fold compile_fold(Opcode opcode, const Level& level, const Domain& operands, const Kernels& kernels,
                  Arena& arena) {
  Fold fold{.block = level.rows,
            .interleave = level.interleave,
            .weight = level.weight,
            .is_exclusive = level.is_exclusive,
            .has_triples = level.has_triples,
            .dtype = operands.dtypes[opcode == kLocate ? 1 : 0],
            .is_along = level.is_along};
  choose_kernel(fold, opcode, level.op, kernels);
  if (operands.dtypes[1] != fold.dtype) fold.kernel = kernels.widening_sums[operands.dtypes[1]];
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
  for (int i = 0; i < operands.operands(); ++i) loops[0].steps[i] = itemsize(operands.dtypes[i]);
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
      fold.has_triples && !outer.empty() && outer[0].steps.source != 3 * fold.width;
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
