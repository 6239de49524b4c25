#include "pipeline/execution.hpp"

#include <numeric>

#include "platform/float_mode.hpp"
#include "threads/parallel.hpp"

namespace tblob::core {
namespace {

std::byte* first_element(const Tensor& tensor) {
  return reinterpret_cast<std::byte*>(tensor.address());  // NOLINT(performance-no-int-to-ptr)
}

/// For a binding to a tensor, without slabs.
std::byte* address_of(const Binding& operand, Tensors outputs, Tensors inputs) {
  const std::size_t number = operand.number;
  return first_element(number < outputs.size() ? *outputs[number]
                                               : *inputs[number - outputs.size()]) +
         operand.offset;
}

/// A PreparedCall::lone_row, or a share of it.
struct Row {
  const Step& step;
  const Kernels& kernels;
  Tensors outputs;
  Tensors inputs;

  void run(int part) const {
    const LoopNest& nest = *step.nest;
    const Plan& plan = nest.plan;
    const std::int64_t first = part * plan.tile[0];
    std::array<Strip, kMaxOperands> strips;
    for (std::size_t i = 0; i < step.operands.size(); ++i) {
      strips[i] = {address_of(step.operands[i], outputs, inputs) + plan.space.origins[i] +
                       first * plan.space.strides[i],
                   0};
    }
    alignas(Frame) std::array<std::byte, kStackFrameBytes> frame;
    const DefaultFloatMode mode;
    kernels.run_row(nest.routine, *new (frame.data()) Frame, strips.data(),
                    std::min(plan.tile[0], plan.space.extents[0] - first));
  }
};

/// Runs the kernel for each index of the outer axes, of which the last is the slowest.
template <class Loops, class Axis, class Data>
void run_loops(const Loops& loops, std::span<const Axis> outer, const Data& data,
               Prefetcher ahead) {
  if (outer.empty()) return loops.kernel(loops, data, ahead);
  const Axis& axis = outer.back();
  const std::int64_t lines = ahead.done() ? 0 : ceil_div(ahead.lines(), axis.extent);
  for (std::int64_t i = 0; i < axis.extent; ++i)
    run_loops(loops, outer.first(outer.size() - 1), advanced(data, axis.steps, i),
              ahead.take(lines));
}

[[gnu::noinline]] bool execute_in_tiles(const PreparedCall& call, Tensors outputs, Tensors inputs,
                                        Callback callback) {
  if (const Step* const step = call.lone_reducer) {
    const DefaultFloatMode mode;
    run_loops(*step->reducer, step->reducer->outer,
              ReducerData{address_of(step->operands[0], outputs, inputs),
                          address_of(step->operands[1], outputs, inputs)},
              {});
    return true;
  }
  SmallVector<std::byte*, kMaxOutputs> elements;
  for (const Tensor* output : outputs) elements.push_back(first_element(*output));
  Scratch scratch(call.threads, call.scratch_bytes);
  return Execution(call, scratch, elements, inputs, callback).run();
}

}  // namespace

bool execute(const PreparedCall& call, Tensors outputs, Tensors inputs, Callback callback) {
  if (call.lone_row == nullptr) return execute_in_tiles(call, outputs, inputs, callback);
  const Row row{*call.lone_row, *call.kernels, outputs, inputs};
  call.threads == 1
      ? row.run(0)
      : for_each_share(row.step.nest->plan.division, call.team, [&](int share) { row.run(share); });
  return true;
}

Execution::Execution(const PreparedCall& call, Scratch& scratch,
                     std::span<std::byte* const> outputs, Tensors inputs, Callback callback)
    : call_(call), callback_(callback), scratch_(scratch) {
  std::byte** next = tensors_.data();
  for (std::byte* const output : outputs) *next++ = output;
  for (const Tensor* input : inputs) *next++ = first_element(*input);
  if (call.is_shared_apart) large_shared_ = allocate_storage(call.shared.bytes, kCacheLine);
}

bool Execution::run() noexcept {
  shared_ = large_shared_ ? static_cast<std::byte*>(large_shared_.get())
                          : call_.shared.open(scratch_.of_thread(0));
  for (const Phase& phase : call_.phases) {
    phase_ = &phase;
    const Division& division = phase.division;
    const std::int64_t rounds =
        phase.has_rounds() ? ceil_div(phase.slab_count(), division.shares) + 1 : 1;
    for (round_ = 0; round_ < rounds; ++round_) {
      run_in_shares(division, call_.team, callback_.function != nullptr,
                    [this](Claims& claims) { work(claims); });
    }
    if (call_.stops_at_bad_bins && has_bad_bin_.load(std::memory_order_relaxed)) return false;
  }
  return true;
}

template <class Work>
void Execution::at_workplace(int seat, const Work& work) {
  Workplace place{*call_.kernels, scratch_.of_thread(seat), nullptr, callback_};
  if (phase_->pending.bytes > 0) {
    place.pending = new (phase_->pending.open(place.scratch)) PendingLines;
    place.pending->lines.fill({});
  }
  work(place);
  if (place.pending != nullptr) place.kernels.finish_streaming(*place.pending);
}

void Execution::work(Claims& claims) {
  const DefaultFloatMode mode;
  if (phase_->has_rounds()) {
    // What a share saves for the next round stays in a scratch of its own, whichever thread runs
    // it.
    for (; claims; claims.next())
      at_workplace(claims.share(),
                   [&](const Workplace& place) { run_round(place, claims.share()); });
    return;
  }
  at_workplace(claims.seat(), [&](const Workplace& place) {
    if (phase_->order == SlabOrder::kMirrored) return run_mirrored_slabs(place, claims);
    phase_->axes.empty() && phase_->division.threads > 1 ? run_tiles(place, claims)
                                                         : run_slabs(place, claims);
  });
}

void Execution::run_tiles(const Workplace& place, Claims& claims) {
  const Step& step = phase_->steps()[0];
  const LoopNest& nest = *step.nest;
  Slab whole;
  whole.local = place.scratch;
  Pointers data;
  find_operands(step.operands, whole, data);
  Worker(nest, place, data.data()).run(phase_->division, claims);
}

void Execution::run_slabs(const Workplace& place, Claims& claims) {
  const Division& division = phase_->division;
  const std::int64_t count = phase_->slab_count();
  std::array<Slab, 2> slabs;
  slabs[0].local = slabs[1].local = place.scratch;
  Pointers starts;
  for (bool is_first = true; claims; claims.next()) {
    const std::int64_t first = count == 1 ? 0 : division.start(count, claims.share());
    const std::int64_t end = count == 1 ? 1 : division.start(count, claims.share() + 1);
    find_slab(first, slabs[first % 2]);
    for (std::int64_t number = first; number < end; ++number, is_first = false) {
      // The next slab is most likely this thread's, even if it starts another share.
      Prefetcher ahead;
      if (Slab& next = slabs[(number + 1) % 2]; number + 1 < count) {
        find_slab(number + 1, next);
        find_operands(next.kind->prefetched, next, starts);
        ahead = {next.kind->lines, starts.data()};
      }
      const Slab& slab = slabs[number % 2];
      for (const Step& step : slab.kind->steps) {
        if (is_first || !step.is_same_on_every_slab)
          run_step(place, step, slab, ahead.take(step.lines));
      }
    }
  }
}

// A slab overwrites only its own inputs and those of earlier slabs. So each share writes the slab
// that it saved in the round before, and then saves its next.
void Execution::run_round(const Workplace& place, int share) {
  const std::int64_t next = round_ * phase_->division.shares + share;
  const std::int64_t saved = next - phase_->division.shares;
  if (saved >= 0 && saved < phase_->slab_count()) run_slab(place, saved, Steps::kMain);
  if (next < phase_->slab_count()) run_slab(place, next, Steps::kTemporaries);
}

// A slab and its mirror image overwrite each other's inputs, and nobody else's.
void Execution::run_mirrored_slabs(const Workplace& place, Claims& claims) {
  const Phase& phase = *phase_;
  std::array<std::int64_t, 2> steps{1, 1};
  for (const int k : {0, 1}) {
    for (const SlabAxis& faster : phase.axes.first(phase.swapped[k])) steps[k] *= faster.slabs;
  }
  const std::int64_t side = phase.axes[phase.swapped[0]].slabs;
  const std::int64_t count = phase.slab_count();
  for (; claims; claims.next()) {
    const std::int64_t end = phase.division.start(count, claims.share() + 1);
    for (std::int64_t slab = phase.division.start(count, claims.share()); slab < end; ++slab) {
      const std::int64_t mirror =
          slab + (slab / steps[1] % side - slab / steps[0] % side) * (steps[0] - steps[1]);
      if (mirror < slab) continue;
      if (mirror > slab) run_slab(place, mirror, Steps::kTemporaries, phase.mirror_offset);
      run_slab(place, slab, Steps::kAll);
      if (mirror > slab) run_slab(place, mirror, Steps::kMain, phase.mirror_offset);
    }
  }
}

/// The temporaries lie `offset` bytes after their regions.
void Execution::run_slab(const Workplace& place, std::int64_t number, Steps steps,
                         std::int64_t offset) {
  Slab slab;
  slab.local = place.scratch + offset;
  find_slab(number, slab);
  std::span<const Step> chosen = slab.kind->steps;
  if (steps != Steps::kAll)
    chosen = steps == Steps::kMain ? chosen.last(1) : chosen.first(chosen.size() - 1);
  for (const Step& step : chosen) run_step(place, step, slab);
}

void Execution::run_step(const Workplace& place, const Step& step, const Slab& slab,
                         const Prefetcher& ahead) {
  Pointers data;
  std::fill_n(data.begin(), 4, nullptr);  // the operands that a kernel lacks
  find_operands(step.operands, slab, data);
  if (const Reducer* const reducer = step.reducer)
    return run_loops(*reducer, reducer->outer, ReducerData{data[0], data[1], data[2], data[3]},
                     ahead);
  if (const FiberMap* const map = step.fiber_map)
    return run_loops(*map, map->outer, FiberData{data[0], data[1], data[2], data[3]}, ahead);
  if (step.gather != nullptr)
    return step.gather->kernel(*step.gather, {data[0], data[1], data[2]}, ahead, place.pending);
  if (step.scatter != nullptr) {
    Gather own = *step.scatter;
    own.first_entry = std::bit_cast<std::int64_t>(data[3]);
    own.has_bad_bin = &has_bad_bin_;
    return own.kernel(own, {data[0], data[1], data[2]}, ahead, nullptr);
  }
  if (step.iota > 0) {
    auto* const to = reinterpret_cast<std::int64_t*>(data[0]);
    return std::iota(to, to + step.iota, std::bit_cast<std::int64_t>(data[1]));
  }
  Worker(*step.nest, place, data.data()).run(0, step.nest->tiles, ahead);
}

void Execution::find_slab(std::int64_t number, Slab& slab) const {
  slab.kind = phase_->kinds.data();
  std::int64_t* index = slab.index.data();
  for (const SlabAxis& axis : phase_->axes) {
    const std::int64_t turn = std::exchange(number, number / axis.slabs) % axis.slabs;
    *index = axis.is_reversed ? axis.slabs - 1 - turn : turn;
    for (const std::int64_t start : axis.kind_starts)
      slab.kind += *index >= start ? axis.kind_step : 0;
    ++index;
  }
}

void Execution::find_operands(std::span<const Binding> operands, const Slab& slab,
                              Pointers& data) const {
  std::byte** next = data.data();
  for (const Binding& operand : operands) {
    std::int64_t offset = operand.offset;
    for (std::size_t axis = 0; axis < operand.steps.size(); ++axis)
      offset += slab.index[axis] * operand.steps[axis];
    switch (operand.home) {
      case Binding::Home::kTensor: *next++ = tensors_[operand.number] + offset; break;
      case Binding::Home::kShared: *next++ = shared_ + operand.region.offset + offset; break;
      case Binding::Home::kLocal: *next++ = operand.region.open(slab.local) + offset; break;
      case Binding::Home::kIndices: *next++ = std::bit_cast<std::byte*>(offset);
    }
  }
}

}  // namespace tblob::core
