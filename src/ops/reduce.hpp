// One reduction or scan on a tensor.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

/// The inputs are the tensor to reduce, and then those of Reduction::has_where and has_initial.
void reduce(const Reduction& reduction, const Tensor& output, Tensors inputs,
            const Options& options);
Tensor reduce_new(const Reduction& reduction, Tensors inputs, const Options& options);

}  // namespace tblob::core
