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
    if (phase.threads == 1) {
      work(0);
      continue;
    }
    next_share_.store(phase.threads, std::memory_order_relaxed);
    run_workers(
        call_.team, phase.threads,
        [](void* self, int thread) { static_cast<Execution*>(self)->work(thread); }, this);
  }
}

void Execution::work(int thread) {
  const DefaultFloatMode mode;
  Workplace place{*call_.kernels, scratch_.of_thread(thread), nullptr, callback_};
  if (phase_->pending.bytes > 0) {
    place.pending = new (phase_->pending.open(place.scratch)) PendingLines;
    place.pending->lines.fill({});
  }
  phase_->axes.empty() ? run_tiles(place, thread) : run_slabs(place, thread);
  if (place.pending != nullptr) place.kernels.finish_streaming(*place.pending);
}

// A thread's first share is always the same, so that repeated calls find it in that core's cache.
void Execution::run_tiles(const Workplace& place, int thread) {
  const Pass& pass = *phase_->passes[0];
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
  const Phase& phase = *phase_;
  const std::int64_t end = start_of_part(phase.slab_count(), phase.threads, thread + 1);
  Pointers data;
  find_temporaries(data, place.scratch);
  for (std::int64_t slab = start_of_part(phase.slab_count(), phase.threads, thread); slab < end;
       ++slab) {
    std::copy_n(data_.begin(), tensors_, data.begin());
    std::int64_t rest = slab;
    for (const SlabAxis& axis : phase.axes) {
      const std::int64_t index = std::exchange(rest, rest / axis.slabs) % axis.slabs;
      for (std::size_t i = 0; i < tensors_; ++i) data[i] += index * axis.steps[i];
    }
    const bool is_last = (slab + 1) % phase.axes[0].slabs == 0;
    for (const Pass* pass : is_last ? phase.last_passes : phase.passes)
      Worker(*pass, place, data.data()).run(0, pass->tiles);
  }
}

}  // namespace tblob::core
