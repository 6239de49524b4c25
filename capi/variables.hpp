// The handle of a variable, which the calls on graphs take too.
#pragma once

#include "arguments.hpp"
#include "graph/variable.hpp"

struct tb_var final : tblob::core::Variable {
  using Variable::Variable;
};

namespace tblob::capi {

inline std::vector<core::Variable*> vars_of(tb_var* const* vars, int32_t count, const char* name,
                                            int32_t most) {
  std::vector<core::Variable*> list;
  for (tb_var* var : array_of(vars, count, name, most)) list.push_back(&deref(var, "a variable"));
  return list;
}

}  // namespace tblob::capi
