#pragma once

#include <algorithm>
#include <span>
#include <unordered_set>
#include <vector>

#include "graph/variable.hpp"

namespace tblob::core {

/// All that `neighbours` reaches from the roots, each after its neighbours. There is no recursion,
/// since a chain may be long.
template <class Neighbours>
std::vector<Variable*> postorder(std::span<Variable* const> roots, Neighbours neighbours) {
  struct Visit {
    Variable* variable;
    bool expanded;
  };
  std::vector<Variable*> order;
  std::unordered_set<const Variable*> seen;
  std::vector<Visit> stack;
  const auto push = [&](const auto& variables) {
    for (std::size_t i = variables.size(); i > 0; --i) stack.push_back({variables[i - 1], false});
  };
  for (push(roots); !stack.empty();) {
    const Visit visit = stack.back();
    stack.pop_back();
    if (visit.expanded) {
      order.push_back(visit.variable);
    } else if (seen.insert(visit.variable).second) {
      stack.push_back({visit.variable, true});
      push(neighbours(*visit.variable));
    }
  }
  return order;
}

}  // namespace tblob::core
