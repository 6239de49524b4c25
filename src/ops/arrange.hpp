// Pads, rolls, repeats and joins of tensors.
#pragma once

#include "call/run.hpp"

namespace tblob::core {

/// Writes to `output`, or if that is null returns a new tensor.
std::optional<Tensor> arrange(const Movement& how, const Tensor* output, Tensors inputs,
                              const Options& options);

/// The same for a pad. `value` is null for zeros.
std::optional<Tensor> pad(const Movement& how, const Tensor* output, const Tensor& input,
                          const Tensor* value, const Options& options);

/// See tb_repeat().
Tensor repeat(const Tensor& input, const Tensor& counts, int axis, const Options& options);

}  // namespace tblob::core
