// The handle of an expression, which a call on variables takes too.
#pragma once

#include "arguments.hpp"
#include "expr/expr.hpp"

struct tb_expr {
  tblob::core::Expr parsed;
  std::vector<std::string> names;
};

namespace tblob::capi {

inline const core::Expr& expr_of(const tb_expr* expr) {
  return deref(expr, "the expression").parsed;
}

}  // namespace tblob::capi
