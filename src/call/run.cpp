#include "call/run.hpp"

#include "call/cache.hpp"
#include "call/describe.hpp"
#include "call/overlap.hpp"
#include "pipeline/execution.hpp"

namespace tblob::core {
namespace {

// Apart from its callers, so that a cached call does not pay for this stack frame.
[[gnu::noinline]] CallSlot& prepare_in(CallSlot* slot, const CallKey& key, const Call& call) {
  Application application(call.formula, call.inputs);
  if (slot == nullptr) slot = &CallCache::of_this_thread().make_room(key);
  slot->prepare(key, call, application, call.outputs);
  return *slot;
}

[[gnu::always_inline]] inline const CallSlot& find_or_prepare(const Call& call, CallSlot* own) {
  const CallKey key(call);
  if (own != nullptr) return own->serves(key, call) ? *own : prepare_in(own, key, call);
  const CallSlot* const cached = CallCache::of_this_thread().find(key, call);
  return cached != nullptr ? *cached : prepare_in(nullptr, key, call);
}

void execute(const CallSlot& slot, const Call& call) {
  const CallerKernel* const kernel = call.formula.kernel();
  core::execute(slot.prepared(), call.outputs, call.inputs,
                kernel != nullptr ? Callback{kernel->function, kernel->context} : Callback{});
}

void run_aligned(const Call& call, CallSlot* own);

[[gnu::noinline]] void run_overlapping(const Call& call, std::uint64_t overlapping, CallSlot* own) {
  if (const auto slot = prepare_overwriting(call, overlapping)) return execute(*slot, call);
  Operands operands{call.outputs, call.inputs};
  copy_overlapping(operands, overlapping, call.options.threads);
  run_aligned({call.formula, operands.outputs, operands.inputs, call.options}, own);
}

void run_aligned(const Call& call, CallSlot* own) {
  const CallSlot& slot = find_or_prepare(call, own);
  if (!slot.is_clearly_apart(call)) {
    if (const std::uint64_t overlapping = slot.find_overlap(call); overlapping != 0)
      return run_overlapping(call, overlapping, own);
    if (slot.is_idle(call)) return;
  }
  execute(slot, call);
}

[[gnu::noinline]] void run_named(const Call& call, CallSlot* own) {
  Operands operands{call.outputs, call.inputs};
  operands.align_names();
  run_aligned({call.formula, operands.outputs, operands.inputs, call.options}, own);
}

TensorList allocate_all(const Layout& layout, std::span<const DType> dtypes,
                        const Allocate& allocate) {
  TensorList outputs;
  for (const DType dtype : dtypes) outputs.push_back(&allocate(layout, dtype));
  return outputs;
}

[[gnu::noinline]] void run_new_uncached(const CallKey& key, const Call& call,
                                        const Allocate& allocate) {
  for (const Tensor* input : call.inputs) require_host(*input);
  Application application(call.formula, call.inputs);
  const TensorList outputs =
      allocate_all(result_layout(call.inputs), application.result_dtypes(), allocate);
  const Call whole{call.formula, outputs, call.inputs, call.options};
  if (any_named(call.inputs)) return run_named(whole, nullptr);
  CallSlot& slot = CallCache::of_this_thread().make_room(key);
  slot.prepare(key, call, application, outputs);
  execute(slot, whole);
}

}  // namespace

void run(const Formula& formula, Tensors outputs, Tensors inputs, const Options& options,
         CallSlot* slot) {
  const Call call{formula, outputs, inputs, options};
  any_named(inputs) ? run_named(call, slot) : run_aligned(call, slot);
}

void run_new(const Formula& formula, Tensors inputs, const Options& options,
             const Allocate& allocate) {
  const Call call{formula, {}, inputs, options};
  const CallKey key(call);
  const CallSlot* const slot =
      any_named(inputs) ? nullptr : CallCache::of_this_thread().find(key, call);
  if (slot == nullptr) return run_new_uncached(key, call, allocate);
  execute(*slot, {formula, allocate_all(slot->result_layout(), slot->result_dtypes(), allocate),
                  inputs, options});
}

void copy(const Tensor& output, const Tensor& input, const Options& options) {
  run(kCopy, std::array{&output}, std::array{&input}, options);
}

std::function<void()> prepare_copy(const Tensor& output, const Tensor& input,
                                   const Options& options) {
  struct Waiting {
    CallSlot slot;
    std::optional<Execution> execution;
  };
  const std::array outputs{&output};
  const std::array inputs{&input};
  const auto waiting = std::make_shared<Waiting>();
  const CallSlot& slot = find_or_prepare({kCopy, outputs, inputs, options}, &waiting->slot);
  waiting->execution.emplace(slot.prepared(), outputs, inputs);
  return [waiting, memory = input.storage()] { waiting->execution->run(); };
}

std::string explain(const Formula& formula, Tensors outputs, Tensors inputs,
                    const Options& options) {
  Operands operands{outputs, inputs};
  operands.align_names();
  const Call call{formula, operands.outputs, operands.inputs, options};
  const CallSlot& slot = find_or_prepare(call, nullptr);
  const std::uint64_t overlapping = slot.find_overlap(call);
  if (slot.is_idle(call)) return "nothing to do";
  const auto overwriting = overlapping != 0 ? prepare_overwriting(call, overlapping) : nullptr;
  std::string text;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if ((overlapping >> i & 1) == 0) continue;
    text += concat("input ", i, " overlaps an output, and is ",
                   overwriting ? "saved a slab at a time\n" : "copied first\n");
    const Tensor& input = *operands.inputs[i];
    operands.replace(operands.inputs[i], input.view(layout_of_copy(input)));
  }
  return text + describe((overwriting ? *overwriting : find_or_prepare(call, nullptr)).prepared(),
                         static_cast<int>(outputs.size()), static_cast<int>(inputs.size()));
}

}  // namespace tblob::core
