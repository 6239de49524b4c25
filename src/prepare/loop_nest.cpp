#include "prepare/loop_nest.hpp"

#include "plan/shuffled_loads.hpp"

namespace tblob::core {
namespace {

/// Nothing is known of a caller's kernel. This is about the cost of a math function.
constexpr std::int64_t kCallbackCost = 32;
/// In a row of fewer blocks, a ragged end costs more than the trees of the others save.
constexpr std::int64_t kLeastRaggedGroups = 6;

Rate rate_of(Access access) {
  if (access == Access::kOnce) return Rate::kOnce;
  return access == Access::kEachRow ? Rate::kEachRow : Rate::kEachElement;
}

/// Whether the input is a narrow unsigned integer that the program only casts to float32.
bool is_only_cast_to_floats(const Lowered& lowered, int input) {
  const Program& program = lowered.program;
  const auto is_it = [&](Value value) {
    return program[value].opcode == kInput && program[value].source == input;
  };
  for (const Instruction& reader : program.code) {
    if (std::none_of(reader.arguments().begin(), reader.arguments().end(), is_it)) continue;
    if (reader.opcode != kCast || reader.dtype != DType::kFloat32 ||
        (reader.argument_dtype != DType::kUInt8 && reader.argument_dtype != DType::kUInt16)) {
      return false;
    }
  }
  return std::none_of(program.results.begin(), program.results.end(), is_it);
}

}  // namespace

LoopNestMaker::LoopNestMaker(const Program& program, const Program* after_callback,
                             const Domain& domain, const Machine& machine, Arena& arena)
    : program_(program),
      after_callback_(after_callback),
      domain_(domain),
      machine_(machine),
      arena_(arena),
      space_(Space::of(domain)) {
  if (after_callback != nullptr || !program.is_copy()) lower_program();
  if (after_callback != nullptr)
    work_ = {Route::kCallback, work_.block, work_.cost + kCallbackCost};
}

void LoopNestMaker::feed(const Reducer& reducer) {
  const std::int64_t group = work_.block;
  if (!machine_.optimize || work_.route != Route::kStages ||
      lowered_.width != itemsize(reducer.source) ||
      (reducer.segment % group != 0 && reducer.rows > reducer.segment))
    return;
  if (reducer.rows % group != 0) {
    if (reducer.rows < kLeastRaggedGroups * group || space_.extents[0] % reducer.rows != 0) return;
    space_.split_first_axis(reducer.rows);
  }
  fed_ = &reducer;
}

/// Whether the routine's whole blocks are exactly the reducer's whole groups of vectors.
bool LoopNestMaker::has_whole_groups(const LoopNest& nest) const {
  const Plan& plan = nest.plan;
  if (plan.access[0] != Access::kInPlace || plan.shift != 0) return false;
  if (fed_->rows % work_.block != 0)
    return plan.column_axes == 1 && (plan.tile[0] == fed_->rows || plan.tile[0] % work_.block == 0);
  return std::all_of(nest.tables.shapes.begin(), nest.tables.shapes.end(),
                     [&](const TileShape& shape) { return shape.columns % work_.block == 0; });
}

LoopNest& LoopNestMaker::make(const Target& target, ScratchLayout& scratch) {
  LoopNest& nest = arena_.make<LoopNest>();
  if (work_.route != Route::kMove) {
    plan_stages(nest, std::move(space_), target);
  } else {
    nest.plan = make_plan(std::move(space_), work_, target);
    if (machine_.optimize && fits_a_lane(domain_.dtypes[0]) &&
        should_copy_by_stages(nest.plan, machine_.kernels->shuffle)) {
      Plan by_mover = std::move(nest.plan);
      lower_program();
      if (!plan_stages(nest, by_mover.space, target) || nest.plan.access[0] == Access::kMoved)
        nest.plan = std::move(by_mover);
    }
  }
  nest.tiles = nest.plan.tile_count();
  nest.cost = work_.cost + 2 * std::max(lowered_.width, nest.plan.space.itemsizes[0]);
  nest.tables = make_tables(nest.plan, machine_.kernels->shuffle, arena_);
  nest.dtypes = arena_.copy<DType>(domain_.dtypes);
  nest.stores_trees = fed_ != nullptr && has_whole_groups(nest);
  if (nest.stores_trees) lowered_.store_tree = fed_->store_tree;
  if (!nest.plan.is_copy()) add_routines(nest);
  lay_out_scratch(nest, scratch);
  return nest;
}

void LoopNestMaker::lower_program() {
  detail::SmallVector<bool, 8> varies;
  for (int i = domain_.outputs; i < domain_.operands(); ++i)
    varies.push_back(domain_.axes_of(i) != 0);
  lowered_ = lower(program_, varies, machine_);
  work_ = {Route::kStages, lowered_.block(*machine_.kernels), lowered_.cost};
}

/// Returns whether any input has got a shuffled load.
bool LoopNestMaker::plan_stages(LoopNest& nest, Space space, const Target& target) {
  Plan& plan = nest.plan = make_plan(std::move(space), work_, target);
  bool any = false;
  for (int i = domain_.outputs; i < domain_.operands(); ++i) {
    const ShuffledLoad* shuffle = nullptr;
    if (plan.access[i] == Access::kMoved && plan.route == Route::kStages && machine_.optimize &&
        fits_a_lane(domain_.dtypes[i])) {
      shuffle = compile_shuffled_load(plan, i, work_.block,
                                      is_only_cast_to_floats(lowered_, i - domain_.outputs),
                                      *machine_.kernels, arena_);
    }
    if (shuffle != nullptr) plan.access[i] = Access::kShuffled;
    any |= shuffle != nullptr;
    inputs_.push_back({rate_of(plan.access[i]), shuffle});
  }
  return any;
}

void LoopNestMaker::add_routines(LoopNest& nest) const {
  if (nest.plan.route == Route::kStages) {
    nest.routine = schedule(lowered_, domain_.dtypes, inputs_, machine_, arena_);
    return;
  }
  detail::SmallVector<DType, 8> dtypes;
  for (const Value result : program_.results) dtypes.push_back(program_.dtype(result));
  dtypes.append(std::span<const DType>(domain_.dtypes).subspan(1));
  nest.callback.before = schedule(lowered_, dtypes, inputs_, machine_, arena_);
  nest.routine = schedule(lower(*after_callback_, std::array{true}, machine_),
                          std::array{domain_.dtypes[0], after_callback_->dtype(0)},
                          std::array{InputAccess()}, machine_, arena_);
}

void LoopNestMaker::lay_out_scratch(LoopNest& nest, ScratchLayout& scratch) const {
  const Plan& plan = nest.plan;
  nest.frame = scratch.add(nest.routine.frame_bytes);
  detail::SmallVector<Region, 8> regions;
  for (int i = 0; i < plan.space.operands; ++i) {
    const bool is_buffered = plan.access[i] == Access::kBuffered;
    regions.push_back(scratch.add(is_buffered ? plan.chunk * plan.space.itemsizes[i]
                                              : nest.tables.scratch_bytes[i]));
  }
  nest.buffers = arena_.copy<Region>(regions);
  if (plan.route != Route::kCallback) return;
  const Routine& before = nest.callback.before;
  nest.callback.frame = scratch.add(before.frame_bytes);
  regions = {scratch.add(plan.chunk * nest.routine.ports[1].itemsize)};
  for (const Port& port : before.ports.first(before.outputs))
    regions.push_back(scratch.add(plan.chunk * port.itemsize));
  nest.callback.buffers = arena_.copy<Region>(regions);
}

}  // namespace tblob::core
