#include "ops/run.hpp"

#include <vector>

#include "kernels/machine.hpp"
#include "ops/shortcut.hpp"
#include "pipeline/execution.hpp"
#include "plan/explain.hpp"
#include "tensor/byte_range.hpp"
#include "tensor/overlap.hpp"
#include "threads/threads.hpp"

namespace tblob::core {
namespace {

using Layouts = SmallVector<const Layout*, 8>;

Layouts layouts_of(Tensors tensors) {
  Layouts layouts;
  for (const Tensor* tensor : tensors) layouts.push_back(&tensor->layout());
  return layouts;
}

/// No address space is larger, and below it the planner's products of strides cannot overflow.
constexpr std::int64_t kLargestSpan = std::int64_t{1} << 55;

void check_memory(const Tensor& tensor) {
  require_host(tensor);
  if (tensor.count() == 0) return;
  if (const auto [first, end] = byte_range(tensor.blob()); end - first > kLargestSpan) {
    fail(TB_ERROR_OVERFLOW, "an operand spans more bytes than any memory has");
  }
}

void check_broadcast(const Shape& input, const Shape& output) {
  // As in NumPy's assignment, an input may have more axes than the output if they have extent 1.
  const std::int64_t added = std::ssize(output) - std::ssize(input);
  for (std::int64_t axis = 0; axis < std::ssize(input); ++axis) {
    if (input[axis] != 1 && (axis + added < 0 || input[axis] != output[axis + added])) {
      fail(TB_ERROR_SHAPE, "shape ", input, " does not broadcast to the output's ", output);
    }
  }
}

/// A program with its operands checked, and lined up by position.
class Call {
 public:
  Call(Builder& builder, Values& results, Tensors outputs, Tensors inputs, const Options& options)
      : program_(finish(builder, results, outputs, options)),
        outputs_(outputs),
        inputs_(inputs),
        limits_{machine().caches, available_threads(options.threads)} {
    for (const Tensor* input : inputs) check_memory(*input);
    for (const Tensor* output : outputs) check_output(*output);
    align_names();
    for (const Tensor* input : inputs_) check_broadcast(input->shape(), outputs_[0]->shape());
    for (std::size_t i = 1; i < outputs_.size(); ++i) check_second_output(i);
  }

  /// Does all that can fail.
  void prepare() {
    if (is_idle()) return;
    for (const int source : find_overlapping_inputs())
      inputs_[source] = keep(snapshot(*inputs_[source]));
    SmallVector<std::byte*, 8> data;
    for (const Tensor* tensor : operands()) data.push_back(tensor->data());
    execution_.emplace(program_, plan_.emplace(plan()), *machine().kernels, data);
  }

  void run() noexcept {
    if (execution_) execution_->run(limits_.threads);
  }

  std::string explain() {
    if (is_idle()) return "nothing to do";
    std::string text;
    for (const int source : find_overlapping_inputs()) {
      text += concat("input ", source, " overlaps an output, and is copied first\n");
      inputs_[source] = keep(inputs_[source]->view(inputs_[source]->layout().dense_like()));
    }
    return text + core::explain(plan(), program_, *machine().kernels);
  }

 private:
  static Program finish(Builder& builder, Values& results, Tensors outputs,
                        const Options& options) {
    for (std::size_t i = 0; i < results.size(); ++i)
      results[i] = builder.cast(results[i], outputs[i]->dtype(), options.saturate);
    return builder.finish(results);
  }

  static void check_output(const Tensor& output) {
    check_memory(output);
    if (output.is_read_only()) fail(TB_ERROR_READ_ONLY, "the output is read-only");
    if (!output.is_contiguous() && output.layout().may_overlap_itself()) {
      fail(TB_ERROR_OVERLAP, "the output may address one element twice");
    }
  }

  void check_second_output(std::size_t i) const {
    if (outputs_[i]->shape() != outputs_[0]->shape())
      fail(TB_ERROR_SHAPE, "outputs 0 and ", i, " differ in shape");
    require_apart(Tensors(outputs_).first(i), *outputs_[i]);
  }

  /// The pointer stays valid: each operand is replaced at most twice.
  const Tensor* keep(Tensor tensor) {
    kept_.reserve(2 * (outputs_.size() + inputs_.size()));
    return &kept_.emplace_back(std::move(tensor));
  }

