#include "prepare/pass.hpp"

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

PassMaker::PassMaker(const Program& program, const Program* after_callback, const Domain& domain,
                     const Machine& machine, Arena& arena)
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

void PassMaker::feed(Fold& fold) {
  const std::int64_t group = work_.block;
  if (!machine_.optimize || work_.route != Route::kStages ||
      lowered_.width != itemsize(fold.source) ||
      (fold.block % group != 0 && fold.rows > fold.block))
    return;
  if (fold.rows % group != 0) {
    if (fold.rows < kLeastRaggedGroups * group || space_.extents[0] % fold.rows != 0) return;
    space_.split_first_axis(fold.rows);
  }
  fed_ = &fold;
}

/// Whether the routine's whole blocks are exactly the fold's whole groups of vectors.
bool PassMaker::has_whole_groups(const Pass& pass) const {
  const Plan& plan = pass.plan;
  if (plan.access[0] != Access::kInPlace || plan.shift != 0) return false;
  if (fed_->rows % work_.block != 0)
    return plan.column_axes == 1 && (plan.tile[0] == fed_->rows || plan.tile[0] % work_.block == 0);
  return std::all_of(pass.tables.shapes.begin(), pass.tables.shapes.end(),
                     [&](const TileShape& shape) { return shape.columns % work_.block == 0; });
}

Pass& PassMaker::make(const Target& target, ScratchLayout& scratch) {
  Pass& pass = arena_.make<Pass>();
  if (work_.route != Route::kMove) {
    plan_stages(pass, std::move(space_), target);
  } else {
    pass.plan = make_plan(std::move(space_), work_, target);
    if (machine_.optimize && fits_a_lane(domain_.dtypes[0]) &&
        should_copy_by_stages(pass.plan, machine_.kernels->shuffle)) {
      Plan by_mover = std::move(pass.plan);
      lower_program();
      if (!plan_stages(pass, by_mover.space, target) || pass.plan.access[0] == Access::kStaged)
        pass.plan = std::move(by_mover);
    }
  }
  pass.tiles = pass.plan.tile_count();
  pass.cost = work_.cost + 2 * std::max(lowered_.width, pass.plan.space.itemsizes[0]);
  pass.tables = make_tables(pass.plan, machine_.kernels->shuffle, arena_);
  pass.dtypes = arena_.copy<DType>(domain_.dtypes);
  if (fed_ != nullptr && has_whole_groups(pass)) {
    fed_->has_trees = true;
    lowered_.store_tree = fed_->store_tree;
  }
  if (!pass.plan.is_copy()) add_routines(pass);
  lay_out_scratch(pass, scratch);
  return pass;
}

void PassMaker::lower_program() {
  detail::SmallVector<bool, 8> varies;
  for (int i = domain_.outputs; i < domain_.operands(); ++i)
    varies.push_back(domain_.axes_of(i) != 0);
  lowered_ = lower(program_, varies, machine_);
  work_ = {Route::kStages, lowered_.block(*machine_.kernels), lowered_.cost};
}

/// Returns whether any input has got a shuffled load.
bool PassMaker::plan_stages(Pass& pass, Space space, const Target& target) {
  Plan& plan = pass.plan = make_plan(std::move(space), work_, target);
  bool any = false;
  for (int i = domain_.outputs; i < domain_.operands(); ++i) {
    const ShuffledLoad* shuffle = nullptr;
    if (plan.access[i] == Access::kStaged && plan.route == Route::kStages && machine_.optimize &&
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

void PassMaker::add_routines(Pass& pass) const {
  if (pass.plan.route == Route::kStages) {
    pass.routine = schedule(lowered_, domain_.dtypes, inputs_, machine_, arena_);
    return;
  }
  detail::SmallVector<DType, 8> dtypes;
  for (const Value result : program_.results) dtypes.push_back(program_.dtype(result));
  dtypes.append(std::span<const DType>(domain_.dtypes).subspan(1));
  pass.callback.before = schedule(lowered_, dtypes, inputs_, machine_, arena_);
  pass.routine = schedule(lower(*after_callback_, std::array{true}, machine_),
                          std::array{domain_.dtypes[0], after_callback_->dtype(0)},
                          std::array{InputAccess()}, machine_, arena_);
}

void PassMaker::lay_out_scratch(Pass& pass, ScratchLayout& scratch) const {
  const Plan& plan = pass.plan;
  pass.frame = scratch.add(pass.routine.frame_bytes);
  detail::SmallVector<Region, 8> regions;
  for (int i = 0; i < plan.space.operands; ++i) {
    const bool is_buffered = plan.access[i] == Access::kBuffered;
    regions.push_back(scratch.add(is_buffered ? plan.chunk * plan.space.itemsizes[i]
                                              : pass.tables.scratch_bytes[i]));
  }
  pass.buffers = arena_.copy<Region>(regions);
  if (plan.route != Route::kCallback) return;
  const Routine& before = pass.callback.before;
  pass.callback.frame = scratch.add(before.frame_bytes);
  regions = {scratch.add(plan.chunk * pass.routine.ports[1].itemsize)};
  for (const Port& port : before.ports.first(before.outputs))
    regions.push_back(scratch.add(plan.chunk * port.itemsize));
  pass.callback.buffers = arena_.copy<Region>(regions);
}

}  // namespace tblob::core
