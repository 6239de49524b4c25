#include "graph/graph.hpp"

#include <forward_list>
#include <memory>

#include "call/copy_list.hpp"

namespace tblob::core {

struct GraphState {
  explicit GraphState(const Compiled& graph)
      : buffers(graph.buffer_bytes.size()), calls(graph.stages.size()) {}

  std::vector<Storage> buffers;
  std::vector<std::unique_ptr<CallSlot>> calls;
};

namespace {

/// Keeps the views that a run makes. Where a tensor is right as it is, none is made.
class Views {
 public:
  const Tensor* keep(Tensor tensor) { return &views_.emplace_front(std::move(tensor)); }

  /// The tensor in the variable's order, and without names.
  template <class Label>
  const Tensor* by_position(const Tensor& tensor, const Type& type, const char* role,
                            const Label& label) {
    require_host(tensor);
    const Layout& given = tensor.layout();
    const Tensor* result = &tensor;
    if (given.is_named()) {
      const Layout ordered =
          type.layout.is_named() ? permute_named(given, type.layout.names) : given;
      result = keep(tensor.view(with_names(ordered, {})));
    }
    if (result->shape() != type.layout.shape)
      fail(TB_ERROR_SHAPE, "shape ", result->shape(), " does not fit ", role, label, " ", type);
    return result;
  }

  /// A tensor of rank 0 broadcasts as it is, and so a weak one stays weak.
  const Tensor* seen_along(const Tensor& tensor, const Axes& axes, int rank) {
    bool is_same = tensor.ndim() == rank && !tensor.layout().is_named();
    for (int axis = 0; axis < std::ssize(axes); ++axis)
      is_same &= axes[axis] < 0 || axes[axis] == axis;
    if (is_same || (tensor.ndim() == 0 && tensor.is_weak())) return &tensor;
    Layout layout{Shape(rank, 1), Strides(rank, 0)};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (axes[axis] < 0) continue;
      layout.shape[axes[axis]] = tensor.shape()[axis];
      layout.strides[axes[axis]] = tensor.layout().strides[axis];
    }
    return keep(tensor.view(layout));
  }

 private:
  std::forward_list<Tensor> views_;
};

/// The values of one run.
class Memory {
 public:
  Memory(const Compiled& graph, GraphState& state, Tensors outputs, Tensors inputs)
      : graph_(graph), state_(state), outputs_(outputs), tensors_(graph.values.size(), nullptr) {
    if (inputs.size() != graph.input_names.size()) {
      fail(TB_ERROR_GRAPH, "the graph's inputs are ", graph.input_names,
           ", but the count given is ", inputs.size());
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const StoredValue& value = graph.values[i];
      const std::string& name = graph.input_names[i];
      if (inputs[i]->dtype() != value.type.dtype)
        fail(TB_ERROR_DTYPE, inputs[i]->dtype(), " does not fit input ", name, " ", value.type);
      const Tensor* input = views_.by_position(*inputs[i], value.type, "input ", name);
      // The graph's dtypes followed from its variables, so those decide what is weak.
      if (input->is_weak() != value.is_weak)
        input = views_.keep(value.is_weak ? Tensor::weak_scalar(input->dtype(), input->data())
                                          : input->view(input->layout()));
      tensors_[i] = input;
    }
  }

  void run(std::size_t number, const Options& options) {
    const GraphStep& step = graph_.stages[number];
    Views views;
    const auto see = [&](const std::vector<Use>& uses) {
      TensorList tensors;
      for (const Use& use : uses)
        tensors.push_back(
            views.seen_along(at(use.value), use.axes, static_cast<int>(step.shape.size())));
      return tensors;
    };
    const TensorList reads = see(step.reads);
    if (step.pick) {
      tensors_[step.writes[0].value] = views_.keep(reads[0]->view(step.pick(reads[0]->layout())));
      return;
    }
    if (!step.expr) return reshape(*reads[0], step.writes[0].value, options);
    std::unique_ptr<CallSlot>& slot = state_.calls[number];
    if (!slot) slot = std::make_unique<CallSlot>();
    core::run(*step.expr, see(step.writes), reads, options, slot.get());
  }

