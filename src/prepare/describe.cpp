#include "prepare/describe.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "lower/listing.hpp"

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

std::string access_of(const LoopNest& nest, int operand) {
  const Move& move = nest.tables.shapes[0].operands[operand].move;
  if (nest.tables.shapes[0].is_one_move)
    return operand == 0 ? "written by the mover" : name_of(move);
  switch (nest.plan.access[operand]) {
    case Access::kInPlace: return "used in place";
    case Access::kMoved: return "moved by the " + name_of(move);
    case Access::kShuffled: return "read in place by the shuffle mover's load stage";
    case Access::kOnce: return "one value";
    case Access::kEachRow: return "one value a row";
    case Access::kStreamed: return "streamed by rows";
    case Access::kBuffered: return concat("streamed from a buffer of ", nest.plan.chunk);
  }
  return {};
}

std::string describe_nest(const LoopNest& nest, const std::vector<std::string>& names) {
  const Plan& plan = nest.plan;
  const Space& space = plan.space;
  std::string text =
      concat("merged axes: ", slowest_first(space.extents), "\ntile: ", slowest_first(plan.tile),
             ", in rows of ", nest.tables.shapes[0].columns, "\ntiles: ", nest.tiles, "\n");
  for (int operand = 0; operand < space.operands; ++operand) {
    Strides strides;
    for (int axis = 0; axis < space.rank(); ++axis)
      strides.push_back(space.stride(axis, operand) / space.itemsizes[operand]);
    text += concat(names[operand], ": ", nest.dtypes[operand], " strides ", slowest_first(strides),
                   ", ", access_of(nest, operand), "\n");
  }
  text += plan.is_copy() ? "kernel steps: 0\n" : list_stages(nest.routine, names);
  const char* const prefetched =
      plan.prefetched.empty() ? "prefetched by the hardware" : "prefetched";
  return concat(text, "memory: ", plan.traffic == Traffic::kCached ? "in cache" : prefetched,
                plan.streams() ? ", with streaming stores\n" : "\n");
}

std::string describe_reducer(const Reducer& reducer, const std::vector<std::string>& names) {
  std::int64_t sheets = reducer.sheets.extent;
  for (const ReducerAxis& axis : reducer.outer) sheets *= axis.extent;
  const Shape extents{sheets, reducer.rows, reducer.width / itemsize(reducer.dtype)};
  return concat(reducer.name, " ", kOps[reducer.op].name, ": ", names[1],
                reducer.position_bytes > 0 ? " at " + names[3] : "", " to ", names[0], "\n  ",
                reducer.dtype, " ", extents, ", on the middle axis in segments of ",
                reducer.segment, "\n");
}

std::string describe_gather(const Gather& gather, const std::vector<std::string>& names) {
  return concat(gather.name, ": ", names[2], " at ", names[1], " to ", names[0], "\n  ",
                gather.unit, "-byte units in runs of ", gather.inner.extent,
                gather.lookup != nullptr ? ", by shuffles" : "",
                gather.lookahead > 0 ? ", prefetched" : "",
                gather.streams ? ", with streaming stores\n" : "\n");
}

std::string describe_fiber_map(const FiberMap& map, const std::vector<std::string>& names) {
  return concat(map.taps > 0 ? concat("resample with ", map.taps, " taps") : "top", ": ", names[1],
                " to ", names[0], "\n  ", map.source, " ",
                Shape{map.rows.extent, map.length, map.columns}, ", on the middle axis to ",
                map.along.extent, "\n");
}

std::string describe_step(const Step& step, int outputs) {
  std::vector<std::string> names;
  for (const Binding& operand : step.operands) {
    names.push_back(operand.home != Binding::Home::kTensor ? concat("temporary ", operand.number)
                    : operand.number < outputs             ? concat("output ", operand.number)
                                               : concat("input ", operand.number - outputs));
  }
  if (step.iota > 0) return concat("iota: ", step.iota, " indices to ", names[0], "\n");
  if (step.scatter != nullptr) {
    return concat("scatter",
                  step.scatter->name != nullptr ? concat(" by ", step.scatter->name) : "", ": ",
                  names[0], " to ", names[2], " at ", names[1], "\n  ", step.scatter->unit,
                  "-byte units in runs of ", step.scatter->inner.extent, "\n");
  }
  if (step.fiber_map != nullptr) return describe_fiber_map(*step.fiber_map, names);
  if (step.gather != nullptr) return describe_gather(*step.gather, names);
  return step.nest != nullptr ? describe_nest(*step.nest, names)
                              : describe_reducer(*step.reducer, names);
}

const SlabKind& middle_kind(const Phase& phase) {
  const SlabKind* kind = phase.kinds.data();
  for (const SlabAxis& axis : phase.axes) {
    for (const std::int64_t start : axis.kind_starts)
      kind += (axis.slabs - 1) / 2 >= start ? axis.kind_step : 0;
  }
  return *kind;
}

}  // namespace

std::string describe(const PreparedCall& call, int outputs) {
  const bool has_many_steps =
      call.phases.size() > 1 ||
      (!call.phases.empty() && middle_kind(call.phases[0]).steps.size() > 1);
  std::string text;
  int number = 0;
  for (const Phase& phase : call.phases) {
    constexpr std::array kOrders{"", ", by rising address", ", by falling address",
                                 ", in mirrored pairs"};
    if (has_many_steps || phase.steps()[0].nest == nullptr)
      text += concat("phase ", &phase - call.phases.data(), "\n");
    if (!phase.axes.empty())
      text += concat("for each of ", phase.slab_count(), " slabs",
                     kOrders[static_cast<std::size_t>(phase.order)], ":\n");
    for (const Step& step : middle_kind(phase).steps) {
      if (has_many_steps) text += concat("step ", number++, "\n");
      text += describe_step(step, outputs);
    }
    const auto [work, threads, shares] = phase.division;
    text +=
        concat("threads: ", threads, threads > 1 ? concat(", taking ", shares, " shares\n") : "\n");
  }
  if (call.is_shared_apart) text += concat("shared temporaries: ", call.shared.bytes, " bytes\n");
  return concat(text, "instruction set: ", call.kernels->isa);
}

}  // namespace tblob::core
