#include "prepare/assembler.hpp"

#include "plan/gathers.hpp"
#include "threads/settings.hpp"

namespace tblob::core {
namespace {

/// No machine has this much, and below it sums of sizes cannot overflow.
constexpr std::int64_t kMostSharedBytes = std::int64_t{1} << 56;

bool streams(const Phase& phase) {
  for (const SlabKind& kind : phase.kinds) {
    for (const Step& step : kind.steps) {
      if (step.nest != nullptr && step.nest->plan.streams()) return true;
      if (step.gather != nullptr && step.gather->streams) return true;
    }
  }
  return false;
}

bool counts_before_outputs(std::span<const Phase> phases, int outputs) {
  const auto is_output = [&](const Binding& operand) {
    return operand.home == Binding::Home::kTensor && operand.number < outputs;
  };
  bool has_written = false;
  bool has_count = false;
  for (const Phase& phase : phases) {
    for (const SlabKind& kind : phase.kinds) {
      for (const Step& step : kind.steps)
        has_written |= std::ranges::any_of(step.operands, is_output);
    }
    if (const Gather* const scatter = phase.steps().back().scatter;
        scatter == nullptr || !scatter->counts)
      continue;
    if (has_written) return false;
    has_count = true;
  }
  return has_count;
}

bool is_lone_row(const LoopNest& nest) {
  const Plan& plan = nest.plan;
  return plan.route == Route::kStages && plan.traffic == Traffic::kCached &&
         plan.space.rank() == 1 && nest.tiles == plan.division.shares &&
         nest.routine.frame_bytes <= kStackFrameBytes &&
         std::find(plan.access.begin(), plan.access.end(), Access::kMoved) == plan.access.end();
}

}  // namespace

Assembler::Assembler(PreparedCall& call, const Machine& machine, const Jobs& jobs,
                     std::span<const std::uintptr_t> output_addresses, bool calls_host)
    : call_(call),
      machine_(machine),
      jobs_(jobs),
      output_addresses_(output_addresses),
      calls_host_(calls_host),
      intermediates_(jobs.intermediates.size()) {
  call.kernels = machine.kernels;
}

int Assembler::team() {
  if (call_.team == 0) call_.team = available_threads();
  // A caller's kernel may wait, and so use more threads than there are cores.
  return calls_host_ ? call_.team : dividing_threads(call_.team);
}

Division Assembler::divide(double bytes) {
  const auto work = static_cast<std::int64_t>(std::min(bytes / kWorkPerThread, 1e9));
  return Division::of(work, work < 2 ? 1 : team());
}

Binding Assembler::bind(const Location& location) {
  const auto [holder, offset] = location;
  if (holder == Location::kIndices) return {Binding::Home::kIndices, 0, {}, offset};
  if (holder < jobs_.tensors) return {Binding::Home::kTensor, holder, {}, offset};
  std::optional<Binding>& home = intermediates_[holder - jobs_.tensors];
  if (!home) {
    const Intermediate& whole = jobs_.intermediate(holder);
    home = add_shared(detail::checked_multiply(element_count(whole.shape), itemsize(whole.dtype),
                                               "a temporary's size in bytes"));
  }
  return {home->home, home->number, home->region, offset};
}

void Assembler::release(int holder) {
  if (const std::optional<Binding>& home = intermediates_[holder - jobs_.tensors])
    released_.push_back(home->region);
}

Binding Assembler::add_shared(std::int64_t bytes) {
  const auto room = std::ranges::find_if(released_, [&](Region own) { return own.bytes >= bytes; });
  if (room != released_.end()) {
    const Region region = *room;
    released_.erase(room);
    return {Binding::Home::kShared, temporaries_++, region};
  }
  if (bytes > kMostSharedBytes - shared_.bytes)
    detail::fail(TB_ERROR_MEMORY, "cannot allocate ", bytes, " bytes");
  return {Binding::Home::kShared, temporaries_++, shared_.add(bytes)};
}

Binding Assembler::add_local(std::int64_t bytes) {
  return {Binding::Home::kLocal, temporaries_++, locals_.add(bytes)};
}

Target Assembler::target_for(const Binding& output, std::int64_t repeats) const {
  if (output.home != Binding::Home::kTensor)
    return {.caches = machine_.caches, .may_stream = false};
  return {machine_.caches, 1, output_addresses_[output.number] + output.offset, repeats};
}

const LoopNest& Assembler::make_nest(const Program& program, const Domain& domain, Target target,
                                     bool may_share, const Program* after_callback,
                                     const Reducer* fed) {
  LoopNestMaker maker(program, after_callback, domain, machine_, call_.arena);
  if (fed != nullptr) maker.feed(*fed);
  if (may_share && maker.is_large()) target.threads = team();
  // Steps take turns, so the regions of each start just after the temporaries.
  ScratchLayout scratch = locals_;
  const LoopNest& nest = maker.make(target, scratch);
  call_.scratch_bytes = std::max(call_.scratch_bytes, scratch.bytes);
  return nest;
}

Step Assembler::make_step(const Job& job, const Domain& domain, std::span<const Binding> operands,
                          const Target& target, bool may_share) {
  Step step{.operands = arena().copy<Binding>(operands)};
  if (job.kind == Job::Kind::kIota) {
    step.iota = domain.count();
  } else if (job.is_gather) {
    const Gather gather = compile_gather(job.program.code.back().opcode, domain, job.transfers[0],
                                         target, machine_, arena());
    step.gather = arena().copy<Gather>({&gather, 1}).data();
  } else {
    step.nest = &make_nest(job.program, domain, target, may_share, job.after_callback);
  }
  return step;
}

std::span<SlabAxis> Assembler::axes_of(const Slabs& slabs) const {
  const std::span<SlabAxis> axes = arena().take<SlabAxis>(std::ssize(slabs.cuts()));
  std::size_t kinds = 1;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Slabs::Cut& cut = slabs.cuts()[i];
    std::construct_at(
        &axes[i], SlabAxis{cut.slabs, arena().copy<std::int64_t>(cut.starts).subspan(1), kinds});
    kinds *= cut.starts.size();
  }
  return axes;
}

