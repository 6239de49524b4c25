// From the builder's nodes to a program: drops what no output needs, gives the rest slots, and
// joins neighbouring steps of float arithmetic into chains.
#include <algorithm>

#include "program/builder.hpp"

namespace tblob::core {
namespace {

constexpr std::int32_t kNone = -1;
constexpr std::int32_t kNeverFreed = INT32_MAX;
/// An addition whose result stays in registers takes this fraction of the time of one that is
/// stored.
constexpr std::int64_t kHeldDivisor = 4;

/// A step has at most three links: a load, its operation and a store.
constexpr std::size_t kLongestChain = kMaxLinks / 3;

bool is_arithmetic(tb_op op) {
  return op == TB_OP_ADD || op == TB_OP_SUBTRACT || op == TB_OP_MULTIPLY || op == TB_OP_DIVIDE;
}

/// The link that does an operation when the chain holds its first input, and when its second.
std::array<Link::Op, 2> links_for(tb_op op) {
  switch (op) {
    case TB_OP_ADD: return {Link::kAdd, Link::kAdd};
    case TB_OP_SUBTRACT: return {Link::kSubtract, Link::kSubtractFrom};
    case TB_OP_MULTIPLY: return {Link::kMultiply, Link::kMultiply};
    default: return {Link::kDivide, Link::kDivideInto};
  }
}

}  // namespace

class Builder::Linker {
 public:
  Linker(const Builder& builder, Program& program)
      : builder_(builder),
        nodes_(builder.nodes_),
        program_(program),
        slots_(nodes_.size(), kNone),
        last_readers_(nodes_.size(), kNone) {}

  void link(std::span<const Value> results) {
    for (int i = 0; i < program_.outputs; ++i) {
      slots_[at(results[i])] = i;
      last_readers_[at(results[i])] = kNeverFreed;
    }
    const Numbers steps = find_steps();
    add_leaves();
    first_temporary_ = program_.slots();
    for (std::span<const std::int32_t> rest = steps; !rest.empty();) {
      std::size_t length = 1;
      while (length < std::min(rest.size(), kLongestChain) &&
             can_chain(rest[length - 1], rest[length]))
        ++length;
      if (length == 1) {
        add_step(rest[0]);
      } else {
        add_chain(rest.first(length));
      }
      rest = rest.subspan(length);
    }
    for (const Step& step : program_.steps) program_.cost += step.cost;
  }

 private:
  using Numbers = detail::SmallVector<std::int32_t, 16>;

  /// Those that an output needs, in order. Notes each node's last reader on the way.
  Numbers find_steps() {
    Numbers steps;
    for (auto n = static_cast<std::int32_t>(nodes_.size()) - 1; n >= 0; --n) {
      if (last_readers_[n] == kNone) continue;
      if (nodes_[n].role == Role::kStep || nodes_[n].role == Role::kCall) steps.push_back(n);
      for (const Value input : builder_.inputs_of(nodes_[n]))
        last_readers_[at(input)] = std::max(last_readers_[at(input)], n);
    }
    std::reverse(steps.begin(), steps.end());
    return steps;
  }

  void add_leaves() {
    for (const Role role : {Role::kInput, Role::kConstant}) {
      for (std::size_t n = 0; n < nodes_.size(); ++n) {
        if (last_readers_[n] == kNone || nodes_[n].role != role) continue;
        slots_[n] = program_.slots();
        if (role == Role::kConstant) {
          program_.constants.push_back(builder_.constants_[nodes_[n].index]);
        } else {
          program_.dtypes.push_back(nodes_[n].dtype);
          program_.sources.push_back(nodes_[n].index);
        }
      }
    }
  }

  std::int32_t slot_for(std::int32_t n) {
    if (slots_[n] != kNone) return slots_[n];
    if (idle_.empty()) return slots_[n] = first_temporary_ + program_.temporaries++;
    slots_[n] = idle_.back();
    idle_.pop_back();
    return slots_[n];
  }

  void free_inputs(std::int32_t n) {
    for (const Value input : builder_.inputs_of(nodes_[n])) {
      if (slots_[at(input)] < first_temporary_ || last_readers_[at(input)] != n) continue;
      idle_.push_back(slots_[at(input)]);
      last_readers_[at(input)] = kNeverFreed;  // not again, even if this step reads it twice
    }
  }

  void add_step(std::int32_t n) {
    const Node& node = nodes_[n];
    Step step{.kernel = node.kernel, .out = slot_for(n)};
    std::int64_t bytes = itemsize(node.dtype);
    std::size_t position = 0;
    for (const Value input : builder_.inputs_of(node)) {
      if (node.role == Role::kCall) {
        program_.callback.in.push_back(slots_[at(input)]);
      } else {
        step.in[position++] = slots_[at(input)];
      }
      bytes = std::max(bytes, itemsize(builder_.dtype(input)));
    }
    step.cost = node.cost * bytes;
    free_inputs(n);
    program_.steps.push_back(step);
    program_.widest = std::max(program_.widest, bytes);
  }

  bool can_chain(std::int32_t first, std::int32_t second) const {
    const DType dtype = nodes_[first].dtype;
    return is_arithmetic(nodes_[first].op) && is_arithmetic(nodes_[second].op) &&
           nodes_[second].dtype == dtype && builder_.kernels_.chains[dtype] != nullptr;
  }

  void add_chain(std::span<const std::int32_t> steps) {
    const DType dtype = nodes_[steps[0]].dtype;
    const std::int64_t bytes = itemsize(dtype);
    auto& links = program_.links;
    Step step{.chain = builder_.kernels_.chains[dtype],
              .first_link = static_cast<std::int32_t>(links.size())};
    Value held{kNone};
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const std::int32_t n = steps[i];
      const Node& node = nodes_[n];
      const int side = node.inputs[1] == held ? 1 : 0;
      if (node.inputs[side] != held) links.push_back({Link::kLoad, slots_[at(node.inputs[side])]});
      links.push_back({links_for(node.op)[side], slots_[at(node.inputs[1 - side])]});
      held = Value{n};
      const bool is_stored = i + 1 == steps.size() || !is_read_once_by(n, steps[i + 1]);
      if (is_stored) links.push_back({Link::kStore, step.out = slot_for(n)});
      step.cost += (node.cost - 1) * bytes + (is_stored ? bytes : bytes / kHeldDivisor);
      free_inputs(n);
    }
    step.links = static_cast<std::int32_t>(links.size()) - step.first_link;
    program_.steps.push_back(step);
    program_.widest = std::max(program_.widest, bytes);
  }

  /// For a reader that comes straight after it.
  bool is_read_once_by(std::int32_t n, std::int32_t reader) const {
    return last_readers_[n] == reader && nodes_[reader].inputs[0] != nodes_[reader].inputs[1];
  }

  const Builder& builder_;
  std::span<const Node> nodes_;
  Program& program_;
  Numbers slots_;
  Numbers last_readers_;
  Numbers idle_;
  std::int32_t first_temporary_ = 0;
};

std::span<const Value> Builder::inputs_of(const Node& node) const {
  if (node.role == Role::kCall) return callback_inputs_;
  return std::span(node.inputs).first(node.input_count);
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
  program.callback = callback_;
  Linker(*this, program).link(results);
  return program;
}

}  // namespace tblob::core
