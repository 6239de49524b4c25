#include "plan/reducers.hpp"

namespace tblob::core {
namespace {

ReducerSteps steps_along(const Domain& operands, int axis) {
  ReducerSteps steps;
  for (int i = 0; i < operands.operands(); ++i) steps[i] = operands.stride(axis, i);
  return steps;
}

/// Joins an axis to a faster one, if every operand steps through both evenly.
bool merge(ReducerAxis& faster, ReducerAxis slower, int operands) {
  for (int i = 0; i < operands; ++i) {
    if (slower.steps[i] != faster.steps[i] * faster.extent) return false;
  }
  faster.extent *= slower.extent;
  return true;
}

struct NamedKernels {
  const char* name;
  const ReducerKernels& kernels;
};

NamedKernels kernels_for(const Reducer& reducer, Opcode opcode, const Level& level,
                         const Kernels& all) {
  if (opcode == kLocate) return {"search for", all.searches[reducer.dtype]};
  if (opcode == kScan) {
    const ScanKernels& scans = all.scans[level.op][reducer.dtype];
    if (level.part == ScanPart::kResults) return {"scan by", scans.results};
    if (level.part == ScanPart::kTotals) return {"find totals by", scans.totals};
    return {"carry by", scans.carries};
  }
  if (level.factor_part == FactorPart::kMantissa)
    return {"take mantissas, and reduce by", all.mantissa_products};
  if (level.factor_part == FactorPart::kExponent)
    return {"take exponents, and reduce by", all.exponent_sums};
  if (level.is_of_squares) return {"square, and reduce by", all.sum_of_squares};
  return {"reduce by", level.op == TB_OP_ADD && reducer.source != reducer.dtype
                           ? all.widening_sums[reducer.source][reducer.dtype]
                           : all.reductions[level.op][reducer.source]};
}

void choose_kernel(Reducer& reducer, Opcode opcode, const Level& level, const Kernels& kernels) {
  const auto [name, both] = kernels_for(reducer, opcode, level, kernels);
  reducer.kernel = reducer.is_along ? both.along : both.across;
  reducer.store_tree = both.store_tree;
  reducer.name = name;
  reducer.op = level.op;
  if (reducer.kernel == nullptr)
    detail::fail(TB_ERROR_INTERNAL, "no kernel to ", reducer.name, " ", kOps[reducer.op].name,
                 " on ", reducer.dtype);
}

}  // namespace

Reducer compile_reducer(Opcode opcode, const Level& level, const Domain& operands,
                        const Kernels& kernels, Arena& arena) {
  Reducer reducer{.segment = level.rows,
                  .interleave = level.interleave,
                  .weight = level.weight,
                  .part = level.part,
                  .source = operands.dtypes[1],
                  .has_triples = level.has_triples,
                  .dtype = operands.dtypes[opcode == kLocate ? 1 : 0],
                  .is_along = level.is_along};
  choose_kernel(reducer, opcode, level, kernels);
  const int columned = level.transfer != nullptr ? 2 : operands.operands();
  if (level.transfer != nullptr) {
    reducer.position_bytes = itemsize(operands.dtypes[3]);
    reducer.entry_stride = level.transfer->stride;
  }
  AxisSet in_segment = 0;
  for (const int axis : level.axes) {
    in_segment |= AxisSet{1} << axis;
    reducer.rows *= operands.extents[axis];
  }
  reducer.pitch = steps_along(operands, level.axes.back());
  const ReducerSteps between_segments = steps_along(operands, level.axes[0]);
  reducer.pitch.per_segment = between_segments.per_segment;
  if (opcode != kScan) reducer.pitch.result = between_segments.result;

  // The first loop is over a row's columns, and takes in as many axes as are contiguous.
  detail::SmallVector<ReducerAxis, 8> loops{ReducerAxis()};
  for (int i = 0; i < columned; ++i) loops[0].steps[i] = itemsize(operands.dtypes[i]);
  bool has_passed_rows = false;
  for (std::size_t i = level.source.order.size(); i-- > 0;) {
    const int axis = level.source.order[i];
    has_passed_rows |= detail::has_axis(in_segment, axis);
    if (detail::has_axis(in_segment, axis) || operands.extents[axis] == 1) continue;
    const ReducerAxis next{operands.extents[axis], steps_along(operands, axis)};
    if ((has_passed_rows && loops.size() == 1) || !merge(loops.back(), next, operands.operands()))
      loops.push_back(next);
  }
  reducer.width = loops[0].extent * itemsize(reducer.dtype);
  std::span<const ReducerAxis> outer = std::span(loops).subspan(1);
  const bool needs_adjacent_results = opcode == kReduce && reducer.is_along;
  const bool has_gaps = reducer.has_triples && !outer.empty() &&
                        outer[0].steps.source != 3 * itemsize(reducer.source);
  if (!outer.empty() && !has_gaps &&
      (!needs_adjacent_results ||
       outer[0].steps.result == ceil_div(reducer.rows, reducer.segment) * reducer.width)) {
    reducer.sheets = outer[0];
    outer = outer.subspan(1);
  }
  reducer.outer = arena.copy<ReducerAxis>(outer);
  return reducer;
}

}  // namespace tblob::core
