#include "graph/compile.hpp"

#include <map>

#include "graph/buffers.hpp"
#include "graph/fuse.hpp"

namespace tblob::core {
namespace {

/// A node's reduction as its pass does it: on axes without names, which it keeps.
Reduction by_position(const FlatNode& node) {
  Reduction reduction = *node.reduction;
  reduction.has_axes = true;
  reduction.axes = {};
  reduction.names = {};
  for (int axis = 0; axis < std::ssize(node.flattened); ++axis) {
    if (detail::has_axis(node.reduced, axis)) reduction.axes.push_back(axis);
  }
  reduction.keepdims = !reduction.info().is_scan;
  return reduction;
}

/// From the axes of a reduction's result to those of its pass.
AxisMap result_axes(const FlatNode& node) {
  const bool drops = node.type.layout.ndim() < std::ssize(node.flattened);
  AxisMap map;
  for (int axis = 0; axis < std::ssize(node.flattened); ++axis) {
    if (!drops || !detail::has_axis(node.reduced, axis)) map.push_back(axis);
  }
  return map;
}

/// Writes out the values in memory, and the stages that make them.
class Emitter {
 public:
  explicit Emitter(FlatGraph graph)
      : nodes_(std::move(graph.nodes)), values_(nodes_.size(), -1), stages_(nodes_.size(), -1) {
    result_.listing = std::move(graph.listing);
    result_.listed_outputs = std::move(graph.listed_outputs);
    result_.outputs.resize(result_.listed_outputs.size());
  }

  Compiled emit(const Fusions& passes) && {
    for (int n = 0; n < std::ssize(nodes_); ++n) {
      const FlatNode::Kind kind = nodes_[n].kind;
      if (kind == FlatNode::Kind::kInput) result_.input_names.push_back(result_.listing[n].name);
      if (kind == FlatNode::Kind::kInput || kind == FlatNode::Kind::kConstant) store(n);
      if (kind == FlatNode::Kind::kReshape) emit_reshape(n);
      if (const auto pass = passes.find(n); pass != passes.end()) emit_pass(pass->second);
    }
    list_stages();
    return std::move(result_);
  }

 private:
  void store(int n) {
    const FlatNode& node = nodes_[n];
    values_[n] = static_cast<int>(result_.values.size());
    StoredValue& value = result_.values.emplace_back(
        StoredValue{.type = node.type, .is_weak = node.is_weak, .output = node.output});
    if (node.constant != nullptr) value.constant = *node.constant;
    if (node.output >= 0) result_.outputs[node.output] = values_[n];
  }

  Use use_of(int n, const AxisMap& map) const { return {values_[n], std::span<const int>(map)}; }
  int next_stage() const { return static_cast<int>(result_.stages.size()); }

  void emit_reshape(int n) {
    const Seen& source = nodes_[n].operands[0];
    store(n);
    stages_[n] = next_stage();
    result_.stages.push_back({.shape = nodes_[n].flattened,
                              .reads = {use_of(source.node, source.map)},
                              .writes = {use_of(n, {})},
                              .pick = nodes_[n].pick != nullptr ? *nodes_[n].pick : Pick()});
  }

  void emit_pass(const Fusion& pass) {
    GraphStep stage{nodes_[pass.nodes.back().node].pass_shape()};
    Expr& expr = stage.expr.emplace(pass.reads);
    std::map<std::pair<int, AxisMap>, Expr::Id> known;
    const auto read = [&](int n, const AxisMap& map) {
      const auto [entry, is_new] = known.try_emplace({n, map});
      if (is_new && nodes_[n].is_literal()) {
        entry->second = expr.number(number_in(*nodes_[n].constant));
      } else if (is_new) {
        entry->second = expr.input(static_cast<int>(stage.reads.size()));
        stage.reads.push_back(use_of(n, map));
      }
      return entry->second;
    };
    for (const Fused& fused : pass.nodes) {
      const FlatNode& node = nodes_[fused.node];
      SmallVector<Expr::Id, kMaxOpInputs> arguments;
      Expr::Id id = 0;
      bool all_weak = true;
      for (const Seen& operand : node.operands) {
        id = read(operand.node, compose(operand.map, fused.map));
        arguments.push_back(id);
        all_weak &= nodes_[operand.node].is_weak;
      }
      if (node.kind == FlatNode::Kind::kOp) id = expr.apply(node.op, arguments);
      if (node.reduction != nullptr) id = expr.reduce(by_position(node), id);
      // In an expression, numbers alone give a number; in a graph they give a tensor.
      if (node.kind == FlatNode::Kind::kCast || all_weak) id = expr.cast(id, node.type.dtype);
      if (node.kind == FlatNode::Kind::kCast && node.ends_output) id = expr.as_output(id);
      known[{fused.node, fused.map}] = id;
      stages_[fused.node] = next_stage();
      if (!fused.stored) continue;
      store(fused.node);
      expr.add_output(id);
      stage.writes.push_back(
          use_of(fused.node, node.reduction != nullptr ? result_axes(node) : fused.map));
    }
    result_.stages.push_back(std::move(stage));
  }

  /// A view is shown in the stage that first reads it.
  void list_stages() {
    std::vector<Listing>& listing = result_.listing;
    const auto read_in = [&](int n, int stage) {
      int& first = stages_[n];
      if (nodes_[n].kind == FlatNode::Kind::kView)
        first = first < 0 ? stage : std::min(first, stage);
    };
    for (std::size_t copy = listing.size(); copy < nodes_.size(); ++copy)
      read_in(result_.listed_outputs[nodes_[copy].output], stages_[copy]);
    for (int n = static_cast<int>(listing.size()) - 1; n >= 0; --n) {
      listing[n].stage = stages_[n];
      for (const int input : listing[n].inputs) read_in(input, stages_[n]);
    }
  }

  std::deque<FlatNode> nodes_;
  std::vector<int> values_;  ///< Of each node that is in memory.
  std::vector<int> stages_;
  Compiled result_;
};

}  // namespace

Compiled compile(std::span<Variable* const> inputs, std::span<Variable* const> outputs) {
  if (outputs.empty()) fail(TB_ERROR_ARGUMENT, "a graph needs an output");
  FlatGraph graph = flatten_graph(inputs, outputs);
  const Fusions passes = fuse(graph);
  Compiled compiled = Emitter(std::move(graph)).emit(passes);
  assign_buffers(compiled);
  return compiled;
}

}  // namespace tblob::core
