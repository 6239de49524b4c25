#include "plan/explain.hpp"

#include <algorithm>
#include <array>

namespace tblob::core {
namespace {

using detail::concat;

/// The space lists its fastest axis first; people expect it last.
Shape slowest_first(Shape values) {
  std::reverse(values.begin(), values.end());
  return values;
}

std::string name_of(const Move& move) {
  constexpr std::array<const char*, kMoverCount> kNames{"runs", "repeat", "transpose", "shuffle"};
  return concat(kNames[static_cast<std::size_t>(move.mover)], " mover on ", move.unit,
                "-byte units");
}

std::string route_of(const Plan& plan, const TileShape& shape, int operand) {
  const Move& move = shape.operands[operand].move;
  if (plan.direct) return operand == 0 ? "written by the mover" : name_of(move);
  switch (plan.access[operand]) {
    case Access::kStaged: return "staged by the " + name_of(move);
    case Access::kSplat: return "one value a row";
    case Access::kWritten: return "written by rows";
    default: return "used in place";
  }
}

}  // namespace

std::string explain(const Plan& plan, const Program& program, const Kernels& kernels) {
  Arena arena;
  const Space& space = plan.space;
  const Schedule schedule = make_schedule(plan, program, kernels.shuffle, arena);
  const TileShape& shape = schedule.shapes[0];
  std::string text =
      concat("merged axes: ", slowest_first(space.extents), "\ntile: ", slowest_first(plan.tile),
             "\ntiles: ", plan.tile_count(), "\n");
  for (int operand = 0; operand < space.operands; ++operand) {
    Strides strides;
    for (int axis = 0; axis < space.rank(); ++axis)
      strides.push_back(space.stride(axis, operand) / space.itemsizes[operand]);
    text += operand < program.outputs
                ? concat("output ", operand)
                : concat("input ", program.sources[operand - program.outputs]);
    text += concat(": ", program.dtypes[operand], " strides ", slowest_first(strides), ", ",
                   route_of(plan, shape, operand), "\n");
  }
  constexpr std::array<const char*, 3> kTraffic{"in cache", "prefetched",
                                                "prefetched, with streaming stores"};
  return concat(text, "kernel steps: ", program.steps.size(),
                "\nmemory: ", kTraffic[static_cast<std::size_t>(plan.traffic)],
                "\nthreads: ", plan.threads, "\ninstruction set: ", kernels.isa);
}

}  // namespace tblob::core
