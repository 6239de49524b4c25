// The one place where exceptions become statuses and messages.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "tblob/tblob_dlpack.h"
#include "tensor/tensor.hpp"

namespace tblob::capi {

/// Tensors that a failed call describes after the cause. Any pointer may be null.
struct Operands {
  Operands(const char* label, const tb_tensor* const& tensor)
      : label(label), tensors(&tensor), count(1) {}
  Operands(const char* label, const tb_tensor* const* tensors, std::int32_t count,
           const std::vector<std::string>* names = nullptr)
      : label(label), tensors(tensors), count(count), names(names) {}

  const char* label;
  const tb_tensor* const* tensors;
  std::int32_t count;
  const std::vector<std::string>* names = nullptr;  ///< In place of their numbers.
};

/// A failed call, as its message names it.
struct Context {
  Context(const char* function, tb_op op = -1) : function(function), op(op) {}

  const char* function;
  tb_op op;
};

/// Call while handling an exception. Sets this thread's message, and returns the status.
tb_status report_failure(Context context, std::initializer_list<Operands> operands) noexcept;

const char* last_error() noexcept;

template <class Body>
tb_status guard(Context context, std::initializer_list<Operands> operands, Body body) noexcept {
  try {
    body();
    return TB_OK;
  } catch (...) {
    return report_failure(context, operands);
  }
}

}  // namespace tblob::capi
