// One reduction or scan on a tensor.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

void reduce(const Reduction& reduction, const Tensor& output, const Tensor& input,
            const Options& options);
Tensor reduce_new(const Reduction& reduction, const Tensor& input, const Options& options);

}  // namespace tblob::core
