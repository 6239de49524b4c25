// Applies an expression to variables.
#pragma once

#include "expr/expr.hpp"
#include "graph/variable.hpp"

namespace tblob::core {

/// Holds one reference.
struct ReleaseVariable {
  void operator()(Variable* own) const { own->release(); }
};
using VariableReference = std::unique_ptr<Variable, ReleaseVariable>;
/// Makes a variable of the class that handles have.
using MakeVariable = Variable* (*)(Operator op, std::span<Variable* const> inputs);

/// A variable for each of the expression's outputs.
std::vector<VariableReference> record(const Expr& expr, std::span<Variable* const> inputs,
                                      MakeVariable make);

}  // namespace tblob::core
