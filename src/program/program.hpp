#pragma once

#include <array>
#include <cstdint>

#include "kernels/kernels.hpp"
#include "program/number.hpp"
#include "tblob/detail/small_vector.hpp"

namespace tblob::core {

/// Bounded by Line::operand, and by the scratch that each operand takes.
inline constexpr int kMaxInputs = 64;
inline constexpr int kMaxOutputs = 32;

/// One kernel call. Its numbers are slots: see Program.
struct Step {
  Kernel kernel = nullptr;  ///< Null for a chain, and for the program's callback.
  std::int32_t out = 0;     ///< Of a chain, the last that it writes.
  std::array<std::int32_t, 3> in{};
  ChainKernel chain = nullptr;
  std::int32_t first_link = 0;
  std::int32_t links = 0;
  std::int64_t cost = 0;  ///< Its part of Program::cost.
};

/// A caller's kernel.
struct Callback {
  tb_map_fn function = nullptr;
  void* context = nullptr;
  detail::SmallVector<std::int32_t, 4> in;
};

/// What to compute for each element, with every dtype settled and no word of shapes or memory.
///
/// Slots are numbered outputs first, then inputs, constants and temporaries. A program without
/// steps copies its one input to its one output.
struct Program {
  int outputs = 0;
  detail::SmallVector<DType, 8> dtypes;          ///< Of the outputs, then the inputs.
  detail::SmallVector<std::int32_t, 8> sources;  ///< Which of the caller's tensors each input is.
  detail::SmallVector<Constant, 4> constants;
  int temporaries = 0;
  detail::SmallVector<Step, 8> steps;
  detail::SmallVector<Link, 16> links;
  Callback callback;
  std::int64_t widest = 1;  ///< The bytes in the largest element of any slot.
  std::int64_t cost = 0;    ///< Per element: each step's cost times the bytes it works on.

  int operands() const { return static_cast<int>(dtypes.size()); }
  int slots() const { return operands() + static_cast<int>(constants.size()) + temporaries; }
  bool is_copy() const { return steps.empty(); }
};

}  // namespace tblob::core
