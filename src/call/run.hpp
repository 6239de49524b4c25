// Runs a formula on tensors: finds or prepares the call, settles overlap, and goes.
#pragma once

#include <functional>
#include <string>

#include "call/formula.hpp"
#include "call/operands.hpp"

namespace tblob::core {

class CallSlot;

/// Stores the results, cast to the dtypes of `outputs`. The call is prepared in `slot` if there is
/// one, and else in this thread's cache.
void run(const Formula& formula, Tensors outputs, Tensors inputs, const Options& options,
         CallSlot* slot = nullptr);

/// Makes a tensor for a result, and keeps it.
using Allocate = std::function<const Tensor&(const Layout& layout, DType dtype)>;

/// Stores the results in new tensors.
void run_new(const Formula& formula, Tensors inputs, const Options& options,
             const Allocate& allocate);

/// For a formula with one result.
inline Tensor run_new(const Formula& formula, Tensors inputs, const Options& options) {
  std::optional<Tensor> result;
  run_new(formula, inputs, options, [&](const Layout& layout, DType dtype) -> const Tensor& {
    return result.emplace(Tensor::allocate(layout, dtype));
  });
  return *std::move(result);
}

/// Broadcasts and casts.
void copy(const Tensor& output, const Tensor& input, const Options& options = {});

/// What run() would do, in words.
std::string explain(const Formula& formula, Tensors outputs, Tensors inputs,
                    const Options& options);

}  // namespace tblob::core
