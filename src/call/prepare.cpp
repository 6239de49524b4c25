#include "call/prepare.hpp"

#include "lower/schedule.hpp"
#include "passes/fold.hpp"
#include "passes/powers.hpp"
#include "passes/share.hpp"
#include "passes/simplify.hpp"
#include "plan/slabs.hpp"
#include "threads/threads.hpp"

namespace tblob::core {
namespace {

using detail::SmallVector;
using Indices = SmallVector<int, 8>;

void optimize(Program& program, const Machine& machine) {
  program = expand_powers(program);
  if (!machine.optimize) return;
  fold(program, evaluate_constants);
  program = share(program);
  program = simplify(program);
  program = share(program);
}

Rate rate_of(Access access) {
  if (access == Access::kOnce) return Rate::kOnce;
  return access == Access::kEachRow ? Rate::kEachRow : Rate::kEachElement;
}

bool is_lone_row(const Pass& pass) {
  const Plan& plan = pass.plan;
  return plan.route == Route::kStages && plan.traffic == Traffic::kCached &&
         plan.space.rank() == 1 && pass.tiles == plan.threads &&
         pass.routine.frame_bytes <= kStackFrameBytes &&
         std::find(plan.access.begin(), plan.access.end(), Access::kStaged) == plan.access.end();
}

class Preparer {
 public:
  Preparer(Request& request, const Machine& machine, PreparedCall& call)
      : request_(request),
        domain_(request.domain),
        machine_(machine),
        call_(call),
        arena_(call.arena) {}

  void run() {
    Program& program = request_.program;
    if (!program.is_copy()) optimize(program, machine_);
    if (machine_.optimize && request_.after_callback == nullptr) hoisted_ = hoist(program, domain_);
    const Shape slab = hoisted_.empty() ? domain_.extents : choose_slab(domain_, hoisted_, team());
    add_temporaries(slab);
    if (slab != domain_.extents) {
      add_slab_phase(slab);
    } else {
      for (const Pass* const& pass : make_passes(slab, 1))
        add_phase({{&pass, 1}}, pass->plan.threads);
    }
    call_.phases = arena_.copy<Phase>(phases_);
    if (hoisted_.empty() && is_lone_row(*phases_[0].passes[0]))
      call_.lone_row = phases_[0].passes[0];
  }

 private:
  int team() {
    if (call_.team == 0) call_.team = available_threads(request_.threads);
    return call_.team;
  }
  int tensors() const { return domain_.operands() - static_cast<int>(call_.temporaries.size()); }

  /// Each becomes an input of the domain, dense in the output's order.
  void add_temporaries(const Shape& slab) {
    SmallVector<Region, kMaxHoisted> regions;
    for (const Hoisted& value : hoisted_) {
      const Axes order = domain_.memory_order();
      Strides strides(slab.size(), 0);
      std::int64_t bytes = itemsize(value.dtype());
      for (int i = domain_.rank() - 1; i >= 0; --i) {
        if (detail::has_axis(value.axes, order[i]))
          strides[order[i]] = std::exchange(bytes, bytes * slab[order[i]]);
      }
      domain_.add(strides, value.dtype());
      regions.push_back(shared_.add(bytes));
    }
    call_.temporaries = arena_.copy<Region>(regions);
  }

  /// The hoisted values' passes over a box, then the main one.
  std::span<const Pass* const> make_passes(const Shape& box, std::int64_t slabs) {
    SmallVector<const Pass*, kMaxHoisted + 1> passes;
    for (const Hoisted& value : hoisted_) {
      Shape extents = box;
      for (int axis = 0; axis < domain_.rank(); ++axis)
        extents[axis] = detail::has_axis(value.axes, axis) ? box[axis] : 1;
      const int temporary = tensors() + static_cast<int>(passes.size());
      passes.push_back(make_pass(value.program, extents, {temporary},
                                 {.caches = machine_.caches, .may_stream = false}, slabs == 1));
    }
    Indices outputs;
    for (int i = 0; i < domain_.outputs; ++i) outputs.push_back(i);
    passes.push_back(make_pass(request_.program, box, outputs,
                               {machine_.caches, 1, request_.output_address, slabs}, slabs == 1));
    return arena_.copy<const Pass*>(passes);
  }

  /// Appends the inputs that the program reads to `operands`, and numbers them anew in it.
  void keep_used_inputs(Program& program, Indices& operands) const {
    const auto outputs = std::ssize(operands);
    // The routine before a caller's kernel has a port for every input.
    for (int i = 0; request_.after_callback != nullptr && i < domain_.inputs(); ++i)
      operands.push_back(domain_.outputs + i);
    for (Instruction& instruction : program.code) {
      if (instruction.opcode != kInput) continue;
      const int operand = domain_.outputs + instruction.source;
      const int* const inputs = operands.begin() + outputs;
      instruction.source =
          static_cast<int>(std::find(inputs, std::as_const(operands).end(), operand) - inputs);
      if (outputs + instruction.source == std::ssize(operands)) operands.push_back(operand);
    }
  }

