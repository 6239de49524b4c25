#include "call/key.hpp"

#include <cstring>

namespace tblob::core {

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
  if (call.formula.is_shaped()) {
    for (const std::uint64_t word : call.formula.parameters()) add(word);
    for (const Tensors group : {call.outputs, call.inputs}) {
      for (const Tensor* tensor : group) add_names(tensor->layout().names);
    }
  }
  if (const CallerKernel* kernel = call.formula.kernel()) {
    add(static_cast<std::uint64_t>(kernel->result));
    for (const DType dtype : kernel->inputs) add(static_cast<std::uint64_t>(dtype));
  }
}

void CallKey::add_names(const Names& names) {
  add(names.size());
  for (int axis = 0; axis < names.size(); ++axis) {
    std::array<std::uint64_t, (Names::kMaxLength + 1) / sizeof(std::uint64_t)> words{};
    std::memcpy(words.data(), names[axis].data(), names[axis].size());
    for (const std::uint64_t word : words) add(word);
  }
}

}  // namespace tblob::core
