// A compiled graph: fused passes and reshapes over values in memory. It shares nothing with the
// variables that it came from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expr/expr.hpp"
#include "graph/variable.hpp"

namespace tblob::core {

/// A value seen along other axes.
struct Use {
  int value;
  Axes axes;  ///< For each of the value's axes, the one that it becomes; -1 if its extent is 1.
};

/// A variable that is in memory at some time.
struct StoredValue {
  Type type;
  std::optional<Tensor> constant{};
  bool is_weak = false;
  int output = -1;  ///< The graph's output that it is, if any.
  int buffer = -1;  ///< Else the temporary that it may use.
};

/// One pass over `shape`. Without an expression it is a reshape of `reads[0]` into `writes[0]`,
/// which copies only if the strides allow no view.
struct GraphStep {
  Shape shape;
  std::optional<Expr> expr{};
  std::vector<Use> reads{};
  std::vector<Use> writes{};
  Pick pick{};  ///< If set, it stands in place of the reshape.
};

/// A variable as it is printed.
struct Listing {
  std::string name;
  std::string type;
  const char* op;
  SmallVector<int, kMaxOpInputs> inputs;
  int stage;  ///< -1 for inputs and constants.
};

struct Compiled {
  std::vector<std::string> input_names;  ///< The inputs are the first values.
  std::vector<StoredValue> values;
  std::vector<GraphStep> stages;
  std::vector<int> outputs;  ///< Their values.
  std::vector<std::int64_t> buffer_bytes;
  std::vector<Listing> listing;
  std::vector<int> listed_outputs;
};

}  // namespace tblob::core
