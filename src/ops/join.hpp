#pragma once

#include "call/run.hpp"

namespace tblob::core {

/// Named inputs are lined up with the first one's order.
Tensor concatenate(Tensors inputs, int axis, const Options& options);
Tensor stack(Tensors inputs, int axis, const Options& options);

}  // namespace tblob::core
