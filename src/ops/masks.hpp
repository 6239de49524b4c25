// Results whose size depends on which elements are not zero.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

/// See tb_nonzero().
Tensor nonzero(const Tensor& input, const Options& options);
/// See tb_compress().
Tensor compress(const Tensor& input, const Tensor& mask, int axis, const Options& options);

}  // namespace tblob::core
