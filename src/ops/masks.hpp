// Indexing by masks, whose results have shapes that depend on their values.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

/// See tb_nonzero().
Tensor nonzero(const Tensor& input, const Options& options);
/// See tb_compress().
Tensor compress(const Tensor& input, const Tensor& mask, int axis, const Options& options);

/// As take_new() and put(), but a bool array is a mask, which stands for as many axes as it has.
Tensor take_at(const Indexing& how, const Tensor& table, Tensors arrays, const Options& options);
void put_at(const Indexing& how, const Tensor& table, Tensors arrays, const Tensor& values,
            const Options& options);

}  // namespace tblob::core
