#include "call/slot.hpp"

#include "call/operands.hpp"
#include "call/prepare.hpp"
#include "lower/lower.hpp"
#include "tensor/overlap.hpp"
#include "threads/threads.hpp"

namespace tblob::core {
namespace {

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

void CallKey::add_details(const Call& call) {
  for (const Tensors group : {call.outputs, call.inputs}) {
    for (const Tensor* tensor : group) {
      if (tensor->is_summary_complete()) continue;
      for (int axis = 0; axis < tensor->ndim(); ++axis) {
        add(tensor->shape()[axis]);
        add(tensor->layout().strides[axis]);
      }
    }
  }
  if (const CallerKernel* kernel = call.formula.kernel()) {
    add(static_cast<std::uint64_t>(kernel->result));
    for (const DType dtype : kernel->inputs) add(static_cast<std::uint64_t>(dtype));
  }
}

bool CallSlot::meets_conditions(const Call& call) const {
  for (const Assumption& assumption : assumptions_) {
    const Int128 value = number_in(*call.inputs[assumption.source]).key();
    if (value < assumption.low || value > assumption.high) return false;
  }
  if (line_offset_ && call.outputs[0]->address() % kCacheLine != *line_offset_) return false;
  return prepared_->team == 0 || prepared_->team == available_threads(call.options.threads);
}

void CallSlot::prepare(const CallKey& key, const Call& call, Application& application,
                       Tensors outputs, const Overwriting& overwriting) {
  key_ = {};
  const CallerKernel* const kernel = call.formula.kernel();
  Request request{
      kernel != nullptr ? application.finish() : application.finish(outputs, call.options.saturate),
      {},
      call.options.threads,
      outputs[0]->address()};
  request.overwriting = overwriting;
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
      phases.back().passes().back()->plan.traffic != Traffic::kCached)
    line_offset_ = outputs[0]->address() % kCacheLine;
  has_conditions_ = !assumptions_.empty() || line_offset_ || prepared_->team != 0;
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
      if (ranges_meet(ranges_[o], output, ranges_[outputs + i], input) &&
          !same_elements(output.blob(), input.blob()) &&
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
