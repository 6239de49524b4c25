// The arguments of a reduction in text, or of a function of program/functions.hpp. Some are
// expressions, which the parser reads in between, and the others literals.
#pragma once

#include "expr/expr.hpp"
#include "expr/keywords.hpp"

namespace tblob::core {

class KeywordCall {
 public:
  static bool knows(std::string_view name);
  explicit KeywordCall(const Token& name);

  /// As those of FunctionCall.
  bool find_argument(Lexer& lexer, bool has_none);
  void set_argument(Expr::Id value) { values_[place_].push_back(value); }

  /// Returns each of its results.
  Expr::Ids finish(Expr& expr);
  /// Empty unless it has two results.
  std::span<const std::string_view> result_names() const;

 private:
  /// Returns whether an expression follows.
  bool start_reduction_argument(Lexer& lexer, std::size_t parameter, bool has_none);
  bool start_function_argument(Lexer& lexer, std::size_t parameter, bool has_none);
  bool has_next_item(Lexer& lexer);
  Expr::Id finish_reduction(Expr& expr, Expr::Ids inputs);

  Token name_;
  Function function_;  ///< Its info is null for a reduction.
  Reduction reduction_;
  ArgumentReader reader_;
  bool has_axis_ = false;  ///< Even if that is None.
  /// The first input, and then the expressions of each parameter.
  std::array<Expr::Ids, 1 + kMostParameters> values_;
  int place_ = -1;            ///< In that; -1 before the first.
  std::string_view closing_;  ///< Of the tuple that is being read.
};

}  // namespace tblob::core
