// Lists a lowered program's stages, and lays out its frame.
//
//   t = subtract a b        load a; subtract b; spill 0
//   u = abs t          ->   abs; multiply spill 0
//   y = multiply u t        store y
#pragma once

#include "lower/lower.hpp"
#include "memory/arena.hpp"

namespace tblob::core {

/// How stages get at an input.
struct InputAccess {
  Rate rate = Rate::kEachElement;
  const ShuffledLoad* shuffle = nullptr;  ///< Null if its rows are contiguous.
};

/// `dtypes` are those of the outputs and then the inputs. The routine's tables are in `arena`.
Routine schedule(const Lowered& lowered, std::span<const DType> dtypes,
                 std::span<const InputAccess> inputs, const Machine& machine, Arena& arena);

}  // namespace tblob::core
