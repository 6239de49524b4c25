// A compiled graph: one expression, or a few in a row where it is past the limits of one. It shares
// nothing with the variables that it came from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expr/expr.hpp"
#include "graph/variable.hpp"

namespace tblob::core {

/// An input, a constant, an output, or a variable that passes from one part to a later one.
struct StoredValue {
  Type type;
  std::optional<Tensor> constant{};  ///< Without names. An input has one if it is weak.
  int buffer = -1;                   ///< The temporary that it lies in, if it needs one.
};

struct GraphPart {
  Expr expr{0};
  std::vector<int> reads{};
  std::vector<int> writes{};
};

/// A variable as it is printed.
struct Listing {
  std::string name;
  std::string type;
  const char* op;
  SmallVector<int, kMaxOpInputs> inputs{};
  int part = -1;  ///< -1 for inputs and constants.
};

struct Compiled {
  std::vector<std::string> input_names;  ///< The inputs are the first values.
  std::vector<StoredValue> values;
  std::vector<GraphPart> parts;  ///< The last writes the outputs, and nothing else.
  std::vector<std::int64_t> buffer_bytes;
  std::vector<Listing> listing;
  std::vector<int> listed_outputs;

  const std::vector<int>& outputs() const { return parts.back().writes; }
};

}  // namespace tblob::core
