// Arrays of numbers in row-major order, and random formulas that move and combine their elements
// one index at a time. Each step also has its text.
#pragma once

#include <string>
#include <vector>

#include "reference/random.hpp"
#include "tblob/shape.hpp"

namespace tblob::reference {

struct Array {
  Shape shape;
  std::vector<std::int32_t> values;
};

struct RandomFormula {
  std::vector<Array> inputs;  ///< They are called a, b and so on.
  std::string text;
  std::vector<Array> outputs;
};

/// On int32, whose sums have the same bits in any order.
RandomFormula random_formula(Random& random, std::int64_t most_elements, int steps);

}  // namespace tblob::reference
