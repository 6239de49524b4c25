#include "passes/narrow.hpp"

namespace tblob::core {
namespace {

/// A value that equals another but for its dtype, or whose magnitude does.
struct Origin {
  Value value;
  bool is_magnitude = false;
};

bool holds_exactly(DType wide, DType narrow) {
  if (!is_computable(wide) || !is_computable(narrow)) return false;
  Promotion promotion;
  promotion.add(wide);
  promotion.add(narrow);
  return promotion.common() == wide && (itemsize(narrow) < itemsize(wide) || narrow == wide);
}

/// `abs` of a narrow float is three instructions, and a reduction adds a cast.
Origin origin_of(const Program& program, Value value, int depth = 6) {
  const Instruction& made = program[value];
  if (depth == 0 || (made.opcode != kCast && made.opcode != TB_OP_ABS)) return {value};
  const Origin origin = origin_of(program, made.slots[0], depth - 1);
  const DType dtype = program.dtype(origin.value);
  if (!is_kind(dtype, kRealNumbers)) return {value};
  if (made.opcode == kCast) return holds_exactly(made.dtype, dtype) ? origin : Origin{value};
  return is_kind(dtype, kFloatKind) && is_kind(made.argument_dtype, kFloatKind)
             ? Origin{origin.value, true}
             : Origin{value};
}

Value narrowed(Program& out, Instruction next) {
  if (next.opcode != kReduce ||
      (next.combiner() != TB_OP_MINIMUM && next.combiner() != TB_OP_MAXIMUM))
    return out.add(next);
  const DType result = next.dtype;
  const auto reduce = [&](Value value) {
    next.slots[0] = value;
    next.dtype = next.argument_dtype = out.dtype(value);
    return out.add(next);
  };
  const Origin origin = origin_of(out, next.slots[0]);
  const DType dtype = out.dtype(origin.value);
  if (origin.is_magnitude && next.combiner() == TB_OP_MAXIMUM) {
    const DType bits = integer_of(itemsize(dtype), true);
    const Value size =
        out.add(TB_OP_BITWISE_AND, {out.add(kBitCast, bits, {origin.value}),
                                    out.constant(Constant::of_integer(bits, highest_of(bits)))});
    return out.cast(out.add(kBitCast, dtype, {reduce(size)}), result);
  }
  if (origin.is_magnitude || is_narrow_float(dtype)) return out.add(next);
  return out.cast(reduce(origin.value), result);
}

}  // namespace

Program narrow_extremes(const Program& program) {
  const Program out = rewrite(program, narrowed);
  return extract(out, out.results);
}

}  // namespace tblob::core
