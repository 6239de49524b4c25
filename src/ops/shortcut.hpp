#pragma once

#include "ops/run.hpp"

namespace tblob::core {

/// In place of an operation: a copy or a cast.
inline constexpr tb_op kCopy = -1;

/// The kernel that does an operation on these inputs with no cast of a tensor; null if there is
/// none.
OpKernel find_direct_kernel(tb_op op, Tensors inputs);

/// Calls the one kernel that cached, contiguous operands of one shape need, which takes less
/// time than planning would. Returns false, having done nothing, for every other call and every bad
/// one.
bool try_shortcut(tb_op op, const Tensor& output, Tensors inputs, const Options& options);

}  // namespace tblob::core