  const Pass* make_pass(Program program, const Shape& extents, Indices operands, Target target,
                        bool may_share) {
    Domain domain{extents, static_cast<int>(operands.size())};
    keep_used_inputs(program, operands);
    SmallVector<bool, 8> varies;
    for (const int operand : operands) {
      domain.add(domain_.strides_of(operand), domain_.dtypes[operand]);
      if (domain.inputs() > 0) varies.push_back(domain.axes_of(domain.operands() - 1) != 0);
    }

    Work work;
    Lowered lowered;
    if (request_.after_callback != nullptr || !program.is_copy()) {
      lowered = lower(program, varies, machine_);
      work = {request_.after_callback != nullptr ? Route::kCallback : Route::kStages,
              lowered.block(*machine_.kernels), lowered.cost};
    }
    if (work.route == Route::kCallback) work.cost += kCallbackCost;
    Space space = Space::of(domain);
    if (may_share && useful_threads(space, work) > 1) target.threads = team();

    Pass& pass = arena_.make<Pass>();
    pass.plan = make_plan(std::move(space), work, target);
    pass.tiles = pass.plan.tile_count();
    pass.tables = make_tables(pass.plan, machine_.kernels->shuffle, arena_);
    pass.operands = arena_.copy<int>(operands);
    pass.dtypes = arena_.copy<DType>(domain.dtypes);
    if (!pass.plan.is_copy()) add_routines(pass, lowered, domain);
    lay_out_scratch(pass);
    return &pass;
  }

  void add_routines(Pass& pass, const Lowered& lowered, const Domain& domain) {
    SmallVector<Rate, 8> rates;
    for (int i = domain.outputs; i < domain.operands(); ++i)
      rates.push_back(rate_of(pass.plan.access[i]));
    if (pass.plan.route == Route::kStages) {
      pass.routine = schedule(lowered, domain.dtypes, rates, machine_, arena_);
      return;
    }
    SmallVector<DType, 8> dtypes;
    for (const Value result : request_.program.results)
      dtypes.push_back(request_.program.dtype(result));
    dtypes.append(std::span<const DType>(domain.dtypes).subspan(1));
    pass.callback.before = schedule(lowered, dtypes, rates, machine_, arena_);
    const Program& after = *request_.after_callback;
    pass.routine = schedule(lower(after, std::array{true}, machine_),
                            std::array{domain.dtypes[0], after.dtype(0)},
                            std::array{Rate::kEachElement}, machine_, arena_);
  }

  /// Passes take turns, so the regions of each start just after those that the call shares.
  void lay_out_scratch(Pass& pass) {
    const Plan& plan = pass.plan;
    ScratchLayout layout = shared_;
    pass.frame = layout.add(pass.routine.frame_bytes);
    SmallVector<Region, 8> regions;
    for (int i = 0; i < plan.space.operands; ++i) {
      const bool is_buffered = plan.access[i] == Access::kBuffered;
      regions.push_back(layout.add(is_buffered ? plan.chunk * plan.space.itemsizes[i]
                                               : pass.tables.scratch_bytes[i]));
    }
    pass.buffers = arena_.copy<Region>(regions);
    if (plan.route == Route::kCallback) {
      const Routine& before = pass.callback.before;
      pass.callback.frame = layout.add(before.frame_bytes);
      regions = {layout.add(plan.chunk * pass.routine.ports[1].itemsize)};
      for (const Port& port : before.ports.first(before.outputs))
        regions.push_back(layout.add(plan.chunk * port.itemsize));
      pass.callback.buffers = arena_.copy<Region>(regions);
    }
    call_.scratch_bytes = std::max(call_.scratch_bytes, layout.bytes);
  }

  void add_slab_phase(const Shape& slab) {
    SmallVector<SlabAxis, 4> axes;
    Shape last = slab;
    for (const int axis : domain_.memory_order()) {
      const std::int64_t extent = domain_.extents[axis];
      if (slab[axis] == extent) continue;
      last[axis] = (extent - 1) % slab[axis] + 1;
      const std::span<std::int64_t> steps = arena_.take<std::int64_t>(tensors());
      for (int i = 0; i < tensors(); ++i) steps[i] = domain_.stride(axis, i) * slab[axis];
      axes.insert(0, {ceil_div(extent, slab[axis]), steps});
    }
    Phase phase{{}, arena_.copy<SlabAxis>(axes)};
    const std::int64_t slabs = phase.slab_count();
    phase.passes = make_passes(slab, slabs);
    phase.last_passes = last == slab ? phase.passes : make_passes(last, slabs);
    add_phase(phase, static_cast<int>(std::min<std::int64_t>(slabs, team())));
  }

  /// After all passes have been made.
  void add_phase(Phase phase, int threads) {
    const auto streams = [](const Pass* pass) { return pass->plan.streams(); };
    if (std::any_of(phase.passes.begin(), phase.passes.end(), streams) ||
        std::any_of(phase.last_passes.begin(), phase.last_passes.end(), streams)) {
      if (pending_.bytes == 0) {
        ScratchLayout layout{call_.scratch_bytes};
        pending_ = layout.add(sizeof(PendingLines));
        call_.scratch_bytes = layout.bytes;
      }
      phase.pending = pending_;
    }
    phase.threads = threads;
    call_.threads = std::max(call_.threads, threads);
    phases_.push_back(phase);
  }

  /// Nothing is known of a caller's kernel. This is about that of a math function.
  static constexpr std::int64_t kCallbackCost = 32;

  Request& request_;
  Domain& domain_;  ///< Gains the temporaries.
  const Machine& machine_;
  PreparedCall& call_;
  Arena& arena_;
  std::vector<Hoisted> hoisted_;
  SmallVector<Phase, 2> phases_;
  ScratchLayout shared_;
  Region pending_;
};

}  // namespace

void prepare(Request request, const Machine& machine, PreparedCall& call) {
  call.kernels = machine.kernels;
  if (request.domain.count() > 0) Preparer(request, machine, call).run();
}

}  // namespace tblob::core
