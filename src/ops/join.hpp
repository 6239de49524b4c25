#pragma once

#include "call/run.hpp"

namespace tblob::core {

// Each writes to `output`, or to a new tensor if that is null, and returns what it wrote to.
Tensor concatenate(const Tensor* output, Tensors inputs, int axis, const Options& options);
Tensor stack(const Tensor* output, Tensors inputs, int axis, const Options& options);

}  // namespace tblob::core
