// Groups elementwise nodes into passes over memory.
#pragma once

#include <unordered_map>

#include "graph/flatten.hpp"

namespace tblob::core {

/// A node of a pass.
struct Fused {
  int node;
  AxisMap map;  ///< From the node's axes to those of the pass.
  bool stored;
};

struct Fusion {
  std::vector<Fused> nodes;  ///< Each after its operands.
  int reads = 0;
  int writes = 0;
};

/// By their last nodes.
using Fusions = std::unordered_map<int, Fusion>;

/// Goes backward, and puts each node into the pass of its first reader where it can.
Fusions fuse(const FlatGraph& graph);

}  // namespace tblob::core
