// Variables as a list of nodes, in which no operand is a mere view of axes.
#pragma once

#include <deque>
#include <vector>

#include "graph/compiled.hpp"

namespace tblob::core {

/// As Use::axes, but ordered, so that it can be a key.
using AxisMap = std::vector<int>;

AxisMap identity(const Shape& shape);
AxisMap compose(AxisMap first, const AxisMap& second);

/// A node that is no view, seen along some other axes.
struct Seen {
  int node;
  AxisMap map;
};

struct FlatNode {
  enum class Kind : std::uint8_t {
    kInput,
    kConstant,
    kOp,
    kCast,       ///< Also the copy that makes an output of another node.
    kReduction,  ///< The last node of a pass over its operand's axes.
    kView,       ///< Nothing reads it: its readers read what it sees.
    kReshape,    ///< May need a copy, and so ends a pass. A pick is one that never does.
  };

  Kind kind;
  Type type;
  Seen self;  ///< What it is, once views are seen through.
  /// Along its own axes; for a reshape or a reduction, along those of `flattened`.
  std::vector<Seen> operands{};
  Shape flattened{};
  tb_op op = -1;
  const Reduction* reduction = nullptr;
  AxisSet reduced = 0;  ///< Among the axes of `flattened`.
  const Pick* pick = nullptr;
  const Tensor* constant = nullptr;
  bool is_weak = false;      ///< A weak constant, even if it is listed as an input.
  bool ends_output = false;  ///< An output is it, or a view or a reshape of it.
  int output = -1;           ///< The graph's output that it is, if any.

  bool is_in_a_pass() const {
    return kind == Kind::kOp || kind == Kind::kCast || kind == Kind::kReduction;
  }
  /// The shape of a pass that ends with it.
  const Shape& pass_shape() const { return reduction != nullptr ? flattened : type.layout.shape; }
  /// A number in a pass's expression, and not one of its inputs.
  bool is_literal() const { return is_weak && constant != nullptr; }
};

struct FlatGraph {
  /// The inputs, then each variable after its operands, then the copies.
  std::deque<FlatNode> nodes;
  std::vector<Listing> listing;  ///< Of the nodes that are variables, with no stages yet.
  std::vector<int> listed_outputs;
};

/// Throws if an input is missing or repeated. The result points into the variables.
FlatGraph flatten_graph(std::span<Variable* const> inputs, std::span<Variable* const> outputs);

}  // namespace tblob::core
