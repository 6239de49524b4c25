#include "lower/masks.hpp"

namespace tblob::core {
namespace {

/// An input or a constant stays bool until it is read, since only then is its width known.
bool is_unread(const Program& out, Value truth) { return out.dtype(truth) == DType::kBool; }

Value as_bytes(Program& out, Value leaf) {
  Instruction bytes = out[leaf];
  bytes.dtype = DType::kUInt8;
  return out.add(bytes);
}

Value is_nonzero(Program& out, Value x) {
  if (is_narrow_float(out.dtype(x))) x = out.cast(x, DType::kFloat32);
  const DType dtype = out.dtype(x);
  return out.add(TB_OP_NOT_EQUAL, integer_of(itemsize(dtype), true), {x, out.constant({dtype})});
}

Value as_mask(Program& out, Value truth, std::int64_t bytes) {
  if (!is_unread(out, truth)) return out.cast(truth, integer_of(bytes, true));
  return is_nonzero(out, out.cast(as_bytes(out, truth), integer_of(bytes, false)));
}

Value as_number(Program& out, Value truth, DType dtype) {
  if (is_narrow_float(dtype)) return out.cast(as_number(out, truth, DType::kFloat32), dtype);
  const Constant one =
      is_kind(dtype, kFloatKind) ? Constant::of_real(dtype, 1) : Constant::of_integer(dtype, 1);
  return out.add(TB_OP_BITWISE_AND, {as_mask(out, truth, itemsize(dtype)), out.constant(one)});
}

Value combine(Program& out, tb_op op, std::span<const Value> truths) {
  const std::int64_t bytes =
      std::max(itemsize(out.dtype(truths.front())), itemsize(out.dtype(truths.back())));
  Values masks;
  for (const Value truth : truths) masks.push_back(as_mask(out, truth, bytes));
  return out.add(op, integer_of(bytes, true), masks);
}

Value translate(Program& out, Instruction next) {
  if (next.is_leaf()) return out.add(next);
  switch (next.opcode) {
    case kCast:
    case kSaturatingCast:
      if (next.dtype == DType::kBool) return is_nonzero(out, next.slots[0]);
      if (next.argument_dtype == DType::kBool) return as_number(out, next.slots[0], next.dtype);
      break;
    case TB_OP_LOGICAL_AND: return combine(out, TB_OP_BITWISE_AND, next.arguments());
    case TB_OP_LOGICAL_OR: return combine(out, TB_OP_BITWISE_OR, next.arguments());
    case TB_OP_LOGICAL_XOR: return combine(out, TB_OP_BITWISE_XOR, next.arguments());
    case TB_OP_LOGICAL_NOT: return combine(out, TB_OP_BITWISE_INVERT, next.arguments());
    case TB_OP_WHERE: next.slots[0] = as_mask(out, next.slots[0], itemsize(next.dtype)); break;
    default:
      if (next.dtype == DType::kBool) next.dtype = integer_of(itemsize(next.argument_dtype), true);
  }
  return out.add(next);
}

}  // namespace

Program use_masks(const Program& program) {
  Program out = rewrite(program, translate);
  for (std::size_t i = 0; i < out.results.size(); ++i) {
    if (program.dtype(program.results[i]) != DType::kBool) continue;
    Value& result = out.results[i];
    result = is_unread(out, result) ? as_bytes(out, result) : as_number(out, result, DType::kUInt8);
  }
  return out;
}

}  // namespace tblob::core
