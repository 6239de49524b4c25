#include "call/run.hpp"

#include <cstdlib>

#include "call/cache.hpp"
#include "call/overlap.hpp"
#include "pipeline/execution.hpp"
#include "prepare/describe.hpp"

namespace tblob::core {
namespace {

// Apart from its callers, so that a cached call does not pay for this stack frame.
[[gnu::noinline]] CallSlot& prepare_in(CallSlot* slot, const CallKey& key, const Call& call) {
  Application application(call.formula, call.inputs, call.options);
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
  if (slot.checks_first()) slot.checks()->run(call.inputs);
  const CallerKernel* const kernel = call.formula.kernel();
  if (core::execute(slot.prepared(), call.outputs, call.inputs,
                    kernel != nullptr ? Callback{kernel->function, kernel->context} : Callback{}))
    return;
  slot.checks()->run(call.inputs);  // which names the bin
  fail(TB_ERROR_INDEX, "a bin was out of range, and has changed since");
}

void run_aligned(const Call& call, CallSlot* own);

Call with_overlap(const Call& call) {
  return {call.formula, call.outputs, call.inputs, call.options, true};
}

[[gnu::noinline]] void run_overlapping(const Call& call, std::uint64_t overlapping, CallSlot* own) {
  // The results of reductions are mostly far smaller than the inputs, so it is they that are
  // copied.
  if (call.formula.is_shaped()) return execute(find_or_prepare(with_overlap(call), nullptr), call);
  if (const auto slot = prepare_overwriting(call, overlapping)) return execute(*slot, call);
  Operands operands{call.outputs, call.inputs};
  copy_overlapping(operands, overlapping);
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
  operands.align_names(call.formula);
  run_aligned({call.formula, operands.outputs, operands.inputs, call.options}, own);
}

/// Whether names must first be put in one order. A shaped formula follows them by itself.
bool needs_aligning(const Call& call) {
  return any_named(call.inputs) && !call.formula.is_shaped();
}

/// `source` is an Application or a CallSlot.
template <class Source>
TensorList allocate_all(Source& source, const Allocate& allocate) {
  TensorList outputs;
  for (const DType dtype : source.result_dtypes())
    outputs.push_back(&allocate(source.result_layout(outputs.size()), dtype));
  return outputs;
}

[[gnu::noinline]] void run_new_uncached(const CallKey& key, const Call& call,
                                        const Allocate& allocate) {
  for (const Tensor* input : call.inputs) require_host(*input);
  Application application(call.formula, call.inputs, call.options);
  const TensorList outputs = allocate_all(application, allocate);
  const Call whole{call.formula, outputs, call.inputs, call.options};
  if (needs_aligning(call)) return run_named(whole, nullptr);
  CallSlot& slot = CallCache::of_this_thread().make_room(key);
  slot.prepare(key, call, application, outputs);
  execute(slot, whole);
}

/// The program after each pass of the compiler that changed it.
std::string list_passes(const Call& call) {
  std::string text;
  std::string before;
  const auto trace = [&](std::string_view pass, const std::string& program) {
    text += concat("after ", pass, program == before ? ": no change\n" : ":\n" + program);
    before = program;
  };
  Application application(call.formula, call.inputs, call.options);
  std::make_unique<CallSlot>()->prepare({}, call, application, call.outputs, {}, trace);
  return text;
}

/// The call has the tensors of `operands`.
std::string explain_plan(const Call& call, Operands& operands) {
  const CallSlot& slot = find_or_prepare(call, nullptr);
  const std::uint64_t overlapping = slot.find_overlap(call);
  if (slot.is_idle(call)) return "nothing to do";
  if (call.formula.is_shaped()) {
    const CallSlot& own = overlapping != 0 ? find_or_prepare(with_overlap(call), nullptr) : slot;
    return concat(overlapping != 0 ? "an input overlaps an output, which is written last\n" : "",
                  own.checks_first() ? "the indices are checked first\n" : "",
                  describe(own.prepared(), static_cast<int>(call.outputs.size())));
  }
  const auto overwriting = overlapping != 0 ? prepare_overwriting(call, overlapping) : nullptr;
  std::string text;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    if ((overlapping >> i & 1) == 0) continue;
    text += concat("input ", i, " overlaps an output, and is ",
                   overwriting ? "saved a slab at a time\n" : "copied first\n");
    const Tensor& input = *operands.inputs[i];
    operands.replace(operands.inputs[i], input.view(layout_of_copy(input)));
  }
  return text + describe((overwriting ? *overwriting : find_or_prepare(call, nullptr)).prepared(),
                         static_cast<int>(call.outputs.size()));
}

}  // namespace

void run(const Formula& formula, Tensors outputs, Tensors inputs, const Options& options,
         CallSlot* slot) {
  const Call call{formula, outputs, inputs, options};
  needs_aligning(call) ? run_named(call, slot) : run_aligned(call, slot);
}

void run_new(const Formula& formula, Tensors inputs, const Options& options,
             const Allocate& allocate) {
  const Call call{formula, {}, inputs, options};
  const CallKey key(call);
  const CallSlot* const slot =
      needs_aligning(call) ? nullptr : CallCache::of_this_thread().find(key, call);
  if (slot == nullptr) return run_new_uncached(key, call, allocate);
  execute(*slot, {formula, allocate_all(*slot, allocate), inputs, options});
}

void copy(const Tensor& output, const Tensor& input, const Options& options) {
  run(kCopy, std::array{&output}, std::array{&input}, options);
}

std::string explain(const Formula& formula, Tensors outputs, Tensors inputs,
                    const Options& options) {
  Operands operands{outputs, inputs};
  if (!formula.is_shaped()) operands.align_names(formula);
  const Call call{formula, operands.outputs, operands.inputs, options};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): a host does not change this variable as it runs
  const bool lists_passes = std::getenv("TBLOB_EXPLAIN_PASSES") != nullptr;
  const std::string passes = lists_passes ? list_passes(call) : "";
  return passes + explain_plan(call, operands);
}

}  // namespace tblob::core
