// From the builder's nodes to a program: drops what no output needs, and gives the rest slots.
#include <algorithm>

#include "program/builder.hpp"

namespace tblob::core {
namespace {

constexpr std::int32_t kNone = -1;
constexpr std::int32_t kNeverFreed = INT32_MAX;

}  // namespace

std::span<const Value> Builder::inputs_of(const Node& node) const {
  if (node.role == Role::kCall) return callback_inputs_;
  return std::span(node.inputs).first(node.input_count);
}

void Builder::chain_steps(std::span<const Value> results) {
  PerNode readers(nodes_.size(), 0);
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

Builder::PerNode Builder::find_last_readers(std::span<const Value> results) const {
  PerNode last_readers(nodes_.size(), kNone);
  for (const Value result : results) last_readers[at(result)] = kNeverFreed;
  for (auto n = static_cast<std::int32_t>(nodes_.size()) - 1; n >= 0; --n) {
    if (last_readers[n] == kNone) continue;
    for (const Value input : inputs_of(nodes_[n]))
      last_readers[at(input)] = std::max(last_readers[at(input)], n);
  }
  return last_readers;
}

void Builder::add_leaves(Program& program, PerNode& slots, const PerNode& last_readers) const {
  for (const Role role : {Role::kInput, Role::kConstant}) {
    for (std::size_t n = 0; n < nodes_.size(); ++n) {
      if (last_readers[n] == kNone || nodes_[n].role != role) continue;
      slots[n] = program.slots();
      if (role == Role::kConstant) {
        program.constants.push_back(constants_[nodes_[n].index]);
      } else {
        program.dtypes.push_back(nodes_[n].dtype);
        program.sources.push_back(nodes_[n].index);
      }
    }
  }
}

void Builder::add_steps(Program& program, PerNode& slots, PerNode& last_readers) const {
  const int first_temporary = program.slots();
  detail::SmallVector<std::int32_t, 16> idle;
  for (std::int32_t n = 0; n < std::ssize(nodes_); ++n) {
    const Node& current = nodes_[n];
    if (last_readers[n] == kNone || (current.role != Role::kStep && current.role != Role::kCall))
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
        program.callback.in.push_back(slot);
      } else {
        step.in[position++] = slot;
      }
      bytes = std::max(bytes, itemsize(dtype(input)));
      if (slot >= first_temporary && last_readers[at(input)] == n) {
        idle.push_back(slot);
        last_readers[at(input)] = kNeverFreed;  // not again, even if this step reads it twice
      }
    }
    step.cost = current.cost * bytes;
    program.steps.push_back(step);
    program.widest = std::max(program.widest, bytes);
    program.cost += step.cost;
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
  PerNode last_readers = find_last_readers(results);
  PerNode slots(nodes_.size(), kNone);
  for (int i = 0; i < program.outputs; ++i) slots[at(results[i])] = i;
  program.callback = callback_;
  add_leaves(program, slots, last_readers);
  add_steps(program, slots, last_readers);
  return program;
}

}  // namespace tblob::core
