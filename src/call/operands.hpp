// The checks on a call's tensors, and how they line up.
#pragma once

#include <forward_list>

#include "call/formula.hpp"
#include "program/domain.hpp"

namespace tblob::core {

/// Throws unless the CPU can run over the tensors: the outputs are writable and of one shape, and
/// the inputs broadcast to it. Nothing here depends on an address.
Domain checked_domain(Tensors outputs, Tensors inputs);

/// The same checks one by one, for a call with reductions.
void check_memory(const Tensor& tensor);
/// Returns the output's layout with its axes in the result's order. The shapes must then be equal.
Layout checked_result(const Tensor& output, const Layout& result, std::size_t number);

/// Throws if an output may share memory with those before it.
void require_apart(Tensors earlier, const Tensor& output);

inline bool any_named(Tensors tensors) {
  bool any = false;
  for (const Tensor* tensor : tensors) any |= tensor->layout().is_named();
  return any;
}

/// A call's tensors, of which some may have been replaced.
struct Operands {
  TensorList outputs;
  TensorList inputs;
  std::forward_list<Tensor> kept{};

  void replace(const Tensor*& operand, Tensor tensor) {
    operand = &kept.emplace_front(std::move(tensor));
  }
  /// If any input has names, puts every named tensor's axes in one order.
  void align_names(const Formula& formula);
};

}  // namespace tblob::core
