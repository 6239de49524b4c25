#pragma once

#include "call/run.hpp"

namespace tblob::core {

/// Joins any number of tensors along an axis that they have, or along a new one. Writes to
/// `output`, or if that is null returns a new tensor.
std::optional<Tensor> join(const Tensor* output, Tensors inputs, int axis, bool adds_axis,
                           const Options& options);

}  // namespace tblob::core
