#include "call/operands.hpp"

#include "tensor/byte_range.hpp"
#include "tensor/overlap.hpp"

namespace tblob::core {
namespace {

/// No address space is larger, and below it the planner's products of strides cannot overflow.
constexpr std::int64_t kLargestSpan = std::int64_t{1} << 55;

void check_output(const Tensor& output) {
  check_memory(output);
  if (output.is_read_only()) fail(TB_ERROR_READ_ONLY, "the output is read-only");
  if (!output.is_contiguous() && output.layout().may_overlap_itself()) {
    fail(TB_ERROR_OVERLAP, "the output may address one element twice");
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

}  // namespace

void check_memory(const Tensor& tensor) {
  require_host(tensor);
  if (tensor.count() == 0) return;
  if (const auto [first, end] = byte_range(tensor.blob()); end - first > kLargestSpan) {
    fail(TB_ERROR_OVERFLOW, "an operand spans more bytes than any memory has");
  }
}

Domain checked_domain(Tensors outputs, Tensors inputs) {
  for (const Tensor* input : inputs) check_memory(*input);
  for (const Tensor* output : outputs) check_output(*output);
  Domain domain{outputs[0]->shape(), static_cast<int>(outputs.size())};
  for (const Tensor* input : inputs) check_broadcast(input->shape(), domain.extents);
  for (std::size_t i = 1; i < outputs.size(); ++i) {
    if (outputs[i]->shape() != domain.extents)
      fail(TB_ERROR_SHAPE, "outputs 0 and ", i, " differ in shape");
  }
  if (domain.count() == 0) return domain;  // its strides may be anything
  for (const Tensors group : {outputs, inputs}) {
    for (const Tensor* tensor : group) domain.add(tensor->layout(), tensor->dtype());
  }
  return domain;
}

void require_apart(Tensors earlier, const Tensor& output) {
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (may_share_memory(earlier[i]->blob(), output.blob()))
      fail(TB_ERROR_OVERLAP, "outputs ", i, " and ", earlier.size(), " may share memory");
  }
}

Layout checked_result(const Tensor& output, const Layout& result, std::size_t number) {
  check_output(output);
  const bool has_names = result.is_named() && output.layout().is_named();
  Layout layout = has_names ? permute_named(output.layout(), result.names) : output.layout();
  if (layout.shape != result.shape)
    fail(TB_ERROR_SHAPE, "output ", number, " has shape ", layout.shape,
         ", but its result has shape ", result.shape);
  return layout;
}

void Operands::align_names(const Formula& formula) {
  if (!any_named(inputs)) return;
  const auto is_named = [](const Tensor* tensor) { return tensor->layout().is_named(); };
  const auto names_of_result = [&](std::size_t result) {
    return formula.broadcast_layout(layouts_of(inputs), result).names;
  };
  const Names first = names_of_result(0);
  // An unnamed output takes its result's order; a named one may have axes that the result lacks.
  const Names order =
      std::all_of(outputs.begin(), outputs.end(), is_named) ? outputs[0]->layout().names : first;
  for (std::size_t i = 1; i < outputs.size(); ++i) {
    const int leading = outputs[i]->ndim() - order.size();
    if (is_named(outputs[i]) || leading < 0) continue;
    const Names own = names_of_result(i);
    Axes axes;
    for (int axis = 0; axis < outputs[i]->ndim(); ++axis)
      axes.push_back(axis < leading ? axis : leading + own.find(order[axis - leading]).value());
    if (own != order) replace(outputs[i], outputs[i]->view(permute(outputs[i]->layout(), axes)));
  }
  for (TensorList* list : {&outputs, &inputs}) {
    for (const Tensor*& tensor : *list) {
      if (is_named(tensor) && tensor->layout().names != order)
        replace(tensor, tensor->view(align_to(tensor->layout(), order)));
    }
  }
}

}  // namespace tblob::core
