// Compiling takes three sweeps, each linear in the number of variables. The first sees through
// operators that only move axes. The second goes backward, and puts each operator into the pass of
// its first reader where it can. The third writes out each pass as an expression.
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "graph/buffers.hpp"
#include "graph/walk.hpp"

namespace tblob::core {
namespace {

/// An operator adds at most four nodes to an expression: three operands and itself.
constexpr int kMaxFused = Expr::kMaxNodes / 4;

using Map = std::vector<int>;  // as Use::axes

Map identity(const Shape& shape) {
  Map map(shape.size());
  for (int axis = 0; axis < std::ssize(shape); ++axis) map[axis] = shape[axis] == 1 ? -1 : axis;
  return map;
}

Map compose(Map first, const Map& second) {
  for (int& axis : first) axis = axis < 0 ? -1 : second[axis];
  return first;
}

/// A node that is not a mere view of axes, seen along some other axes.
struct Seen {
  int node;
  Map map;
};

struct Node {
  const Variable* variable = nullptr;  ///< Null for the copy that makes an output of another node.
  Type type;
  Seen self;                   ///< What it is, once axis operators are seen through.
  std::vector<Seen> operands;  ///< Along its own axes; for a reshape, along those it flattens.
  Shape flattened;             ///< For a reshape.
  bool is_reshape = false;
  int output = -1;

  std::set<std::pair<int, Map>> uses;  ///< By pass. Passes are named by their last node.
  int needed_by = INT32_MAX;           ///< The first reshape that needs it in memory.
  int pass = -1;
  Map in_pass;
  int value = -1;

  bool is_weak() const { return variable != nullptr && variable->source().is_weak(); }
};

struct Pass {
  std::vector<int> nodes;  ///< Last first.
  int reads = 0;
  int writes = 0;
};

class Compiler {
 public:
  Compiled compile(std::span<Variable* const> inputs, std::span<Variable* const> outputs) && {
    for (const Variable* input : inputs) {
      if (index_.contains(input)) fail(TB_ERROR_GRAPH, *input, " is listed twice as an input");
      result_.input_names.push_back(input->name());
      store(add(*input, false));
    }
    const auto sources = [&](const Variable& v) {
      return index_.contains(&v) ? Variable::List() : v.inputs();
    };
    for (const Variable* variable : postorder(outputs, sources)) {
      if (index_.contains(variable)) continue;
      if (variable->source().kind == Operator::Kind::kNone)
        fail(TB_ERROR_GRAPH, "the outputs need ", *variable, ", which is not among the inputs");
      add(*variable, true);
    }
    for (const Variable* output : outputs) add_output(index_.at(output));
    for (int n = static_cast<int>(nodes_.size()) - 1; n >= 0; --n) place(n);
    for (int n = 0; n < std::ssize(nodes_); ++n) emit(n);
    assign_listed_stages();
    assign_buffers(result_);
    return std::move(result_);
  }

 private:
  Node& add(const Variable& variable, bool is_computed) {
    const int n = static_cast<int>(nodes_.size());
    index_[&variable] = n;
    Node& node = nodes_.emplace_back();
    node.variable = is_computed ? &variable : nullptr;
    node.type = variable.type();
    node.self = {n, identity(node.type.layout.shape)};
    Listing& listed = result_.listing.emplace_back(
        Listing{variable.name(), describe("", node.type).substr(1), "input", {}, -1});
    if (!is_computed) return node;
    listed.op = variable.source().name;
    for (const Variable* input : variable.inputs()) {
      listed.inputs.push_back(index_.at(input));
      const Node& operand = nodes_[index_.at(input)];
      const Map map = variable.source().kind == Operator::Kind::kAxes ? rearranged(node, operand)
                                                                      : aligned(node, operand);
      node.operands.push_back({operand.self.node, compose(operand.self.map, map)});
      // A view of a weak scalar is not weak, so it cannot stand for the scalar itself.
      node.is_reshape |= variable.source().kind == Operator::Kind::kAxes && operand.is_weak();
    }
    if (variable.source().kind == Operator::Kind::kAxes && !node.is_reshape)
      node.self = std::exchange(node.operands, {})[0];
    return node;
  }

