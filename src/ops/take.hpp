// Reading through indices. In each, `how` has an axis by position.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

void take(const Indexing& how, const Tensor& output, const Tensor& table, const Tensor& indices,
          const Options& options);
Tensor take_new(const Indexing& how, const Tensor& table, const Tensor& indices,
                const Options& options);

}  // namespace tblob::core
