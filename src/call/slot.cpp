#include "call/slot.hpp"

#include "call/operands.hpp"
#include "lower/lower.hpp"
#include "tensor/overlap.hpp"
#include "threads/settings.hpp"

namespace tblob::core {
namespace {

ByteRange range_around_first(const Tensor& tensor) {
  if (tensor.count() == 0) return {};
  const auto [first, end] = byte_range(tensor.blob());
  return {first - tensor.blob().byte_offset(), end - tensor.blob().byte_offset()};
}

/// Outputs that are new trail nothing, but count among the operands.
OperandSet find_trailing(const Call& call, std::size_t outputs) {
  // A few planes of a large volume, which the last-level cache holds.
  constexpr std::uintptr_t kFarthest = 2 * kMiB;
  TensorList tensors = call.outputs;
  tensors.append(call.inputs);
  OperandSet trailing;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const Tensor& own = *tensors[i];
    for (std::size_t k = call.outputs.size(); k < tensors.size(); ++k) {
      const Tensor& other = *tensors[k];
      const std::uintptr_t lead = other.address() - own.address();
      if (lead > kFarthest || (lead == 0 && k <= i) || other.shape() != own.shape() ||
          other.layout().strides != own.layout().strides || own.count() <= 1 ||
          (lead >= kCacheLine && !may_share_memory(own.blob(), other.blob())))
        continue;
      trailing.set(i + outputs - call.outputs.size());
      break;
    }
  }
  return trailing;
}

/// The cast from a caller's kernel's result to the output.
Program after_kernel(const CallerKernel& kernel, DType output, bool saturate) {
  require_castable(kernel.result);
  Builder builder(evaluate_constants);
  return builder.finish(
      std::array{builder.cast(builder.input(0, kernel.result), output, saturate)});
}

}  // namespace

bool CallSlot::meets_conditions(const Call& call) const {
  for (const Assumption& assumption : assumptions_) {
    const Int128 value = number_in(*call.inputs[assumption.source]).key();
    if (value < assumption.low || value > assumption.high) return false;
  }
  if (line_offset_ && call.outputs[0]->address() % kCacheLine != *line_offset_) return false;
  if (trailing_ && find_trailing(call, ranges_.size() - call.inputs.size()) != *trailing_)
    return false;
  const int team = std::max(prepared_->team, checks_ ? checks_->team() : 0);
  return team == 0 || (team == available_threads() && has_pool_ == (current_pool().run != nullptr));
}

void CallSlot::prepare(const CallKey& key, const Call& call, Application& application,
                       Tensors outputs, const Overwriting& overwriting, const Trace& trace) {
  key_ = {};
  machine_ = machine();
  checks_.reset();
  trailing_.reset();
  Request request{.program = call.formula.kernel() != nullptr ? application.finish()
                                                              : application.finish(outputs),
                  .overwriting = overwriting,
                  .trace = trace};
  for (const Tensor* output : outputs) request.output_addresses.push_back(output->address());
  call.formula.is_shaped() ? prepare_shaped(call, request, application, outputs)
                           : prepare_elementwise(call, request, outputs);
  if (call.outputs.empty()) {
    result_layout_ = outputs[0]->layout();
    later_layouts_.clear();
    for (std::size_t i = 1; i < outputs.size() && call.formula.is_shaped(); ++i)
      later_layouts_.push_back(outputs[i]->layout());
    result_dtypes_.resize(0);
    for (const Tensor* output : outputs) result_dtypes_.push_back(output->dtype());
  }
  assumptions_ = application.builder().assumptions();
  line_offset_.reset();
  if (!call.outputs.empty() && !prepared_->phases.empty()) {
    const LoopNest* const last = prepared_->phases.back().steps().back().nest;
    if (last != nullptr && last->plan.traffic != Traffic::kCached &&
        last->plan.space.stride(0, 0) == last->plan.space.itemsizes[0])
      line_offset_ = outputs[0]->address() % kCacheLine;
  }
  has_pool_ = current_pool().run != nullptr;
  has_conditions_ =
      !assumptions_.empty() || line_offset_ || trailing_ || prepared_->team != 0 || checks_;
  key_ = key;
}

void CallSlot::prepare_elementwise(const Call& call, Request& request, Tensors outputs) {
  const CallerKernel* const kernel = call.formula.kernel();
  const Program& program = request.program;
  std::optional<Program> after;
  if (kernel != nullptr)
    request.after_callback =
        &after.emplace(after_kernel(*kernel, outputs[0]->dtype(), call.options.saturate));
  copied_input_ = kernel == nullptr && program.is_copy() ? program[program.results[0]].source : -1;
  for (const Value result : program.results) {
    if (copied_input_ < 0 && !fits_a_lane(program.dtype(result)))
      require_castable(program.dtype(result));
  }
  request.domain = checked_domain(outputs, call.inputs);
  find_ranges(program, call, outputs);
  if (ranges_[0].end - ranges_[0].first > machine_.caches.per_core)
    request.trailing = trailing_.emplace(find_trailing(call, outputs.size()));
  core::prepare(request, machine_, prepared_.emplace());
}

void CallSlot::prepare_shaped(const Call& call, Request& request, Application& application,
                              Tensors outputs) {
  copied_input_ = -1;
  for (const Tensor* input : call.inputs) check_memory(*input);
  const Program& program = request.program;
  const std::optional<std::int64_t> first_input_at = call.formula.first_input_at();
  // A put in place has some view of its output's memory as its result.
  const bool is_put = first_input_at && program[program.results[0]].opcode == kPut;
  std::vector<Layout> layouts;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    layouts.push_back(checked_result(
        *outputs[i], is_put ? outputs[i]->layout() : application.result_layout(i), i));
  }
  find_ranges(program, call, outputs);
  const auto inputs = layouts_of(call.inputs);
  request.layouts = {layouts, inputs, first_input_at, call.overlaps};
  core::prepare(request, machine_, prepared_.emplace());
  if (!application.builder().checks().empty())
    checks_ = std::make_unique<Checks>(application.builder(), call.inputs, machine_);
  prepared_->stops_at_bad_bins &=
      checks_ && std::ranges::all_of(application.builder().checks(), &Check::is_counted);
}

void CallSlot::find_ranges(const Program& program, const Call& call, Tensors outputs) {
  ranges_ = {outputs.size() + call.inputs.size(), ByteRange{}};
  for (std::size_t i = 0; i < outputs.size(); ++i) ranges_[i] = range_around_first(*outputs[i]);
  for (const Instruction& read : program.code) {
    if (read.opcode == kInput && (read.source > 0 || !call.formula.first_input_at()))
      ranges_[outputs.size() + read.source] = range_around_first(*call.inputs[read.source]);
  }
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
          ((prepared_->overwritable >> i & 1) == 0 ||
           !same_elements(output.blob(), input.blob())) &&
          may_share_memory(output.blob(), input.blob())) {
        overlapping |= std::uint64_t{1} << i;
      }
    }
  }
  return overlapping;
}

bool CallSlot::is_idle(const Call& call) const {
  return (prepared_->phases.empty() && !checks_) ||
         (copied_input_ >= 0 &&
          same_elements(call.outputs[0]->blob(), call.inputs[copied_input_]->blob()));
}

}  // namespace tblob::core
