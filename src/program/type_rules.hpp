// Applies the operation table's rules to the types of an operation's inputs.
#pragma once

#include <span>

#include "program/op_table.hpp"

namespace tblob::core {

struct OperandType {
  DType dtype;
  bool is_weak;  ///< Then only the kind of `dtype` counts.
};

/// The dtype to which an operation's inputs are promoted. Throws on a dtype that nothing computes
/// on.
DType promote(const OpInfo& info, std::span<const OperandType> inputs);

/// How an operation is done on inputs of its promoted dtype.
struct Signature {
  tb_op op;        ///< Another operation may stand in, as logical_or does for add on bool.
  DType computed;  ///< The dtype in which it computes: float32 for narrower floats, uint8 for bool.
  bool is_identity;  ///< It leaves its input as it is.
  DType produced;    ///< What it gives on inputs of `computed`.
  DType result;      ///< What the caller gets, by a last cast.
};

/// Throws if the operation is not defined for the dtype.
Signature signature_of(const OpInfo& info, DType promoted);

}  // namespace tblob::core
