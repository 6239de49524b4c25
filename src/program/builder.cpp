#include "program/builder.hpp"

#include <algorithm>

#include "platform/float_mode.hpp"

namespace tblob::core {
namespace {

/// Nothing is known of a caller's kernel; this is about a scalar loop's cost.
constexpr int kCallbackCost = 16;

}  // namespace

Value Builder::add(const Node& node) {
  nodes_.push_back(node);
  return static_cast<Value>(nodes_.size() - 1);
}

Value Builder::input(int source, DType dtype) { return add({Role::kInput, dtype, source}); }

Value Builder::number(const Number& number) {
  numbers_.push_back(number);
  return add(
      {Role::kNumber, number.to_constant().dtype, static_cast<std::int32_t>(numbers_.size() - 1)});
}

Value Builder::constant(const Constant& constant) {
  constants_.push_back(constant);
  return add({Role::kConstant, constant.dtype, static_cast<std::int32_t>(constants_.size() - 1)});
}

Value Builder::emit(Kernel kernel, DType result, std::span<const Value> inputs, int cost) {
  if (std::all_of(inputs.begin(), inputs.end(),
                  [&](Value v) { return node(v).role == Role::kConstant; })) {
    const DefaultFloatMode mode;
    Constant folded{result};
    std::array<Strip, kMaxOpInputs> strips{};
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      strips[i] = {constants_[node(inputs[i]).index].bytes.data(), 0, 1};
    }
    kernel({folded.bytes.data(), 0, 1}, strips[0], strips[1], strips[2], {1, 1});
    return constant(folded);
  }
  Node step{Role::kStep, result, 0, kernel};
  std::copy(inputs.begin(), inputs.end(), step.inputs.begin());
  step.input_count = static_cast<std::int32_t>(inputs.size());
  step.cost = cost;
  return add(step);
}

Value Builder::copy(Value value) {
  const DType type = dtype(value);
  require_computable(type);
  return add({Role::kStep, type, 0, kernels_.casts[type][type], {value}, 1, 1});
}

Value Builder::call(tb_map_fn function, void* context, std::span<const Value> inputs,
                    DType result) {
  callback_.function = function;
  callback_.context = context;
  // Only temporaries are sure to be aligned, written out in full, and apart from each other.
  for (const Value input : inputs) {
    callback_inputs_.push_back(node(input).role == Role::kStep ? input : copy(input));
  }
  require_computable(result);
  return add({Role::kCall, result, 0, nullptr, {}, 0, kCallbackCost});
}

}  // namespace tblob::core
