// New tensors that repeat or rotate the elements of another.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

Tensor tile(const Tensor& input, const Shape& counts, const Options& options);
Tensor repeat(const Tensor& input, const Tensor& counts, int axis, const Options& options);
/// Has a shift for each of `axes`.
Tensor roll(const Tensor& input, const Axes& axes, const Shape& shifts, const Options& options);

}  // namespace tblob::core
