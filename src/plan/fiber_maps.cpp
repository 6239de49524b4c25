#include "plan/fiber_maps.hpp"

namespace tblob::core {

FiberMap compile_fiber_map(const Domain& operands, const Transfer& transfer, const Kernels& kernels,
                           Arena& arena) {
  const auto [old_axis, new_axis, taps, tap_stride] = transfer.fibers.value();
  const DType source = operands.dtypes[1];
  const auto loop_along = [&](int axis) {
    const auto step = [&](int own) {
      return own < operands.operands() ? operands.stride(axis, own) : 0;
    };
    return FiberAxis{operands.extents[axis], {step(0), step(1), step(2), step(3)}};
  };
  FiberMap map{.kernel = (taps > 0 ? kernels.resamplers : kernels.tops)[source],
               .length = transfer.entries,
               .step = old_axis >= 0 ? operands.stride(old_axis, 1) : transfer.stride,
               .along = new_axis >= 0 ? loop_along(new_axis) : FiberAxis(),
               .taps = taps,
               .tap_step = tap_stride,
               .takes_least = taps == 0 && transfer.flag,
               .source = source};
  map.along.steps.source = 0;

  // The first loop is over the columns. Only the result and the source move along any of them.
  detail::SmallVector<FiberAxis, 8> loops{{1, {itemsize(operands.dtypes[0]), itemsize(source)}}};
  for (std::size_t i = transfer.result.order.size(); i-- > 0;) {
    const int axis = transfer.result.order[i];
    if (axis == new_axis || operands.extents[axis] == 1) continue;
    const FiberAxis next = loop_along(axis);
    FiberAxis& last = loops.back();
    if (next.steps.result == last.steps.result * last.extent &&
        next.steps.source == last.steps.source * last.extent && (taps > 0 || loops.size() > 1)) {
      last.extent *= next.extent;
    } else {
      loops.push_back(next);
    }
  }
  map.columns = loops[0].extent;
  if (loops.size() == 1) return map;
  map.rows = loops[1];
  map.outer = arena.copy<FiberAxis>(std::span(loops).subspan(2));
  return map;
}

}  // namespace tblob::core
