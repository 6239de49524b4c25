#include "lower/casts.hpp"

#include "kernels/stage.hpp"

namespace tblob::core {
namespace {

/// A value, and the dtype in which it is read.
struct Typed {
  Value value;
  DType dtype;
};

Typed step(Program& out, Opcode opcode, Typed x, DType target) {
  const Value result = out.add(opcode, target, {x.value});
  out.code[result].argument_dtype = x.dtype;
  return {result, target};
}

Typed bound(Program& out, tb_op op, Typed x, const Constant& limit) {
  return {out.add(op, {x.value, out.constant(limit)}), x.dtype};
}

/// To the finite range of `target`. NaN stays.
Typed clamp(Program& out, Typed x, DType target) {
  if (is_kind(target, kFloatKind)) {
    const double least = target == DType::kFloat8E8M0FNU ? 0x1p-127 : -largest_of(target);
    x = bound(out, TB_OP_MAXIMUM, x, Constant::of_real(x.dtype, least));
    return bound(out, TB_OP_MINIMUM, x, Constant::of_real(x.dtype, largest_of(target)));
  }
  if (lowest_of(x.dtype) < lowest_of(target))
    x = bound(out, TB_OP_MAXIMUM, x, Constant::of_integer(x.dtype, lowest_of(target)));
  if (highest_of(x.dtype) > highest_of(target))
    x = bound(out, TB_OP_MINIMUM, x, Constant::of_integer(x.dtype, highest_of(target)));
  return x;
}

/// The next dtype on the way to a narrow float. An integer which float32 rounds is too large for
/// every narrow float but those with its range.
Typed toward_float32(Program& out, Typed x, DType target) {
  if (x.dtype == DType::kFloat64) return step(out, kRoundToOdd, x, DType::kFloat32);
  if (itemsize(x.dtype) < 4 || as_operand(target) != DType::kBFloat16)
    return step(out, kCast, x, DType::kFloat32);
  return step(out, itemsize(x.dtype) == 8 ? Opcode{kRoundToOdd} : Opcode{kCast}, x,
              DType::kFloat64);
}

Typed cast(Program& out, Typed x, DType target, bool saturate) {
  // An infinity stays one if the target holds every finite value of the source.
  if (is_kind(x.dtype, kFloatKind) && is_kind(target, kFloatKind) && is_computable(target))
    saturate = saturate && largest_of(x.dtype) > largest_of(target);
  if (is_narrow_float(x.dtype)) x = step(out, kCast, x, DType::kFloat32);
  while (is_narrow_float(target) && x.dtype != DType::kFloat32) x = toward_float32(out, x, target);
  if (x.dtype == DType::kFloat64 && is_kind(target, kIntegers) && itemsize(target) < 4) {
    x = step(out, kCast, x, DType::kInt32);
    saturate = true;
  }

  // A cast from a float to an integer always saturates, and the reverse cannot overflow.
  const bool from_integer = is_kind(x.dtype, kIntegers);
  const bool to_integer = is_kind(target, kIntegers);
  if (saturate && from_integer == to_integer) x = clamp(out, x, target);
  if (x.dtype == target || (from_integer && to_integer && itemsize(x.dtype) == itemsize(target)))
    return {x.value, target};
  return step(out, kCast, x, target);
}

}  // namespace

Program chain_casts(const Program& program) {
  return rewrite(program, [](Program& out, const Instruction& next) {
    if (next.opcode != kCast && next.opcode != kSaturatingCast) return out.add(next);
    return cast(out, {next.slots[0], next.argument_dtype}, next.dtype,
                next.opcode == kSaturatingCast)
        .value;
  });
}

}  // namespace tblob::core
