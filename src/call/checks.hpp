// Finds indices that are out of range before a call writes anything, by a reduction of its own.
#pragma once

#include "kernels/machine.hpp"
#include "pipeline/prepared_call.hpp"
#include "program/builder.hpp"
#include "tensor/tensor.hpp"

namespace tblob::core {

class Checks {
 public:
  /// Prepares those of the builder, which has had these inputs.
  Checks(const Builder& builder, Tensors inputs, const Machine& machine);

  /// Throws if an index is out of range.
  void run(Tensors inputs) const;

  int team() const { return call_.team; }
  std::int64_t heap_bytes() const { return sizeof(*this) + call_.arena.heap_bytes(); }

 private:
  std::vector<Check> checks_;
  PreparedCall call_;
};

}  // namespace tblob::core