  void align_names() {
    const auto is_named = [](const Tensor* tensor) { return tensor->layout().is_named(); };
    if (std::none_of(inputs_.begin(), inputs_.end(), is_named)) return;
    const Layout result = result_layout(inputs_);
    const bool all_named = std::all_of(outputs_.begin(), outputs_.end(), is_named);
    // An unnamed output takes the result's order; a named one may have axes that the result lacks.
    const Names order = all_named ? outputs_[0]->layout().names : result.names;
    for (TensorList* list : {&outputs_, &inputs_}) {
      for (const Tensor*& tensor : *list) {
        if (is_named(tensor) && tensor->layout().names != order)
          tensor = keep(tensor->view(align_to(tensor->layout(), order)));
      }
    }
  }

  bool is_idle() const {
    return outputs_[0]->count() == 0 ||
           (program_.is_copy() &&
            same_elements(outputs_[0]->blob(), inputs_[program_.sources[0]]->blob()));
  }

  /// The inputs that must be copied before any output is written.
  SmallVector<int, 8> find_overlapping_inputs() {
    SmallVector<int, 8> overlapping;
    for (const int source : program_.sources) {
      const Blob& input = inputs_[source]->blob();
      for (const Tensor* output : outputs_) {
        if (!may_share_memory(output->blob(), input)) continue;
        if (!same_elements(output->blob(), input)) {
          overlapping.push_back(source);
          break;
        }
        limits_.delay_outputs = program_.outputs > 1;
      }
    }
    return overlapping;
  }

  /// A copy that keeps repeated elements repeated, and so is no larger than the original.
  Tensor snapshot(const Tensor& input) const {
    Layout distinct = input.layout();
    for (int axis = 0; axis < distinct.ndim(); ++axis) {
      if (distinct.strides[axis] == 0) distinct.shape[axis] = 1;
    }
    const Tensor source = input.view(distinct);
    Tensor target = Tensor::allocate(distinct.dense_like(), input.dtype());
    copy(target, source, {false, limits_.threads});
    return target;
  }

  Plan plan() {
    limits_.output_address = reinterpret_cast<std::uintptr_t>(outputs_[0]->data());
    return make_plan(program_, layouts_of(operands()), limits_);
  }

  TensorList operands() const {
    TensorList all = outputs_;
    for (const int source : program_.sources) all.push_back(inputs_[source]);
    return all;
  }

  Program program_;
  TensorList outputs_;
  TensorList inputs_;
  Limits limits_;
  std::vector<Tensor> kept_;
  std::optional<Plan> plan_;
  std::optional<Execution> execution_;
};

}  // namespace

Values bind_inputs(Builder& builder, Tensors inputs) {
  if (inputs.size() > kMaxInputs)
    fail(TB_ERROR_ARGUMENT, inputs.size(), " inputs are more than the limit of ", kMaxInputs);
  Values values;
  for (const Tensor* input : inputs) {
    values.push_back(input->is_weak()
                         ? builder.number(number_in(*input))
                         : builder.input(static_cast<int>(values.size()), input->dtype()));
  }
  return values;
}

void require_apart(Tensors earlier, const Tensor& output) {
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (may_share_memory(earlier[i]->blob(), output.blob()))
      fail(TB_ERROR_OVERLAP, "outputs ", i, " and ", earlier.size(), " may share memory");
  }
}

Layout result_layout(Tensors inputs) { return tblob::result_layout(layouts_of(inputs)); }

void run(Builder& builder, Values results, Tensors outputs, Tensors inputs,
         const Options& options) {
  Call call(builder, results, outputs, inputs, options);
  call.prepare();
  call.run();
}

void copy(const Tensor& output, const Tensor& input, const Options& options) {
  const std::array<const Tensor*, 2> tensors{&output, &input};
  const Tensors inputs = Tensors(tensors).last(1);
  if (try_shortcut(kCopy, output, inputs, options)) return;
  Builder builder(*machine().kernels);
  run(builder, bind_inputs(builder, inputs), Tensors(tensors).first(1), inputs, options);
}

std::function<void()> prepare_copy(const Tensor& output, const Tensor& input,
                                   const Options& options) {
  Builder builder(*machine().kernels);
  const TensorList inputs{&input};
  Values results = bind_inputs(builder, inputs);
  const auto call = std::make_shared<Call>(builder, results, TensorList{&output}, inputs, options);
  call->prepare();
  return [call, memory = input.storage()] { call->run(); };
}

std::string explain(Builder& builder, Values results, Tensors outputs, Tensors inputs,
                    const Options& options) {
  return Call(builder, results, outputs, inputs, options).explain();
}

}  // namespace tblob::core
