#pragma once

#include "tensor/tensor.hpp"

namespace tblob::core {

/// Named inputs are lined up with the first one's order.
Tensor concatenate(Tensors inputs, int axis);
Tensor stack(Tensors inputs, int axis);

}  // namespace tblob::core