  static Map aligned(const Node& node, const Node& operand) {
    const Layout& from = operand.type.layout;
    const Layout& to = node.type.layout;
    Map map = identity(from.shape);
    for (int& axis : map) {
      if (axis >= 0)
        axis = from.is_named() ? to.axis(from.names[axis]) : axis + to.ndim() - from.ndim();
    }
    return map;
  }

  /// If the extents above 1 keep their order after the permutation, nothing is really reshaped.
  static Map rearranged(Node& node, const Node& operand) {
    const Shape& from = operand.type.layout.shape;
    const Shape& to = node.type.layout.shape;
    Map map(from.size(), -1);
    for (const int axis : node.variable->source().rearrange(operand.type.layout).permutation) {
      if (from[axis] == 1) continue;
      map[axis] = static_cast<int>(node.flattened.size());
      node.flattened.push_back(from[axis]);
    }
    Map long_axes = identity(to);
    std::erase(long_axes, -1);
    node.is_reshape = node.flattened != squeeze(node.type.layout).shape;
    return node.is_reshape ? map : compose(map, long_axes);
  }

  /// An operator's result is stored straight into the output. Anything else is copied there.
  void add_output(int n) {
    result_.listed_outputs.push_back(n);
    const Seen seen = nodes_[n].self;
    if (seen.node != n || nodes_[n].operands.empty() || nodes_[n].is_reshape ||
        nodes_[n].output >= 0) {
      Node copy;
      copy.type = nodes_[n].type;
      n = static_cast<int>(nodes_.size());
      copy.self = {n, identity(copy.type.layout.shape)};
      copy.operands = {seen};
      nodes_.push_back(std::move(copy));
    }
    nodes_[n].output = static_cast<int>(result_.outputs.size());
    result_.outputs.push_back(-1);
  }

  static bool is_stored(const Node& node) {
    return node.output >= 0 || node.uses.size() > 1 || node.needed_by != INT32_MAX;
  }

  bool can_join_first_reader(const Node& node) {
    if (node.uses.empty()) return false;
    const int first = node.uses.begin()->first;
    const Pass& pass = passes_[first];
    if (std::ssize(pass.nodes) == kMaxFused || pass.reads + kMaxOpInputs - 1 > kMaxInputs)
      return false;
    if (!is_stored(node)) return true;
    // It becomes one more output of that pass, so the pass must visit each of its elements once,
    // and nothing may need it sooner or along other axes.
    const bool seen_twice = node.uses.size() > 1 && std::next(node.uses.begin())->first == first;
    const std::int64_t count = node.type.layout.count();
    return !seen_twice && node.needed_by > first && pass.writes < kMaxOutputs && count > 0 &&
           count == nodes_[first].type.layout.count();
  }

  void place(int n) {
    Node& node = nodes_[n];
    if (node.operands.empty()) return;
    if (node.is_reshape) {
      int& needed_by = nodes_[node.operands[0].node].needed_by;
      needed_by = std::min(needed_by, n);
      return;
    }
    if (can_join_first_reader(node)) {
      std::tie(node.pass, node.in_pass) = *node.uses.begin();
      --passes_[node.pass].reads;
    } else {
      std::tie(node.pass, node.in_pass) = std::pair(n, node.self.map);
    }
    Pass& pass = passes_[node.pass];
    pass.nodes.push_back(n);
    pass.writes += node.pass == n || is_stored(node) ? 1 : 0;
    for (const Seen& operand : node.operands) {
      Node& source = nodes_[operand.node];
      const bool is_new = source.uses.emplace(node.pass, compose(operand.map, node.in_pass)).second;
      pass.reads += is_new && !source.is_weak() ? 1 : 0;
    }
  }

