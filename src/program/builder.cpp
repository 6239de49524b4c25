// The builder's nodes, and their assignment to slots.
#include "program/builder.hpp"

#include <algorithm>

#include "platform/float_mode.hpp"

namespace tblob::core {
namespace {

using Integers = detail::SmallVector<std::int32_t, 16>;
constexpr std::int32_t kNone = -1;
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

std::span<const Value> Builder::inputs_of(const Node& node) const {
  if (node.role == Role::kCall) return callback_inputs_;
  return std::span(node.inputs).first(node.input_count);
}

void Builder::chain_steps(std::span<const Value> results) {
  Integers readers(nodes_.size(), 0);
  for (const Value result : results) ++readers[at(result)];
  for (const Node& reader : nodes_) {
    for (const Value input : inputs_of(reader)) ++readers[at(input)];
  }
  const auto is_arithmetic = [](const Node& n) {
    return n.role == Role::kStep && n.op >= 0 && n.op < kChainedOps;
  };
  for (Node& second : nodes_) {
    for (int side = 0; side < 2 && is_arithmetic(second); ++side) {
      const Node& first = node(second.inputs[side]);
      if (!is_arithmetic(first) || readers[at(second.inputs[side])] != 1) continue;
      const Kernel both = kernels_.chained[first.op][second.op][side][second.dtype];
      if (both == nullptr) continue;
      second = {Role::kStep,
                second.dtype,
                0,
                both,
                {first.inputs[0], first.inputs[1], second.inputs[1 - side]},
                3,
                second.cost};
    }
  }
}

Program Builder::finish(std::span<const Value> outputs) {
  Program program;
  program.outputs = static_cast<int>(outputs.size());
  for (const Value output : outputs) program.dtypes.push_back(dtype(output));
  if (outputs.size() == 1 && node(outputs[0]).role == Role::kInput) {
    program.dtypes.push_back(dtype(outputs[0]));
    program.sources.push_back(node(outputs[0]).index);
    program.widest = itemsize(dtype(outputs[0]));
    return program;
  }

  // Each output is written by a step of its own.
  Values results;
  for (const Value output : outputs) {
    const bool taken = std::find(results.begin(), results.end(), output) != results.end();
    results.push_back(node(output).role == Role::kStep && !taken ? output : copy(output));
  }
  chain_steps(results);
  const auto count = static_cast<std::int32_t>(nodes_.size());
  Integers slots(count, kNone);
  Integers last_reader(count, kNone);
  for (int i = 0; i < program.outputs; ++i) {
    slots[at(results[i])] = i;
    last_reader[at(results[i])] = count;
  }
  for (std::int32_t n = count - 1; n >= 0; --n) {
    if (last_reader[n] == kNone) continue;
    for (const Value input : inputs_of(nodes_[n]))
      last_reader[at(input)] = std::max(last_reader[at(input)], n);
  }

  for (const Role role : {Role::kInput, Role::kConstant}) {
    for (std::int32_t n = 0; n < count; ++n) {
      if (last_reader[n] == kNone || nodes_[n].role != role) continue;
      slots[n] = program.slots();
      if (role == Role::kConstant) {
        program.constants.push_back(constants_[nodes_[n].index]);
      } else {
        program.dtypes.push_back(nodes_[n].dtype);
        program.sources.push_back(nodes_[n].index);
      }
    }
  }

  const int first_temporary = program.slots();
  Integers idle;
  for (std::int32_t n = 0; n < count; ++n) {
    const Node& current = nodes_[n];
    if (last_reader[n] == kNone || (current.role != Role::kStep && current.role != Role::kCall))
      continue;
    if (slots[n] == kNone) {
      if (idle.empty()) idle.push_back(first_temporary + program.temporaries++);
      slots[n] = idle.back();
      idle.pop_back();
    }
    Step step{current.kernel, slots[n], {}, 0};
    std::int64_t bytes = itemsize(current.dtype);
    std::size_t position = 0;
    for (const Value input : inputs_of(current)) {
      const std::int32_t slot = slots[at(input)];
      if (current.role == Role::kCall) {
        callback_.in.push_back(slot);
      } else {
        step.in[position++] = slot;
      }
      bytes = std::max(bytes, itemsize(dtype(input)));
      if (slot >= first_temporary && last_reader[at(input)] == n) {
        idle.push_back(slot);
        last_reader[at(input)] = count;  // freed once, even if read twice
      }
    }
    step.cost = current.cost * bytes;
    program.steps.push_back(step);
    program.widest = std::max(program.widest, bytes);
    program.cost += step.cost;
  }
  program.callback = callback_;
  return program;
}

}  // namespace tblob::core
