#include "graph/graph.hpp"

#include <forward_list>
#include <memory>

#include "call/slot.hpp"

namespace tblob::core {

struct GraphState {
  explicit GraphState(const Compiled& graph) : calls(graph.parts.size()) {
    std::vector<Storage> buffers;
    buffers.reserve(graph.buffer_bytes.size());
    for (const std::int64_t bytes : graph.buffer_bytes)
      buffers.push_back(allocate_storage(bytes, kDefaultAlignment));
    for (const auto& [type, constant, buffer] : graph.values) {
      values.push_back(
          buffer < 0 ? constant
                     : Tensor(Blob(buffers[buffer].get(), with_names(type.layout, {}), type.dtype),
                              buffers[buffer]));
    }
  }

  std::vector<std::optional<Tensor>> values;  ///< The constants and the temporaries.
  std::vector<CallSlot> calls;
};

namespace {

/// Makes the tensor one in the variable's order, and without names.
template <class Label>
void by_position(const Tensor*& tensor, const Type& type, const char* role, const Label& label,
                 Operands& operands) {
  require_host(*tensor);
  if (const Layout& given = tensor->layout(); given.is_named()) {
    const Layout ordered = type.layout.is_named() ? permute_named(given, type.layout.names) : given;
    operands.replace(tensor, tensor->view(with_names(ordered, {})));
  }
  if (tensor->shape() != type.layout.shape)
    fail(TB_ERROR_SHAPE, "shape ", tensor->shape(), " does not fit ", role, label, " ", type);
}

void check_inputs(const Compiled& graph, Operands& operands) {
  if (operands.inputs.size() != graph.input_names.size()) {
    fail(TB_ERROR_GRAPH, "the graph's inputs are ", graph.input_names, ", but the count given is ",
         operands.inputs.size());
  }
  for (std::size_t i = 0; i < operands.inputs.size(); ++i) {
    const StoredValue& value = graph.values[i];
    const std::string& name = graph.input_names[i];
    const Tensor*& input = operands.inputs[i];
    if (input->dtype() != value.type.dtype)
      fail(TB_ERROR_DTYPE, input->dtype(), " does not fit input ", name, " ", value.type);
    by_position(input, value.type, "input ", name, operands);
    // The graph's dtypes followed from its variables, so those decide what is weak.
    if (input->is_weak() != value.constant.has_value()) {
      operands.replace(input, value.constant ? Tensor::weak_scalar(input->dtype(), input->data())
                                             : input->view(input->layout()));
    }
  }
}

}  // namespace

Graph::~Graph() { delete idle_state_.load(); }

void Graph::check_output_count(std::int64_t count) const {
  if (count != output_count())
    fail(TB_ERROR_ARGUMENT, "the graph's output count is ", output_count(), ", not ", count);
}

// Only the last part writes the caller's tensors. So a failure changes nothing, and every input is
// read before any output changes.
void Graph::run_parts(Operands& operands, const Options& options) const {
  check_inputs(compiled_, operands);
  std::unique_ptr<GraphState> state(idle_state_.exchange(nullptr, std::memory_order_acq_rel));
  if (!state) state = std::make_unique<GraphState>(compiled_);
  const auto tensors_of = [&](const std::vector<int>& values) {
    TensorList tensors;
    for (const std::size_t value : values)
      tensors.push_back(value < operands.inputs.size() ? operands.inputs[value]
                                                       : &state->values[value].value());
    return tensors;
  };
  const std::size_t last = compiled_.parts.size() - 1;
  for (std::size_t number = 0; number <= last; ++number) {
    const GraphPart& part = compiled_.parts[number];
    core::run(part.expr, number == last ? operands.outputs : tensors_of(part.writes),
              tensors_of(part.reads), options, &state->calls[number]);
  }
  state.reset(idle_state_.exchange(state.release(), std::memory_order_acq_rel));
}

void Graph::run(Tensors outputs, Tensors inputs, const Options& options) const {
  check_output_count(std::ssize(outputs));
  Operands operands{outputs, inputs};
  for (int i = 0; i < output_count(); ++i)
    by_position(operands.outputs[i], compiled_.values[compiled_.outputs()[i]].type, "output ", i,
                operands);
  run_parts(operands, options);
}

std::vector<Tensor> Graph::run_new(Tensors inputs, const Options& options) const {
  std::vector<Tensor> outputs;
  outputs.reserve(output_count());
  Operands operands{{}, inputs};
  for (const int value : compiled_.outputs()) {
    const Type& type = compiled_.values[value].type;
    operands.outputs.push_back(&outputs.emplace_back(Tensor::allocate(type.layout, type.dtype)));
  }
  run_parts(operands, options);
  return outputs;
}

}  // namespace tblob::core
