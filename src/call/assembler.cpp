#include "call/assembler.hpp"

#include "passes/fold.hpp"
#include "passes/powers.hpp"
#include "passes/share.hpp"
#include "passes/simplify.hpp"
#include "threads/settings.hpp"

namespace tblob::core {
namespace {

/// No machine has this much, and below it sums of sizes cannot overflow.
constexpr std::int64_t kMostSharedBytes = std::int64_t{1} << 56;

bool streams(const Phase& phase) {
  for (const SlabShape& shape : phase.shapes) {
    for (const Step& step : shape.steps) {
      if (step.pass != nullptr && step.pass->plan.streams()) return true;
      if (step.gather != nullptr && step.gather->streams) return true;
    }
  }
  return false;
}

}  // namespace

Slabs::Slabs(const Shape& extents, const Shape& slab, const Axes& order) : boxes{slab} {
  for (std::size_t i = order.size(); i-- > 0;) {
    const int axis = order[i];
    if (slab[axis] == extents[axis]) continue;
    axes.push_back(axis);
    cuts.push_back({ceil_div(extents[axis], slab[axis])});
    count *= cuts.back().slabs;
    const std::int64_t rest = extents[axis] % slab[axis];
    if (rest == 0) continue;
    cuts.back().ragged_bit = boxes.size();
    for (std::size_t k = 0; k < cuts.back().ragged_bit; ++k)
      boxes.emplace_back(boxes[k])[axis] = rest;
  }
}

Assembler::Assembler(PreparedCall& call, const Machine& machine, bool calls_host)
    : call_(call), machine_(machine), calls_host_(calls_host) {
  call.kernels = machine.kernels;
}

int Assembler::team() {
  if (call_.team == 0) call_.team = available_threads();
  // A caller's kernel may wait, and so use more threads than there are cores.
  return calls_host_ ? call_.team : dividing_threads(call_.team);
}

Binding Assembler::add_shared(std::int64_t bytes) {
  if (bytes > kMostSharedBytes - shared_.bytes)
    detail::fail(TB_ERROR_MEMORY, "cannot allocate ", bytes, " bytes");
  return {Binding::Home::kShared, temporaries_++, shared_.add(bytes)};
}

Binding Assembler::add_local(std::int64_t bytes) {
  return {Binding::Home::kLocal, temporaries_++, locals_.add(bytes)};
}

const Pass& Assembler::make_pass(const Program& program, const Domain& domain, Target target,
                                 bool may_share, const Program* after_callback, Fold* fed) {
  PassMaker maker(program, after_callback, domain, machine_, call_.arena);
  if (fed != nullptr) maker.feed(*fed);
  if (may_share && maker.is_large()) target.threads = team();
  // Passes take turns, so the regions of each start just after the temporaries.
  ScratchLayout scratch = locals_;
  const Pass& pass = maker.make(target, scratch);
  call_.scratch_bytes = std::max(call_.scratch_bytes, scratch.bytes);
  return pass;
}

void Assembler::add_phase(const Phase& phase) {
  call_.scratch_bytes = std::max(call_.scratch_bytes, std::exchange(locals_, {}).bytes);
  call_.threads = std::max(call_.threads, phase.division.threads);
  phases_.push_back(phase);
}

void Assembler::add_phase(const Step& step) {
  const SlabShape shape{call_.arena.copy<Step>({&step, 1})};
  add_phase(
      {.shapes = call_.arena.copy<SlabShape>({&shape, 1}), .division = step.pass->plan.division});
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
}

void optimize(Program& program, const Machine& machine) {
  program = expand_powers(program);
  if (!machine.optimize) return;
  fold(program, evaluate_constants);
  program = share(program);
  program = simplify(program);
  program = share(program);
}

}  // namespace tblob::core
