// Takes and puts of a few rows, straight through the gather kernel. The length of such a list
// seldom comes again, and planning would take many times as long as the copies.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

/// Nothing, for any call that is not short, contiguous and free of faults.
std::optional<Tensor> take_short_list(const Indexing& how, const Tensor& table, Tensors indices);
/// Likewise false, with nothing done.
bool put_short_list(const Indexing& how, const Tensor& table, Tensors indices, const Tensor& values,
                    const Options& options);

/// The values as a contiguous tensor of this shape and the table's dtype, apart from the table.
/// `own` keeps a copy, if one is needed.
const Tensor& dense_values(const Tensor& values, const Shape& shape, const Tensor& table,
                           const Options& options, std::optional<Tensor>& own);

}  // namespace tblob::core
