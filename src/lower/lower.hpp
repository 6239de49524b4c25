// From a typed program to the operations that the CPU's stages have.
#pragma once

#include "kernels/machine.hpp"
#include "program/domain.hpp"

namespace tblob::core {

struct Lowered {
  Program program;
  bool is_interleaved = false;  ///< See keep_interleaved().
  /// The bytes in the widest value that changes from element to element. It sets a block's length.
  std::int64_t width = 1;
  /// The time per element, as the bytes that additions would get through in it.
  std::int64_t cost = 0;
  StageFunction store_tree =
      nullptr;  ///< If set, it stores the only result: see Reducer::has_trees.

  /// The bytes that an element of a value takes in the registers.
  std::int64_t size_of(Value value) const;
  std::int64_t block(const Kernels& kernels) const {
    return kRegisters * kernels.vector_bytes / width;
  }
};

/// `varies` tells for each input whether it has more than one value.
Lowered lower(const Program& program, std::span<const bool> varies, const Machine& machine);

/// An Evaluate, on this machine's stages.
void evaluate_constants(const Program& program, std::span<Constant> results);

}  // namespace tblob::core
