#include "graph/flatten.hpp"

#include <unordered_map>

#include "graph/walk.hpp"

namespace tblob::core {
namespace {

/// How an elementwise operand broadcasts.
AxisMap aligned(const Layout& from, const Layout& to) {
  AxisMap map = identity(from.shape);
  for (int& axis : map) {
    if (axis >= 0)
      axis = from.is_named() ? to.axis(from.names[axis]) : axis + to.ndim() - from.ndim();
  }
  return map;
}

Seen seen_through(const FlatNode& node, const AxisMap& map) {
  return {node.self.node, compose(node.self.map, map)};
}

void rearrange(FlatNode& node, const Operator& op, const FlatNode& operand) {
  const Shape& from = operand.type.layout.shape;
  AxisMap map(from.size(), -1);
  for (const int axis : op.rearrange(operand.type.layout).permutation) {
    if (from[axis] == 1) continue;
    map[axis] = static_cast<int>(node.flattened.size());
    node.flattened.push_back(from[axis]);
  }
  // If the extents above 1 keep their order after the permutation, nothing is really reshaped. But
  // a view of a weak scalar is not weak, so the scalar cannot stand for it.
  if (node.flattened != squeeze(node.type.layout).shape || operand.is_weak) {
    node.kind = FlatNode::Kind::kReshape;
    node.operands = {seen_through(operand, map)};
    return;
  }
  AxisMap long_axes = node.self.map;
  std::erase(long_axes, -1);
  node.kind = FlatNode::Kind::kView;
  node.self = seen_through(operand, compose(map, long_axes));
}

class Flattener {
 public:
  FlatGraph flatten(std::span<Variable* const> inputs, std::span<Variable* const> outputs) && {
    for (const Variable* input : inputs) {
      if (index_.contains(input)) fail(TB_ERROR_GRAPH, *input, " is listed twice as an input");
      add_listed(*input);
    }
    const auto sources = [&](const Variable& v) {
      return index_.contains(&v) ? Variable::List() : v.inputs();
    };
    for (const Variable* variable : postorder(outputs, sources)) {
      if (!index_.contains(variable)) add_computed(*variable);
    }
    for (const Variable* output : outputs) add_output(index_.at(output));
    return std::move(graph_);
  }

 private:
  FlatNode& add(FlatNode::Kind kind, const Type& type) {
    const int n = static_cast<int>(graph_.nodes.size());
    return graph_.nodes.emplace_back(FlatNode{kind, type, {n, identity(type.layout.shape)}});
  }

  FlatNode& add_listed(const Variable& variable) {
    index_[&variable] = static_cast<int>(graph_.nodes.size());
    graph_.listing.push_back({variable.name(), to_string(variable.type()), "input", {}, -1});
    FlatNode& node = add(FlatNode::Kind::kInput, variable.type());
    node.is_weak = variable.source().is_weak();
    return node;
  }

  void add_computed(const Variable& variable) {
    const Operator& source = variable.source();
    if (source.kind == Operator::Kind::kNone)
      fail(TB_ERROR_GRAPH, "the outputs need ", variable, ", which is not among the inputs");
    FlatNode& node = add_listed(variable);
    Listing& listed = graph_.listing.back();
    listed.op = source.name;
    for (const Variable* input : variable.inputs()) listed.inputs.push_back(index_.at(input));
    if (source.constant) {
      node.kind = FlatNode::Kind::kConstant;
      node.constant = &*source.constant;
    } else if (source.kind == Operator::Kind::kAxes) {
      rearrange(node, source, graph_.nodes[listed.inputs[0]]);
    } else if (source.pick) {
      const FlatNode& operand = graph_.nodes[listed.inputs[0]];
      node.kind = FlatNode::Kind::kReshape;
      node.operands = {operand.self};
      node.flattened = operand.type.layout.shape;
      node.pick = &source.pick;
    } else if (source.reduction) {
      const FlatNode& operand = graph_.nodes[listed.inputs[0]];
      node.kind = FlatNode::Kind::kReduction;
      node.operands = {operand.self};
      node.flattened = operand.type.layout.shape;
      node.reduction = source.reduction.get();
      node.reduced = source.reduction->axes_in(operand.type.layout);
    } else {
      node.kind = source.kind == Operator::Kind::kOp ? FlatNode::Kind::kOp : FlatNode::Kind::kCast;
      node.op = source.op;
      for (const int input : listed.inputs) {
        const FlatNode& operand = graph_.nodes[input];
        node.operands.push_back(
            seen_through(operand, aligned(operand.type.layout, node.type.layout)));
      }
    }
  }

  /// The result of a pass is stored straight into the output. Anything else is copied there.
  void add_output(int n) {
    FlatNode* node = &graph_.nodes[n];
    FlatNode* last = &graph_.nodes[node->self.node];
    while (last->kind == FlatNode::Kind::kReshape) last = &graph_.nodes[last->operands[0].node];
    last->ends_output = true;
    if (!node->is_in_a_pass() || node->output >= 0) {
      FlatNode& copy = add(FlatNode::Kind::kCast, node->type);
      copy.operands = {node->self};
      node = &copy;
    }
    node->output = static_cast<int>(graph_.listed_outputs.size());
    graph_.listed_outputs.push_back(n);
  }

  std::unordered_map<const Variable*, int> index_;
  FlatGraph graph_;
};

}  // namespace

AxisMap identity(const Shape& shape) {
  AxisMap map(shape.size());
  for (int axis = 0; axis < std::ssize(shape); ++axis) map[axis] = shape[axis] == 1 ? -1 : axis;
  return map;
}

AxisMap compose(AxisMap first, const AxisMap& second) {
  for (int& axis : first) axis = axis < 0 ? -1 : second[axis];
  return first;
}

FlatGraph flatten_graph(std::span<Variable* const> inputs, std::span<Variable* const> outputs) {
  return Flattener().flatten(inputs, outputs);
}

}  // namespace tblob::core
