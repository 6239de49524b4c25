#include "pipeline/execution.hpp"

#include "platform/float_mode.hpp"
#include "threads/threads.hpp"

namespace tblob::core {
namespace {

/// Where part number `part` starts, if `count` items are cut into `parts` that differ by at most 1.
std::int64_t start_of_part(std::int64_t count, std::int64_t parts, std::int64_t part) {
  return count / parts * part + std::min(part, count % parts);
}

std::byte* first_element(const Tensor& tensor) {
  return reinterpret_cast<std::byte*>(tensor.address());  // NOLINT(performance-no-int-to-ptr)
}

/// A PreparedCall::lone_row, or a thread's part of it.
struct Row {
  const Pass& pass;
  const Kernels& kernels;
  Tensors outputs;
  Tensors inputs;

  void run(int part) const {
    const Plan& plan = pass.plan;
    const std::int64_t first = part * plan.tile[0];
    std::array<Strip, kMaxOperands> strips;
    for (std::size_t i = 0; i < pass.operands.size(); ++i) {
      const Tensor& tensor =
          i < outputs.size() ? *outputs[i] : *inputs[pass.operands[i] - outputs.size()];
      strips[i] = {first_element(tensor) + plan.space.origins[i] + first * plan.space.strides[i],
                   0};
    }
    alignas(Frame) std::array<std::byte, kStackFrameBytes> frame;
    const DefaultFloatMode mode;
    kernels.run_row(pass.routine, *new (frame.data()) Frame, strips.data(),
                    std::min(plan.tile[0], plan.space.extents[0] - first));
  }
};

[[gnu::noinline]] void execute_in_tiles(const PreparedCall& call, Tensors outputs, Tensors inputs,
                                        Callback callback) {
  Execution(call, outputs, inputs, callback).run();
}

}  // namespace

void execute(const PreparedCall& call, Tensors outputs, Tensors inputs, Callback callback) {
  if (call.lone_row == nullptr) return execute_in_tiles(call, outputs, inputs, callback);
  Row row{*call.lone_row, *call.kernels, outputs, inputs};
  if (call.threads == 1) return row.run(0);
  run_workers(
      call.team, call.threads, [](void* self, int part) { static_cast<Row*>(self)->run(part); },
      &row);
}

Execution::Execution(const PreparedCall& call, Tensors outputs, Tensors inputs, Callback callback)
    : call_(call), callback_(callback), scratch_(call.threads, call.scratch_bytes) {
  std::byte** next = data_.data();
  for (const Tensor* output : outputs) *next++ = first_element(*output);
  for (const Tensor* input : inputs) *next++ = first_element(*input);
  tensors_ = outputs.size() + inputs.size();
  find_temporaries(data_, scratch_.of_thread(0));
}

void Execution::find_temporaries(Pointers& data, std::byte* scratch) const {
  for (std::size_t i = 0; i < call_.temporaries.size(); ++i)
    data[tensors_ + i] = call_.temporaries[i].open(scratch);
}

void Execution::run() noexcept {
  for (const Phase& phase : call_.phases) {
    phase_ = &phase;
    const bool has_rounds = phase.order == SlabOrder::kRising || phase.order == SlabOrder::kFalling;
    const std::int64_t rounds = has_rounds ? ceil_div(phase.slab_count(), phase.threads) + 1 : 1;
    next_share_.store(phase.axes.empty() ? phase.threads : 0, std::memory_order_relaxed);
    for (round_ = 0; round_ < rounds; ++round_) run_on_all_threads();
  }
}

void Execution::run_on_all_threads() {
  if (phase_->threads == 1) return work(0);
  run_workers(
      call_.team, phase_->threads,
      [](void* self, int thread) { static_cast<Execution*>(self)->work(thread); }, this);
}

void Execution::work(int thread) {
  const DefaultFloatMode mode;
  Workplace place{*call_.kernels, scratch_.of_thread(thread), nullptr, callback_};
  if (phase_->pending.bytes > 0) {
    place.pending = new (phase_->pending.open(place.scratch)) PendingLines;
    place.pending->lines.fill({});
  }
  switch (phase_->order) {
    case SlabOrder::kAny:
      phase_->axes.empty() ? run_tiles(place, thread) : run_slabs(place, thread);
      break;
    case SlabOrder::kMirrored: run_mirrored_slabs(place); break;
    default: run_round(place, thread);
  }
  if (place.pending != nullptr) place.kernels.finish_streaming(*place.pending);
}

// A thread's first share is always the same, so that repeated calls find it in that core's cache.
void Execution::run_tiles(const Workplace& place, int thread) {
  const Pass& pass = *phase_->passes()[0];
  const std::int64_t shares = pass.plan.shares;
  Worker worker(pass, place, data_.data());
  if (shares == 1) return worker.run(0, pass.tiles);
  for (std::int64_t share = thread; share < shares;) {
    worker.run(start_of_part(pass.tiles, shares, share),
               start_of_part(pass.tiles, shares, share + 1));
    share = shares > phase_->threads ? next_share_.fetch_add(1, std::memory_order_relaxed) : shares;
  }
}

void Execution::run_slabs(const Workplace& place, int thread) {
  const std::int64_t slabs = phase_->slab_count();
  const std::int64_t end = start_of_part(slabs, phase_->threads, thread + 1);
  for (std::int64_t slab = start_of_part(slabs, phase_->threads, thread); slab < end; ++slab)
    run_slab(place, slab, Steps::kAll);
}

// A slab overwrites only its own inputs and those of earlier slabs. So each thread writes the slab
// that it saved in the round before, and then saves its next.
void Execution::run_round(const Workplace& place, int thread) {
  const std::int64_t next = round_ * phase_->threads + thread;
  const std::int64_t saved = next - phase_->threads;
  if (saved >= 0 && saved < phase_->slab_count()) run_slab(place, saved, Steps::kMain);
  if (next < phase_->slab_count()) run_slab(place, next, Steps::kTemporaries);
}

// A slab and its mirror image overwrite each other's inputs, and nobody else's.
void Execution::run_mirrored_slabs(const Workplace& place) {
  const Phase& phase = *phase_;
  std::array<std::int64_t, 2> steps{1, 1};
  for (const int k : {0, 1}) {
    for (const SlabAxis& faster : phase.axes.first(phase.swapped[k])) steps[k] *= faster.slabs;
  }
  const std::int64_t side = phase.axes[phase.swapped[0]].slabs;
  for (std::int64_t slab = next_share_++; slab < phase.slab_count(); slab = next_share_++) {
    const std::int64_t mirror =
        slab + (slab / steps[1] % side - slab / steps[0] % side) * (steps[0] - steps[1]);
    if (mirror < slab) continue;
    if (mirror > slab) run_slab(place, mirror, Steps::kTemporaries, phase.mirror_offset);
    run_slab(place, slab, Steps::kAll);
    if (mirror > slab) run_slab(place, mirror, Steps::kMain, phase.mirror_offset);
  }
}

/// The temporaries lie `offset` bytes after their regions.
void Execution::run_slab(const Workplace& place, std::int64_t slab, Steps steps,
                         std::int64_t offset) {
  Pointers data;
  std::copy_n(data_.begin(), tensors_, data.begin());
  find_temporaries(data, place.scratch + offset);
  std::size_t shape = 0;
  for (const SlabAxis& axis : phase_->axes) {
    const std::int64_t turn = std::exchange(slab, slab / axis.slabs) % axis.slabs;
    const std::int64_t index = axis.is_reversed ? axis.slabs - 1 - turn : turn;
    for (std::size_t i = 0; i < tensors_; ++i) data[i] += index * axis.steps[i];
    if (index == axis.slabs - 1) shape += axis.ragged_bit;
  }
  Passes passes = phase_->shapes[shape];
  if (steps != Steps::kAll)
    passes = steps == Steps::kMain ? passes.last(1) : passes.first(passes.size() - 1);
  for (const Pass* pass : passes) Worker(*pass, place, data.data()).run(0, pass->tiles);
}

}  // namespace tblob::core