void Assembler::add_phase(const Phase& phase) {
  call_.scratch_bytes = std::max(call_.scratch_bytes, std::exchange(locals_, {}).bytes);
  call_.threads = std::max(call_.threads, phase.division.threads);
  phases_.push_back(phase);
}

void Assembler::add_phase(const Step& step) {
  const SlabKind kind{call_.arena.copy<Step>({&step, 1})};
  add_phase({.kinds = call_.arena.copy<SlabKind>({&kind, 1}),
             .division = step.nest != nullptr ? step.nest->plan.division : Division()});
}

Region Assembler::add_scratch(std::int64_t bytes) {
  ScratchLayout layout{call_.scratch_bytes};
  const Region region = layout.add(bytes);
  call_.scratch_bytes = layout.bytes;
  return region;
}

void Assembler::finish() {
  Region pending;
  for (Phase& phase : phases_) {
    if (!streams(phase)) continue;
    if (pending.bytes == 0) pending = add_scratch(sizeof(PendingLines));
    phase.pending = pending;
  }
  call_.is_shared_apart =
      shared_.bytes > 0 && call_.scratch_bytes + shared_.bytes > Scratch::kPooledBytes;
  call_.shared = call_.is_shared_apart ? Region{0, shared_.bytes} : add_scratch(shared_.bytes);
  call_.phases = call_.arena.copy<Phase>(phases_);
  call_.stops_at_bad_bins = counts_before_outputs(phases_, jobs_.outputs);
  if (phases_.size() != 1 || !phases_[0].axes.empty() || phases_[0].steps().size() > 1) return;
  const Step& only = phases_[0].steps()[0];
  if (only.nest != nullptr && is_lone_row(*only.nest)) call_.lone_row = &only;
  if (only.reducer != nullptr && only.operands.size() == 2) call_.lone_reducer = &only;
}

}  // namespace tblob::core
