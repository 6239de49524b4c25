// Takes and puts of tensors. Several arrays of indices choose along as many neighbouring axes.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

void take(const Indexing& how, const Tensor& output, const Tensor& table, Tensors indices,
          const Options& options);
Tensor take_new(const Indexing& how, const Tensor& table, Tensors indices, const Options& options);
void put(const Indexing& how, const Tensor& table, Tensors indices, const Tensor& values,
         const Options& options);

}  // namespace tblob::core
