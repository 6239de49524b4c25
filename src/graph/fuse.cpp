#include "graph/fuse.hpp"

#include <algorithm>
#include <set>

namespace tblob::core {
namespace {

/// An operator adds at most four nodes to an expression: three operands and itself.
constexpr int kMaxFused = Expr::kMaxNodes / 4;

/// What the nodes after a node want of it.
struct Demand {
  std::set<std::pair<int, AxisMap>> uses;  ///< A pass, and the axes along which that sees it.
  int first_reshape = INT32_MAX;

  bool needs_memory() const { return uses.size() > 1 || first_reshape != INT32_MAX; }
};

class Fuser {
 public:
  explicit Fuser(const FlatGraph& graph) : nodes_(graph.nodes), demands_(nodes_.size()) {}

  Fusions fuse() && {
    for (int n = static_cast<int>(nodes_.size()) - 1; n >= 0; --n) {
      // Going backward, each reshape is the earliest so far.
      if (nodes_[n].kind == FlatNode::Kind::kReshape)
        demands_[nodes_[n].operands[0].node].first_reshape = n;
      if (nodes_[n].is_in_a_pass()) place(n);
    }
    for (auto& [last, pass] : passes_) std::reverse(pass.nodes.begin(), pass.nodes.end());
    return std::move(passes_);
  }

 private:
  bool is_stored(int n) const { return nodes_[n].output >= 0 || demands_[n].needs_memory(); }

  bool can_join_first_reader(int n) const {
    const auto& [uses, first_reshape] = demands_[n];
    if (uses.empty() || nodes_[n].reduction != nullptr) return false;
    const int first = uses.begin()->first;
    // A reduction learns its operand's rank from a tensor, and numbers alone would give it none.
    if (nodes_[first].reduction != nullptr && element_count(nodes_[first].flattened) == 1)
      return false;
    const Fusion& pass = passes_.at(first);
    if (std::ssize(pass.nodes) == kMaxFused || pass.reads + kMaxOpInputs - 1 > kMaxInputs)
      return false;
    if (!is_stored(n)) return true;
    // It becomes one more output of that pass, so the pass must visit each of its elements once,
    // and nothing may need it sooner or along other axes.
    const bool seen_twice = uses.size() > 1 && std::next(uses.begin())->first == first;
    const std::int64_t count = nodes_[n].type.layout.count();
    return !seen_twice && first_reshape > first && pass.writes < kMaxOutputs && count > 0 &&
           count == element_count(nodes_[first].pass_shape());
  }

  void place(int n) {
    const bool joins = can_join_first_reader(n);
    const auto [last, map] =
        joins ? *demands_[n].uses.begin() : std::pair(n, identity(nodes_[n].pass_shape()));
    Fusion& pass = passes_[last];
    pass.nodes.push_back({n, map, !joins || is_stored(n)});
    pass.reads -= joins ? 1 : 0;
    pass.writes += pass.nodes.back().stored ? 1 : 0;
    for (const Seen& operand : nodes_[n].operands) {
      const bool is_new =
          demands_[operand.node].uses.emplace(last, compose(operand.map, map)).second;
      pass.reads += is_new && !nodes_[operand.node].is_literal() ? 1 : 0;
    }
  }

  const std::deque<FlatNode>& nodes_;
  std::vector<Demand> demands_;
  Fusions passes_;
};

}  // namespace

Fusions fuse(const FlatGraph& graph) { return Fuser(graph).fuse(); }

}  // namespace tblob::core
