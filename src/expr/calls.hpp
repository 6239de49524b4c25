// The arguments of an operation or a cast in text: by position, by keyword, or None.
#pragma once

#include "expr/expr.hpp"
#include "expr/lexer.hpp"

namespace tblob::core {

class FunctionCall {
 public:
  /// Throws unless the name is that of an operation or a dtype.
  explicit FunctionCall(const Token& name);

  /// Takes all that comes before the next argument that is an expression. False if that was the
  /// closing parenthesis. `has_none` says that None is not the name of a value.
  bool find_argument(Lexer& lexer, bool has_none);
  /// Gives it the expression that followed.
  void set_argument(Expr::Id value);

  Expr::Id finish(Expr& expr) const;

 private:
  static constexpr Expr::Id kMissing = -1;
  static constexpr Expr::Id kNone = -2;

  void take_keyword(Lexer& lexer);
  Expr::Id finish_clip(Expr& expr) const;

  Token name_;
  const OpInfo* op_ = nullptr;  ///< Null for a cast.
  DType dtype_{};
  bool saturates_ = false;
  bool has_keywords_ = false;
  int count_ = 0;   ///< Of the arguments by position.
  int place_ = -1;  ///< Of the argument that is being read; -1 before the first.
  std::array<Expr::Id, kMaxOpInputs> arguments_{kMissing, kMissing, kMissing};
};

}  // namespace tblob::core
