// New tensors with given values, and views that fall back to a copy.
#pragma once

#include "ops/run.hpp"

namespace tblob::core {

/// One element in the caller's memory, as a tensor of rank 0.
Tensor borrow_element(DType dtype, const void* value);

Tensor zeros(const Layout& layout, DType dtype);
Tensor arange(std::int64_t start, std::int64_t stop, std::int64_t step, DType dtype);
Tensor arange(double start, double stop, double step, DType dtype);

Tensor clone(const Tensor& tensor, DType dtype, Order order,
             std::int64_t alignment = kDefaultAlignment);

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
