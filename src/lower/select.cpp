#include "lower/select.hpp"

#include <cmath>

#include "kernels/stage.hpp"

namespace tblob::core {
namespace {

/// A minimum or maximum. Most of its instructions are for signed zeros and for a NaN on either
/// side, which a constant can rule out.
Value extreme(Program& out, Instruction next, bool optimize) {
  if (!optimize || !is_kind(next.dtype, kFloatKind)) return out.add(next);
  if (out[next.slots[0]].opcode == kConstant) std::swap(next.slots[0], next.slots[1]);
  if (out[next.slots[1]].opcode != kConstant) return out.add(next);
  const bool is_maximum = next.opcode == TB_OP_MAXIMUM;
  const double limit = out[next.slots[1]].constant().real();
  if (is_maximum && limit == 0 && !std::signbit(limit)) return out.add(TB_OP_RELU, {next.slots[0]});
  if (limit != 0 && !std::isnan(limit)) next.opcode = is_maximum ? kAtLeast : kAtMost;
  return out.add(next);
}

/// Whether a float32 is sure to be a value of a narrow float, so that rounding to that is idle.
bool is_held_by(const Program& out, Value value, DType narrow, int depth = 3) {
  const Instruction& made = out[value];
  switch (made.opcode) {
    case kCast:
      if (is_kind(made.argument_dtype, kIntegers))
        return itemsize(made.argument_dtype) < itemsize(narrow);
      [[fallthrough]];
    case kRoundTrip:
      return made.argument_dtype == narrow || as_operand(made.argument_dtype) == narrow;
    case TB_OP_ABS:
    case TB_OP_NEGATIVE:
    case TB_OP_RELU:
    case TB_OP_MINIMUM:
    case TB_OP_MAXIMUM:
      return depth > 0 && is_computable(narrow) &&
             std::all_of(made.arguments().begin(), made.arguments().end(), [&](Value argument) {
               return is_held_by(out, argument, narrow, depth - 1);
             });
    default: return false;
  }
}

/// A cast to a narrow integer clamps by itself, so `uint8(clip(x, 0, 255))` needs no clip.
Value without_idle_bounds(const Program& out, Value value, DType integer) {
  while (true) {
    const Instruction& made = out[value];
    const bool is_bound = made.opcode == kAtLeast || made.opcode == kAtMost;
    if (!is_bound && made.opcode != TB_OP_RELU) return value;
    const double bound = is_bound ? out[made.slots[1]].constant().real() : 0;
    if (made.opcode == kAtMost ? bound < static_cast<double>(highest_of(integer))
                               : bound > static_cast<double>(lowest_of(integer)))
      return value;
    value = made.slots[0];
  }
}

/// A cast from float32 to an integer of up to 16 bits, as in quantising.
Value quantize(Program& out, Instruction next) {
  Value& x = next.slots[0];
  x = without_idle_bounds(out, x, next.dtype);
  if (out[x].opcode == TB_OP_ROUND) {
    next.opcode = kRoundingCast;
    x = without_idle_bounds(out, out[x].slots[0], next.dtype);
  }
  return out.add(next);
}

Value select(Program& out, Instruction next, bool optimize) {
  const auto [x, y, z] = next.slots;
  const auto binary = [&](tb_op op, Value a, Value b) {
    return Instruction{op, next.dtype, next.argument_dtype, 0, 2, {a, b}};
  };
  switch (next.opcode) {
    case TB_OP_GREATER: return out.add(binary(TB_OP_LESS, y, x));
    case TB_OP_GREATER_EQUAL: return out.add(binary(TB_OP_LESS_EQUAL, y, x));
    case TB_OP_MINIMUM:
    case TB_OP_MAXIMUM: return extreme(out, next, optimize);
    case TB_OP_CLIP: {
      const Value raised = extreme(out, binary(TB_OP_MAXIMUM, x, y), optimize);
      return extreme(out, binary(TB_OP_MINIMUM, raised, z), optimize);
    }
    case kCast:
      if (optimize && next.argument_dtype == DType::kFloat32 && is_kind(next.dtype, kIntegers) &&
          itemsize(next.dtype) < 4)
        return quantize(out, next);
      if (optimize && is_narrow_float(next.argument_dtype) && out[x].opcode == kCast) {
        if (is_held_by(out, out[x].slots[0], next.argument_dtype)) return out[x].slots[0];
        next.opcode = kRoundTrip;
        next.slots[0] = out[x].slots[0];
      }
      return out.add(next);
    default: return out.add(next);
  }
}

}  // namespace

Program select_operations(const Program& program, bool optimize) {
  return rewrite(
      program, [&](Program& out, const Instruction& next) { return select(out, next, optimize); });
}

}  // namespace tblob::core
