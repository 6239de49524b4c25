#include "graph/partition.hpp"

#include <unordered_map>

#include "graph/buffers.hpp"
#include "graph/walk.hpp"

namespace tblob::core {
namespace {

/// This leaves room for the nodes that the last variable, its inputs and the outputs add.
constexpr int kMostPartNodes = Expr::kMaxNodes / 2;

class Partitioner {
 public:
  Compiled run(std::span<Variable* const> inputs, std::span<Variable* const> outputs) && {
    for (const Variable* input : inputs) {
      if (index_.contains(input)) fail(TB_ERROR_GRAPH, *input, " is listed twice as an input");
      list(*input, "input");
      store(nodes_.back(), input->is_weak() ? input->constant() : std::nullopt);
      graph_.input_names.push_back(input->name());
    }
    const auto sources = [&](const Variable& v) {
      return index_.contains(&v) ? Variable::List() : v.inputs();
    };
    for (const Variable* variable : postorder(outputs, sources)) {
      if (!index_.contains(variable)) list_computed(*variable);
    }
    for (const Variable* output : outputs) {
      graph_.listed_outputs.push_back(index_.at(output));
      ++nodes_[graph_.listed_outputs.back()].uses;
    }

    start_part();
    for (int number = static_cast<int>(inputs.size()); number < std::ssize(nodes_); ++number) {
      if (!nodes_[number].variable->constant()) compute(number);
    }
    make_room(graph_.listed_outputs, 0);
    for (const int output : graph_.listed_outputs) {
      part().expr.add_output(part().expr.as_output(read(output)));
      part().writes.push_back(static_cast<int>(graph_.values.size()));
      graph_.values.push_back({nodes_[output].variable->type()});
    }
    assign_buffers(graph_);
    return std::move(graph_);
  }

 private:
  struct Node {
    const Variable* variable;
    int uses = 0;    ///< Those that are still to come.
    int value = -1;  ///< If it is stored.
    int part = -1;   ///< The last in which it has a node.
    Expr::Id id = 0;
  };

  GraphPart& part() { return graph_.parts.back(); }
  int part_number() const { return static_cast<int>(graph_.parts.size()) - 1; }

  void list(const Variable& variable, const char* op) {
    index_[&variable] = static_cast<int>(nodes_.size());
    nodes_.push_back({&variable});
    graph_.listing.push_back({variable.name(), to_string(variable.type()), op});
  }

  void list_computed(const Variable& variable) {
    if (variable.operator_name() == nullptr)
      fail(TB_ERROR_GRAPH, "the outputs need ", variable, ", which is not among the inputs");
    list(variable, variable.operator_name());
    for (const Variable* input : variable.inputs()) {
      graph_.listing.back().inputs.push_back(index_.at(input));
      ++nodes_[index_.at(input)].uses;
    }
    if (variable.constant() && !variable.is_weak())
      store(nodes_.back(), unnamed(*variable.constant()));
  }

  void store(Node& node, const std::optional<Tensor>& constant = std::nullopt) {
    node.value = static_cast<int>(graph_.values.size());
    graph_.values.push_back({node.variable->type(), constant});
  }

  void start_part() {
    graph_.parts.emplace_back().expr.set_shaped();
    computed_.clear();
    live_ = 0;
  }

  /// Ends the part, unless it can read these variables and compute so many more.
  void make_room(std::span<const int> reads, int results) {
    const auto is_new = [&](int number) {
      return nodes_[number].part != part_number() && nodes_[number].value >= 0;
    };
    const Expr& expr = part().expr;
    if (std::ssize(part().reads) + std::ranges::count_if(reads, is_new) <= kMaxInputs &&
        (results == 0 || (expr.size() < kMostPartNodes && expr.limited_count() < kMaxReductions &&
                          live_ < kMaxOutputs)))
      return;
    for (const int number : computed_) {
      Node& node = nodes_[number];
      if (node.uses == 0) continue;
      store(node);
      part().expr.add_output(node.id);
      part().writes.push_back(node.value);
    }
    start_part();
  }

  Expr::Id read(int number) {
    Node& node = nodes_[number];
    if (std::exchange(node.part, part_number()) == part_number()) return node.id;
    Expr& expr = part().expr;
    if (node.value < 0) return node.id = expr.number(number_in(node.variable->constant().value()));
    node.id = expr.input(static_cast<int>(part().reads.size()));
    part().reads.push_back(node.value);
    const Names& names = node.variable->type().layout.names;
    if (names.empty()) return node.id;
    const Movement naming{.kind = Movement::Kind::kWithNames, .names = names};
    return node.id = expr.add(Operation::of(Operation::Kind::kMovement, naming), {node.id});
  }

  void compute(int number) {
    Listing& listed = graph_.listing[number];
    make_room(listed.inputs, 1);
    Expr::Ids arguments;
    bool are_weak = true;
    for (const int input : listed.inputs) {
      arguments.push_back(read(input));
      are_weak &= nodes_[input].variable->is_weak();
      if (--nodes_[input].uses == 0 && graph_.listing[input].part == part_number()) --live_;
    }
    Node& node = nodes_[number];
    node.id = part().expr.add(node.variable->operation(), arguments);
    // In an expression, numbers alone give a number; in a graph they give a tensor.
    if (are_weak) node.id = part().expr.cast(node.id, node.variable->type().dtype);
    listed.part = node.part = part_number();
    computed_.push_back(number);
    ++live_;
  }

  std::unordered_map<const Variable*, int> index_;
  std::vector<Node> nodes_;  ///< In the order of the listing.
  Compiled graph_;
  // Of the last part: its variables, and how many of them later ones will read.
  std::vector<int> computed_;
  int live_ = 0;
};

}  // namespace

Compiled partition(std::span<Variable* const> inputs, std::span<Variable* const> outputs) {
  if (outputs.empty()) fail(TB_ERROR_ARGUMENT, "a graph needs an output");
  return Partitioner().run(inputs, outputs);
}

}  // namespace tblob::core
