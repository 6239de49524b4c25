#include "call/prepare.hpp"

#include "call/assembler.hpp"

namespace tblob::core {
namespace {

using detail::SmallVector;
using Indices = SmallVector<int, 8>;

/// Of one slab, where the output overwrites its inputs. Two such sets, and the elements that they
/// came from, stay in the second-level cache until those are written.
constexpr std::int64_t kMostSavedBytes = 256 * kKiB;

bool is_lone_row(const Pass& pass) {
  const Plan& plan = pass.plan;
  return plan.route == Route::kStages && plan.traffic == Traffic::kCached &&
         plan.space.rank() == 1 && pass.tiles == plan.division.shares &&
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
        arena_(call.arena),
        assembler_(call, machine, request.after_callback != nullptr),
        tensors_(domain_.operands()) {}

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
      for (const Step& step : make_steps(slab, nullptr)) assembler_.add_phase(step);
    }
    assembler_.finish();
    const Step& first = call_.phases[0].steps()[0];
    if (hoisted_.empty() && is_lone_row(*first.pass)) call_.lone_row = &first;
  }

 private:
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
    if (!overwrites()) return core::choose_slab(domain_, hoisted_, assembler_.team());
    return choose_overwriting_slab(domain_, hoisted_, request_.overwriting,
                                   std::min(machine_.caches.per_core / 4, kMostSavedBytes));
  }

  /// Each becomes an input of the domain, dense in the output's order.
  void add_temporaries(const Shape& slab) {
    for (const Hoisted& value : hoisted_) {
      const Axes order = domain_.memory_order();
      Strides strides(slab.size(), 0);
      std::int64_t bytes = itemsize(value.dtype());
      for (int i = domain_.rank() - 1; i >= 0; --i) {
        if (detail::has_axis(value.axes, order[i]))
          strides[order[i]] = std::exchange(bytes, bytes * slab[order[i]]);
      }
      domain_.add(strides, value.dtype());
      temporaries_.push_back(slab == domain_.extents ? assembler_.add_shared(bytes)
                                                     : assembler_.add_local(bytes));
    }
  }

  /// The hoisted values' steps over a box, then the main one. `slabs` is null if there are none.
  std::span<const Step> make_steps(const Shape& box, const Slabs* slabs) {
    const std::int64_t count = slabs != nullptr ? slabs->count : 1;
    SmallVector<Step, kMaxHoisted + 1> steps;
    for (const Hoisted& value : hoisted_) {
      Shape extents = box;
      for (int axis = 0; axis < domain_.rank(); ++axis)
        extents[axis] = detail::has_axis(value.axes, axis) ? box[axis] : 1;
      const int temporary = tensors_ + static_cast<int>(steps.size());
      steps.push_back(make_step(value.program, extents, {temporary},
                                {machine_.caches, 1, 0, overwrites() ? count : 1, false}, slabs));
    }
    Indices outputs;
    for (int i = 0; i < domain_.outputs; ++i) outputs.push_back(i);
    // Elements that have just been saved are in the cache.
    const Target target{machine_.caches, 1, request_.output_address, overwrites() ? 1 : count,
                        !overwrites()};
    steps.push_back(make_step(request_.program, box, outputs, target, slabs));
    return arena_.copy<Step>(steps);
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

  Binding bind(int operand, const Slabs* slabs) {
    if (operand >= tensors_) return temporaries_[operand - tensors_];
    if (slabs == nullptr) return {Binding::Home::kTensor, operand};
    Strides steps;
    for (const int axis : slabs->axes)
      steps.push_back(domain_.stride(axis, operand) * slabs->boxes[0][axis]);
    return {Binding::Home::kTensor, operand, {}, arena_.copy<std::int64_t>(steps)};
  }

  Step make_step(Program program, const Shape& extents, Indices operands, const Target& target,
                 const Slabs* slabs) {
    Domain domain{extents, static_cast<int>(operands.size())};
    keep_used_inputs(program, operands);
    SmallVector<Binding, 8> bindings;
    for (const int operand : operands) {
      domain.add(domain_.strides_of(operand), domain_.dtypes[operand]);
      bindings.push_back(bind(operand, slabs));
    }
    return {
        &assembler_.make_pass(program, domain, target, slabs == nullptr, request_.after_callback),
        nullptr, nullptr, arena_.copy<Binding>(bindings)};
  }

  void add_slab_phase(const Shape& slab) {
    const Overwriting& overwriting = request_.overwriting;
    Phase phase{.order = overwriting.order};
    if (overwriting.order == SlabOrder::kMirrored) phase.mirror_offset = assembler_.double_locals();
    Slabs slabs(domain_.extents, slab, domain_.memory_order());
    for (std::size_t i = 0; i < slabs.axes.size(); ++i) {
      const int axis = slabs.axes[i];
      // Swapped axes that are not cut keep equal places, so that each slab is its own mirror.
      for (const int k : {0, 1}) {
        if (axis == overwriting.swapped[k]) phase.swapped[k] = i;
      }
      slabs.cuts[i].is_reversed =
          overwriting.order ==
          (domain_.stride(axis, 0) > 0 ? SlabOrder::kFalling : SlabOrder::kRising);
    }
    phase.axes = arena_.copy<SlabAxis>(slabs.cuts);
    SmallVector<SlabShape, 8> shapes;
    for (const Shape& box : slabs.boxes) shapes.push_back({make_steps(box, &slabs)});
    phase.shapes = arena_.copy<SlabShape>(shapes);
    phase.division = Division::of(slabs.count, assembler_.team(), slabs.count);
    // In each round, a share is one slab.
    if (phase.has_rounds()) phase.division.shares = phase.division.threads;
    assembler_.add_phase(phase);
  }

  Request& request_;
  Domain& domain_;  ///< Gains the temporaries.
  const Machine& machine_;
  PreparedCall& call_;
  Arena& arena_;
  Assembler assembler_;
  int tensors_;  ///< The outputs and inputs.
  std::vector<Hoisted> hoisted_;
  SmallVector<Binding, 4> temporaries_;
};

}  // namespace

void prepare(Request request, const Machine& machine, PreparedCall& call) {
  call.kernels = machine.kernels;
  if (request.domain.count() > 0) Preparer(request, machine, call).run();
}

}  // namespace tblob::core
