// A tensor in a form that the caller asks for: a view where there is one, and else a copy.
#pragma once

#include "tensor/tensor.hpp"

namespace tblob::core {

struct Needs {
  DType dtype;
  Order order = Order::kAny;
  std::int64_t alignment = 1;
  bool writable = false;
  bool no_negative_strides = false;
  bool dense = false;
};

bool meets(const Tensor& tensor, const Needs& needs);

enum class CopyMode : tb_copy_mode {
  kNever = TB_COPY_NEVER,
  kIfNeeded = TB_COPY_IF_NEEDED,
  kAlways = TB_COPY_ALWAYS
};

/// The result has `names`, which may be empty.
Tensor reshape(const Tensor& tensor, Shape shape, const Names& names, Order order, CopyMode mode);
Tensor combine_axes(const Tensor& tensor, const Names& names, std::string_view name, CopyMode mode);
/// Contiguous in the order of `names`.
Tensor rearrange(const Tensor& tensor, const Names& names);

}  // namespace tblob::core