 private:
  /// A temporary is allocated only once it is needed, which a reshape's may never be.
  const Tensor& at(int number) {
    const Tensor*& tensor = tensors_[number];
    if (tensor != nullptr) return *tensor;
    const StoredValue& value = graph_.values[number];
    if (value.constant) return *value.constant;
    if (value.output >= 0) return *outputs_[value.output];
    Storage& buffer = state_.buffers[value.buffer];
    if (!buffer) buffer = allocate_storage(graph_.buffer_bytes[value.buffer], kDefaultAlignment);
    tensor = views_.keep(
        {Blob(buffer.get(), with_names(value.type.layout, {}), value.type.dtype), Storage()});
    return *tensor;
  }

  void reshape(const Tensor& source, int number, const Options& options) {
    if (const std::optional<Layout> view =
            try_reshape(source.layout(), graph_.values[number].type.layout.shape)) {
      tensors_[number] = views_.keep(source.view(*view));
    } else {
      copy(at(number).view(Layout::contiguous(source.shape())), source, options);
    }
  }

  const Compiled& graph_;
  GraphState& state_;
  Tensors outputs_;
  SmallVector<const Tensor*, 16> tensors_;
  Views views_;
};

}  // namespace

Graph::~Graph() { delete idle_state_.load(); }

void Graph::check_output_count(std::int64_t count) const {
  if (count != output_count())
    fail(TB_ERROR_ARGUMENT, "the graph's output count is ", output_count(), ", not ", count);
}

void Graph::run_steps(Tensors outputs, Tensors inputs, const Options& options) const {
  std::unique_ptr<GraphState> state(idle_state_.exchange(nullptr, std::memory_order_acq_rel));
  if (!state) state = std::make_unique<GraphState>(compiled_);
  Memory memory(compiled_, *state, outputs, inputs);
  for (std::size_t step = 0; step < compiled_.stages.size(); ++step) memory.run(step, options);
  state.reset(idle_state_.exchange(state.release(), std::memory_order_acq_rel));
}

void Graph::run(Tensors outputs, Tensors inputs, const Options& options) const {
  check_output_count(std::ssize(outputs));
  // Only the last step writes the caller's tensors. What earlier ones make is copied there after
  // it, so that a failure changes nothing, and every input is read before any output changes.
  const std::vector<Use>& last = compiled_.stages.back().writes;
  Views views;
  TensorList targets;
  CopyList copies(options);
  for (int i = 0; i < output_count(); ++i) {
    const Type& type = compiled_.values[compiled_.outputs[i]].type;
    targets.push_back(views.by_position(*outputs[i], type, "output ", i));
    require_apart(outputs.first(i), *outputs[i]);
    if (std::any_of(last.begin(), last.end(),
                    [&](const Use& use) { return use.value == compiled_.outputs[i]; }))
      continue;
    const Tensor* const destination = std::exchange(
        targets.back(),
        views.keep(Tensor::allocate(Layout::contiguous(type.layout.shape), type.dtype)));
    copies.add(*destination, *targets.back());
  }
  copies.reserve();
  run_steps(targets, inputs, options);
  copies.run();
}

std::vector<Tensor> Graph::run_new(Tensors inputs, const Options& options) const {
  std::vector<Tensor> outputs;
  outputs.reserve(compiled_.outputs.size());
  TensorList targets;
  for (const int value : compiled_.outputs) {
    const Type& type = compiled_.values[value].type;
    targets.push_back(&outputs.emplace_back(Tensor::allocate(type.layout, type.dtype)));
  }
  run_steps(targets, inputs, options);
  return outputs;
}

}  // namespace tblob::core
