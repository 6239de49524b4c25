// Runs a program on tensors: checks them, aligns them by name, and settles overlap.
#pragma once

#include <functional>
#include <string>

#include "program/builder.hpp"
#include "tensor/tensor.hpp"

namespace tblob::core {

struct Options {
  bool saturate = false;
  int threads = 0;  ///< 0 for the default.
};

/// The value of a weak scalar.
inline Number number_in(const Tensor& scalar) {
  return Number::of_element(scalar.dtype(), scalar.data());
}

/// The inputs as a builder's values, weak scalars as numbers.
Values bind_inputs(Builder& builder, Tensors inputs);

/// Throws if an output may share memory with those before it.
void require_apart(Tensors earlier, const Tensor& output);

/// The contiguous layout of an elementwise result.
Layout result_layout(Tensors inputs);

/// Stores `results`, cast to the dtypes of `outputs`. `inputs` are those that were bound.
void run(Builder& builder, Values results, Tensors outputs, Tensors inputs, const Options& options);

/// Broadcasts and casts.
void copy(const Tensor& output, const Tensor& input, const Options& options = {});

/// A copy that runs when the result is called, once, and then cannot fail. The two do not overlap.
std::function<void()> prepare_copy(const Tensor& output, const Tensor& input,
                                   const Options& options);

/// What run() would do, in words.
std::string explain(Builder& builder, Values results, Tensors outputs, Tensors inputs,
                    const Options& options);

}  // namespace tblob::core
