// New tensors with given values.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

/// One element in the caller's memory, as a tensor of rank 0.
Tensor borrow_element(DType dtype, const void* value);

Tensor arange(std::int64_t start, std::int64_t stop, std::int64_t step, DType dtype);
Tensor arange(double start, double stop, double step, DType dtype);

Tensor clone(const Tensor& tensor, DType dtype, Order order,
             std::int64_t alignment = kDefaultAlignment);

}  // namespace tblob::core
