// Writing through indices. `how` has an axis by position.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

/// See tb_put().
void put(const Indexing& how, const Tensor& table, const Tensor& indices, const Tensor& values,
         const Options& options);

}  // namespace tblob::core
