#include "graph/graph.hpp"

#include <memory>

namespace tblob::core {
namespace {

/// The tensor in the variable's order, and without names.
Tensor by_position(const Tensor& tensor, const Type& type, const std::string& label) {
  require_host(tensor);
  Layout layout = tensor.layout();
  if (layout.is_named() && type.layout.is_named())
    layout = permute_named(layout, type.layout.names);
  if (layout.shape != type.layout.shape)
    fail(TB_ERROR_SHAPE, "shape ", layout.shape, " does not fit ", label, " ", type);
  return tensor.view(with_names(layout, {}));
}

Tensor seen_along(const Tensor& tensor, const Axes& axes, std::size_t rank) {
  Layout layout{Shape(rank, 1), Strides(rank, 0)};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (axes[axis] < 0) continue;
    layout.shape[axes[axis]] = tensor.shape()[axis];
    layout.strides[axes[axis]] = tensor.layout().strides[axis];
  }
  return tensor.view(layout);
}

TensorList pointers_to(std::span<const Tensor> tensors) {
  TensorList pointers;
  for (const Tensor& tensor : tensors) pointers.push_back(&tensor);
  return pointers;
}

/// The values of one run.
class Memory {
 public:
  Memory(const Compiled& graph, std::vector<Storage>& buffers, std::span<const Tensor> outputs,
         Tensors inputs)
      : graph_(graph), buffers_(buffers), outputs_(outputs), tensors_(graph.values.size()) {
    if (inputs.size() != graph.input_names.size()) {
      fail(TB_ERROR_GRAPH, "the graph's inputs are ", graph.input_names,
           ", but the count given is ", inputs.size());
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Type& type = graph.values[i].type;
      const std::string label = "input " + graph.input_names[i];
      if (inputs[i]->dtype() != type.dtype)
        fail(TB_ERROR_DTYPE, inputs[i]->dtype(), " does not fit ", label, " ", type);
      tensors_[i] = by_position(*inputs[i], type, label);
    }
  }

  void run(const Stage& stage, const Options& options) {
    std::vector<Tensor> reads;
    for (const Use& use : stage.reads)
      reads.push_back(seen_along(at(use.value), use.axes, stage.shape.size()));
    if (!stage.expr) return reshape(reads[0], stage.writes[0].value, options);
    std::vector<Tensor> writes;
    for (const Use& use : stage.writes)
      writes.push_back(seen_along(at(use.value), use.axes, stage.shape.size()));
    stage.expr->run(pointers_to(writes), pointers_to(reads), options);
  }

 private:
  /// A temporary is allocated only once it is needed, which a reshape's may never be.
  const Tensor& at(int number) {
    std::optional<Tensor>& tensor = tensors_[number];
    if (tensor) return *tensor;
    const StoredValue& value = graph_.values[number];
    if (value.constant) return *value.constant;
    if (value.output >= 0) return outputs_[value.output];
    Storage& buffer = buffers_[value.buffer];
    if (!buffer) buffer = allocate_storage(graph_.buffer_bytes[value.buffer], kDefaultAlignment);
    return tensor.emplace(Blob(buffer.get(), with_names(value.type.layout, {}), value.type.dtype),
                          Storage());
  }

  void reshape(const Tensor& source, int number, const Options& options) {
    if (const std::optional<Layout> view =
            try_reshape(source.layout(), graph_.values[number].type.layout.shape)) {
      tensors_[number] = source.view(*view);
    } else {
      copy(at(number).view(Layout::contiguous(source.shape())), source, options);
    }
  }

  const Compiled& graph_;
  std::vector<Storage>& buffers_;
  std::span<const Tensor> outputs_;
  std::vector<std::optional<Tensor>> tensors_;
};

}  // namespace

void Graph::check_output_count(std::int64_t count) const {
  if (count != output_count())
    fail(TB_ERROR_ARGUMENT, "the graph's output count is ", output_count(), ", not ", count);
}

void Graph::run_stages(std::span<const Tensor> outputs, Tensors inputs,
                       const Options& options) const {
  std::unique_ptr<Buffers> buffers(idle_buffers_.exchange(nullptr, std::memory_order_acq_rel));
  if (!buffers) buffers = std::make_unique<Buffers>(compiled_.buffer_bytes.size());
  Memory memory(compiled_, *buffers, outputs, inputs);
  for (const Stage& stage : compiled_.stages) memory.run(stage, options);
  buffers.reset(idle_buffers_.exchange(buffers.release(), std::memory_order_acq_rel));
}

void Graph::run(Tensors outputs, Tensors inputs, const Options& options) const {
  check_output_count(std::ssize(outputs));
  // Only the last stage writes the caller's tensors. What earlier ones make is copied there after
  // it, so that a failure changes nothing, and every input is read before any output changes.
  const std::vector<Use>& last = compiled_.stages.back().writes;
  std::vector<Tensor> targets;
  std::vector<std::function<void()>> copies;
  for (int i = 0; i < output_count(); ++i) {
    const Type& type = compiled_.values[compiled_.outputs[i]].type;
    targets.push_back(by_position(*outputs[i], type, concat("output ", i)));
    require_apart(outputs.first(i), *outputs[i]);
    if (std::any_of(last.begin(), last.end(),
                    [&](const Use& use) { return use.value == compiled_.outputs[i]; }))
      continue;
    const Tensor destination = std::exchange(
        targets.back(), Tensor::allocate(Layout::contiguous(type.layout.shape), type.dtype));
    copies.push_back(prepare_copy(destination, targets.back(), options));
  }
  run_stages(targets, inputs, options);
  for (const auto& finish : copies) finish();
}

std::vector<Tensor> Graph::run_new(Tensors inputs, const Options& options) const {
  std::vector<Tensor> outputs;
  outputs.reserve(compiled_.outputs.size());
  for (const int value : compiled_.outputs)
    outputs.push_back(
        Tensor::allocate(compiled_.values[value].type.layout, compiled_.values[value].type.dtype));
  run_stages(outputs, inputs, options);
  return outputs;
}

}  // namespace tblob::core