  int store(Node& node) {
    node.value = static_cast<int>(result_.values.size());
    result_.values.push_back(
        {node.type, node.variable != nullptr ? node.variable->source().constant : std::nullopt,
         node.output});
    if (node.output >= 0) result_.outputs[node.output] = node.value;
    return node.value;
  }

  static Use use_of(int value, const Map& map) { return {value, std::span<const int>(map)}; }

  void emit(int n) {
    Node& node = nodes_[n];
    if (node.variable != nullptr && node.variable->source().constant) store(node);
    if (node.is_reshape) {
      const Use source = use_of(nodes_[node.operands[0].node].value, node.operands[0].map);
      result_.stages.push_back({node.flattened, std::nullopt, {source}, {{store(node), {}}}});
    } else if (node.pass == n) {
      result_.stages.push_back(emit_pass(n));
    } else {
      return;
    }
    stage_of_[n] = static_cast<int>(result_.stages.size()) - 1;
  }

  Stage emit_pass(int last) {
    const Pass& pass = passes_[last];
    Stage stage{nodes_[last].type.layout.shape};
    Expr& expr = stage.expr.emplace(pass.reads);
    std::map<std::pair<int, Map>, Expr::Id> known;
    for (std::size_t i = pass.nodes.size(); i > 0; --i) {
      const int n = pass.nodes[i - 1];
      Node& node = nodes_[n];
      SmallVector<Expr::Id, kMaxOpInputs> arguments;
      bool all_weak = true;
      for (const Seen& operand : node.operands) {
        const Node& source = nodes_[operand.node];
        const Map map = compose(operand.map, node.in_pass);
        const auto [entry, is_new] = known.try_emplace({operand.node, map});
        const std::optional<Tensor>& constant = result_.values[std::max(source.value, 0)].constant;
        if (is_new && source.is_weak() && constant) {
          entry->second = expr.number(Number::of_element(constant->dtype(), constant->data()));
        } else if (is_new) {
          entry->second = expr.input(static_cast<int>(stage.reads.size()));
          stage.reads.push_back(use_of(source.value, map));
        }
        arguments.push_back(entry->second);
        all_weak &= source.is_weak();
      }
      const bool is_op =
          node.variable != nullptr && node.variable->source().kind == Operator::Kind::kOp;
      Expr::Id id = is_op ? expr.apply(node.variable->source().op, arguments) : arguments[0];
      if (!is_op || all_weak) id = expr.cast(id, node.type.dtype);
      known[{n, node.in_pass}] = id;
      if (n == last || is_stored(node)) {
        expr.add_output(id);
        stage.writes.push_back(use_of(store(node), node.in_pass));
      }
    }
    return stage;
  }

  /// A view of axes is shown in the stage that first reads it.
  void assign_listed_stages() {
    std::vector<Listing>& listing = result_.listing;
    for (std::size_t n = listing.size(); n < nodes_.size(); ++n) {
      listing[result_.listed_outputs[nodes_[n].output]].stage = stage_of_.at(nodes_[n].pass);
    }
    for (int n = static_cast<int>(listing.size()) - 1; n >= 0; --n) {
      const Node& node = nodes_[n];
      if (node.self.node == n)
        listing[n].stage =
            node.operands.empty() ? -1 : stage_of_.at(node.is_reshape ? n : node.pass);
      for (const int input : listing[n].inputs) {
        int& stage = listing[input].stage;
        stage = stage < 0 ? listing[n].stage : std::min(stage, listing[n].stage);
      }
    }
  }

  std::unordered_map<const Variable*, int> index_;
  std::deque<Node> nodes_;
  std::unordered_map<int, Pass> passes_;
  std::unordered_map<int, int> stage_of_;
  Compiled result_;
};

}  // namespace

Compiled compile(std::span<Variable* const> inputs, std::span<Variable* const> outputs) {
  if (outputs.empty()) fail(TB_ERROR_ARGUMENT, "a graph needs an output");
  return Compiler().compile(inputs, outputs);
}

}  // namespace tblob::core
