// A formula as statements, which can run fused or one by one.
#pragma once

#include <regex>

#include "support.hpp"

namespace tblob::test {

/// Ordinary values of many sizes, so that any other order of additions shows.
inline Tensor waves(const Shape& shape, DType dtype = DType::kFloat32) {
  return evaluate("sin(x) * exp(cos(x * 7) * 3)", counting(shape, DType::kFloat64)).clone(dtype);
}

/// Statements of the form "name = formula", in which x and w are the inputs.
using Statements = std::vector<std::pair<std::string, std::string>>;

inline std::string joined(const Statements& statements) {
  std::string text;
  for (const auto& [name, formula] : statements) text += detail::concat(name, " = ", formula, "; ");
  return text + statements.back().first;
}

inline Tensor one_by_one(const Statements& statements, std::vector<Tensor> values) {
  std::vector<const char*> names{"x", "w"};
  for (const auto& [name, formula] : statements) {
    // An input that a formula does not use must not take part in broadcasting.
    std::vector<Tensor> used = values;
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (!std::regex_search(formula, std::regex(detail::concat("\\b", names[i], "\\b"))))
        used[i] = Tensor::scalar(0);
    }
    values.push_back(Expr(formula, names).run_new(used)[0]);
    names.push_back(name.c_str());
  }
  return values.back();
}

}  // namespace tblob::test
