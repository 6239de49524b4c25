#include "call/slot.hpp"

#include "call/operands.hpp"
#include "call/prepare.hpp"
#include "lower/lower.hpp"
#include "tensor/overlap.hpp"
#include "threads/threads.hpp"

namespace tblob::core {
namespace {

std::uintptr_t address_of(const Tensor& tensor) {
  return reinterpret_cast<std::uintptr_t>(tensor.blob().base()) + tensor.blob().byte_offset();
}

ByteRange range_around_first(const Tensor& tensor) {
  const auto [first, end] = byte_range(tensor.blob());
  return {first - tensor.blob().byte_offset(), end - tensor.blob().byte_offset()};
}

/// The cast from a caller's kernel's result to the output.
Program after_kernel(const CallerKernel& kernel, DType output, bool saturate) {
  require_computable(kernel.result);
  Builder builder(evaluate_constants);
  return builder.finish(
      std::array{builder.cast(builder.input(0, kernel.result), output, saturate)});
}

}  // namespace

CallKey::CallKey(const Call& call) {
  words.push_back(call.formula.id() << 8 | std::ssize(call.outputs) << 1 |
                  (call.options.saturate ? 1 : 0));
  for (const Tensors group : {call.outputs, call.inputs}) {
    for (const Tensor* tensor : group) {
      const std::int64_t flags = (tensor->is_weak() ? 1 : 0) | (tensor->is_read_only() ? 2 : 0) |
                                 (tensor->blob().device().is_host() ? 4 : 0);
      words.push_back(static_cast<std::int64_t>(tensor->dtype()) << 16 | flags << 8 |
                      tensor->ndim());
      words.append(tensor->shape());
      words.append(tensor->layout().strides);
    }
  }
  if (const CallerKernel* kernel = call.formula.kernel()) {
    words.push_back(static_cast<std::int64_t>(kernel->result));
    for (const DType dtype : kernel->inputs) words.push_back(static_cast<std::int64_t>(dtype));
  }
  std::uint64_t sum = 0;
  for (const std::int64_t word : words) sum = std::rotl(sum, 7) + word;
  hash = sum * kGoldenRatio | 1;
}

bool CallSlot::serves(const CallKey& key, const Call& call) const {
  if (key.words != key_.words || machine() != machine_) return false;
  for (const Assumption& assumption : assumptions_) {
    const Int128 value = number_in(*call.inputs[assumption.source]).key();
    if (value < assumption.low || value > assumption.high) return false;
  }
  if (line_offset_ && address_of(*call.outputs[0]) % kCacheLine != *line_offset_) return false;
  return prepared_->team == 0 || prepared_->team == available_threads(call.options.threads);
}

void CallSlot::prepare(const CallKey& key, const Call& call, Application& application,
                       Tensors outputs) {
  key_.words.resize(0);
  const CallerKernel* const kernel = call.formula.kernel();
  Request request{
      kernel != nullptr ? application.finish() : application.finish(outputs, call.options.saturate),
      {},
      call.options.threads,
      address_of(*outputs[0])};
  const Program& program = request.program;
  std::optional<Program> after;
  if (kernel != nullptr)
    request.after_callback =
        &after.emplace(after_kernel(*kernel, outputs[0]->dtype(), call.options.saturate));
  copied_input_ = kernel == nullptr && program.is_copy() ? program[program.results[0]].source : -1;
  for (const Value result : program.results) {
    if (copied_input_ < 0) require_computable(program.dtype(result));
  }
  request.domain = checked_domain(outputs, call.inputs);

  ranges_ = {outputs.size() + call.inputs.size(), ByteRange{}};
  if (request.domain.count() > 0) {
    for (std::size_t i = 0; i < outputs.size(); ++i) ranges_[i] = range_around_first(*outputs[i]);
    for (const Instruction& instruction : program.code) {
      if (instruction.opcode == kInput)
        ranges_[outputs.size() + instruction.source] =
            range_around_first(*call.inputs[instruction.source]);
    }
  }
  if (call.outputs.empty()) {
    result_layout_ = outputs[0]->layout();
    result_dtypes_.resize(0);
    for (const Tensor* output : outputs) result_dtypes_.push_back(output->dtype());
  }

  machine_ = machine();
  assumptions_ = application.assumptions();
  core::prepare(std::move(request), machine_, prepared_.emplace());
  line_offset_.reset();
  const std::span<const Phase> phases = prepared_->phases;
  if (!call.outputs.empty() && !phases.empty() &&
      phases.back().passes.back()->plan.traffic != Traffic::kCached)
    line_offset_ = address_of(*outputs[0]) % kCacheLine;
  key_ = key;
}

std::uint64_t CallSlot::find_overlap(const Call& call) const {
  const std::size_t outputs = call.outputs.size();
  std::uint64_t overlapping = 0;
  for (std::size_t o = 0; o < outputs; ++o) {
    const Tensor& output = *call.outputs[o];
    if (o > 0) require_apart(call.outputs.first(o), output);
    for (std::size_t i = 0; i < call.inputs.size(); ++i) {
      const Tensor& input = *call.inputs[i];
      const ByteRange read = ranges_[outputs + i];
      const auto distance = static_cast<std::int64_t>(address_of(input) - address_of(output));
      const bool meets =
          distance < ranges_[o].end - read.first && distance > ranges_[o].first - read.end;
      if (meets && read.end != 0 && !same_elements(output.blob(), input.blob()) &&
          may_share_memory(output.blob(), input.blob())) {
        overlapping |= std::uint64_t{1} << i;
      }
    }
  }
  return overlapping;
}

bool CallSlot::is_idle(const Call& call) const {
  return prepared_->phases.empty() ||
         (copied_input_ >= 0 &&
          same_elements(call.outputs[0]->blob(), call.inputs[copied_input_]->blob()));
}

}  // namespace tblob::core
