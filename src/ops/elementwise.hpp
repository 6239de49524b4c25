// One operation, or a caller's kernel, on tensors.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

void apply(tb_op op, const Tensor& output, Tensors inputs, const Options& options = {});
Tensor apply_new(tb_op op, Tensors inputs, const Options& options = {});
DType result_dtype(tb_op op, Tensors inputs);

void map(const CallerKernel& kernel, const Tensor& output, Tensors inputs, const Options& options);

}  // namespace tblob::core
