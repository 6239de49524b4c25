#include "call/prepare.hpp"

#include "call/pass.hpp"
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

/// Of one slab, where the output overwrites its inputs. Two such sets, and the elements that they
/// came from, stay in the second-level cache until those are written.
constexpr std::int64_t kMostSavedBytes = 256 * kKiB;

void optimize(Program& program, const Machine& machine) {
  program = expand_powers(program);
  if (!machine.optimize) return;
  fold(program, evaluate_constants);
  program = share(program);
  program = simplify(program);
  program = share(program);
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
    if (overwrites()) save_overwritten_inputs();
    const Shape slab = choose_slab();
    add_temporaries(slab);
    if (slab != domain_.extents) {
      add_slab_phase(slab);
    } else {
      for (const Pass* const& pass : make_passes(slab, 1))
        add_phase({arena_.copy<Passes>(std::array{Passes(&pass, 1)})}, pass->plan.threads);
    }
    call_.phases = arena_.copy<Phase>(phases_);
    if (hoisted_.empty() && is_lone_row(*phases_[0].passes()[0]))
      call_.lone_row = phases_[0].passes()[0];
  }

 private:
  int team() {
    if (call_.team == 0) call_.team = available_threads(request_.threads);
    return call_.team;
  }
  int tensors() const { return domain_.operands() - static_cast<int>(call_.temporaries.size()); }

  bool overwrites() const { return request_.overwriting.order != SlabOrder::kAny; }

  /// Each is saved as if it were a hoisted value.
  void save_overwritten_inputs() {
    for (Instruction& read : request_.program.code) {
      if (read.opcode != kInput || read.source >= domain_.inputs() ||
          (request_.overwriting.inputs >> read.source & 1) == 0)
        continue;
      Program saved;
      saved.results = {saved.add(read)};
      read.source = domain_.inputs() + static_cast<int>(hoisted_.size());
      hoisted_.push_back({saved, domain_.axes_of(0)});
    }
  }

  Shape choose_slab() {
    if (hoisted_.empty()) return domain_.extents;
    if (!overwrites()) return core::choose_slab(domain_, hoisted_, team());
    return choose_overwriting_slab(domain_, hoisted_, request_.overwriting,
                                   std::min(machine_.caches.per_core / 4, kMostSavedBytes));
  }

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
    if (request_.overwriting.order == SlabOrder::kMirrored) shared_.bytes *= 2;
  }

  /// The hoisted values' passes over a box, then the main one.
  Passes make_passes(const Shape& box, std::int64_t slabs) {
    SmallVector<const Pass*, kMaxHoisted + 1> passes;
    for (const Hoisted& value : hoisted_) {
      Shape extents = box;
      for (int axis = 0; axis < domain_.rank(); ++axis)
        extents[axis] = detail::has_axis(value.axes, axis) ? box[axis] : 1;
      const int temporary = tensors() + static_cast<int>(passes.size());
      passes.push_back(make_pass(value.program, extents, {temporary},
                                 {machine_.caches, 1, 0, overwrites() ? slabs : 1, false},
                                 slabs == 1));
    }
    Indices outputs;
    for (int i = 0; i < domain_.outputs; ++i) outputs.push_back(i);
    // Elements that have just been saved are in the cache.
    const Target target{machine_.caches, 1, request_.output_address, overwrites() ? 1 : slabs,
                        !overwrites()};
    passes.push_back(make_pass(request_.program, box, outputs, target, slabs == 1));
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
    for (const int operand : operands)
      domain.add(domain_.strides_of(operand), domain_.dtypes[operand]);
    PassMaker maker(program, request_.after_callback, domain, machine_, arena_);
    if (may_share && maker.is_large()) target.threads = team();
    // Passes take turns, so the regions of each start just after those that the call shares.
    ScratchLayout scratch = shared_;
    Pass& pass = maker.make(target, scratch);
    pass.operands = arena_.copy<int>(operands);
    call_.scratch_bytes = std::max(call_.scratch_bytes, scratch.bytes);
    return &pass;
  }

  SlabAxis slab_axis(int axis, std::int64_t length) {
    const std::span<std::int64_t> steps = arena_.take<std::int64_t>(tensors());
    for (int i = 0; i < tensors(); ++i) steps[i] = domain_.stride(axis, i) * length;
    const SlabOrder against = steps[0] > 0 ? SlabOrder::kFalling : SlabOrder::kRising;
    return {ceil_div(domain_.extents[axis], length), steps, request_.overwriting.order == against};
  }

  void add_slab_phase(const Shape& slab) {
    const Overwriting& overwriting = request_.overwriting;
    Phase phase{.order = overwriting.order, .mirror_offset = shared_.bytes / 2};
    SmallVector<SlabAxis, 4> axes;
    std::vector<Shape> boxes{slab};
    const Axes order = domain_.memory_order();
    for (int i = domain_.rank() - 1; i >= 0; --i) {
      const int axis = order[i];
      if (slab[axis] == domain_.extents[axis]) continue;
      // Swapped axes that are not cut keep equal places, so that each slab is its own mirror.
      for (const int k : {0, 1}) {
        if (axis == overwriting.swapped[k]) phase.swapped[k] = axes.size();
      }
      axes.push_back(slab_axis(axis, slab[axis]));
      const std::int64_t rest = domain_.extents[axis] % slab[axis];
      if (rest == 0) continue;
      axes.back().ragged_bit = boxes.size();
      for (std::size_t k = 0; k < axes.back().ragged_bit; ++k)
        boxes.emplace_back(boxes[k])[axis] = rest;
    }
    phase.axes = arena_.copy<SlabAxis>(axes);
    SmallVector<Passes, 8> shapes;
    for (const Shape& box : boxes) shapes.push_back(make_passes(box, phase.slab_count()));
    phase.shapes = arena_.copy<Passes>(shapes);
    add_phase(phase, static_cast<int>(std::min<std::int64_t>(phase.slab_count(), team())));
  }

  /// After all passes have been made.
  void add_phase(Phase phase, int threads) {
    const auto streams = [](Passes passes) { return passes.back()->plan.streams(); };
    if (std::any_of(phase.shapes.begin(), phase.shapes.end(), streams)) {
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
