#include "lower/complex.hpp"

#include "kernels/stage.hpp"

namespace tblob::core {
namespace {

struct Parts {
  Value re;
  Value im;
};

/// Every complex value of its result is a kJoin, whose arguments are the parts.
class Splitter {
 public:
  explicit Splitter(Program& out) : out_(out) {}

  Value translate(const Instruction& next) {
    if (next.opcode == kInput) {
      const Value input = out_.add(next);
      const DType part = part_of(next.dtype);
      return join({out_.add(TB_OP_REAL, part, {input}), out_.add(TB_OP_IMAG, part, {input})});
    }
    if (next.opcode == kConstant) return join({constant_part(next, 0), constant_part(next, 1)});
    if (next.opcode == kCast || next.opcode == kSaturatingCast) return cast(next);

    const Parts b = parts(next.arguments().back());
    const Parts a = parts(next.slots[next.opcode == TB_OP_WHERE ? 1 : 0]);
    const auto each = [&](Opcode op) {
      return Parts{out_.add(op, {a.re, b.re}), out_.add(op, {a.im, b.im})};
    };
    const auto test_both = [&](Opcode test, Opcode combine) {
      const bool is_unary = next.argument_count == 1;
      return out_.add(combine, {is_unary ? holds(test, {a.re}) : holds(test, {a.re, b.re}),
                                is_unary ? holds(test, {a.im}) : holds(test, {a.im, b.im})});
    };
    switch (next.opcode) {
      case TB_OP_ADD:
      case TB_OP_SUBTRACT: return join(each(next.opcode));
      case TB_OP_MULTIPLY:
      case TB_OP_SQUARE:
        return join({minus(times(a.re, b.re), times(a.im, b.im)),
                     plus(times(a.re, b.im), times(a.im, b.re))});
      case TB_OP_DIVIDE: return join(divide(a, b));
      case TB_OP_RECIPROCAL: return join(divide({number(b.re, 1), number(b.re, 0)}, b));
      case TB_OP_NEGATIVE: return join({negated(a.re), negated(a.im)});
      case TB_OP_CONJ: return join({a.re, negated(a.im)});
      case TB_OP_WHERE:
        return join({where(next.slots[0], a.re, b.re), where(next.slots[0], a.im, b.im)});
      case TB_OP_REAL: return a.re;
      case TB_OP_IMAG: return a.im;
      case TB_OP_ABS: return out_.add(TB_OP_HYPOT, {a.re, a.im});
      case TB_OP_EQUAL:
      case TB_OP_ISFINITE: return test_both(next.opcode, TB_OP_LOGICAL_AND);
      case TB_OP_NOT_EQUAL:
      case TB_OP_ISINF:
      case TB_OP_ISNAN: return test_both(next.opcode, TB_OP_LOGICAL_OR);
      default: detail::fail(TB_ERROR_INTERNAL, kOps[next.opcode].name, " has no complex form");
    }
  }

 private:
  Parts parts(Value joined) const { return {out_[joined].slots[0], out_[joined].slots[1]}; }
  Value join(Parts z) {
    const bool is_single = out_.dtype(z.re) == DType::kFloat32;
    return out_.add(kJoin, is_single ? DType::kComplex64 : DType::kComplex128, {z.re, z.im});
  }

  Value constant_part(const Instruction& constant, int which) {
    Constant part{part_of(constant.dtype)};
    const std::int64_t bytes = itemsize(part.dtype);
    std::memcpy(part.bytes.data(), constant.bytes.data() + which * bytes, bytes);
    return out_.constant(part);
  }

  Value cast(const Instruction& next) {
    const DType part = part_of(next.dtype);
    const auto convert = [&](Value x) {
      return out_.dtype(x) == part ? x : out_.add(next.opcode, part, {x});
    };
    if (!is_kind(next.argument_dtype, kComplexKind))
      return join({convert(next.slots[0]), out_.constant({part})});
    const Parts z = parts(next.slots[0]);
    return join({convert(z.re), convert(z.im)});
  }

  /// Smith's method: scaling by the divisor's larger part avoids the overflow of its square.
  Parts divide(Parts a, Parts b) {
    const Value zero = number(b.re, 0);
    const Value real_leads =
        holds(TB_OP_GREATER_EQUAL, {out_.add(TB_OP_ABS, {b.re}), out_.add(TB_OP_ABS, {b.im})});
    const Value large = where(real_leads, b.re, b.im);
    const Value small = where(real_leads, b.im, b.re);
    const Value by_zero =
        out_.add(TB_OP_LOGICAL_AND, {real_leads, holds(TB_OP_EQUAL, {large, zero})});
    const Value ratio = out_.add(TB_OP_DIVIDE, {small, large});
    const Value scale = where(by_zero, zero, plus(large, times(small, ratio)));
    const Parts scaled{times(a.re, ratio), times(a.im, ratio)};
    const Value re = where(real_leads, plus(a.re, scaled.im), plus(scaled.re, a.im));
    const Value im = where(real_leads, minus(a.im, scaled.re), minus(scaled.im, a.re));
    return {out_.add(TB_OP_DIVIDE, {where(by_zero, a.re, re), scale}),
            out_.add(TB_OP_DIVIDE, {where(by_zero, a.im, im), scale})};
  }

  Value number(Value like, double value) {
    return out_.constant(Constant::of_real(out_.dtype(like), value));
  }
  Value holds(Opcode test, std::initializer_list<Value> arguments) {
    return out_.add(test, DType::kBool, arguments);
  }
  Value plus(Value a, Value b) { return out_.add(TB_OP_ADD, {a, b}); }
  Value minus(Value a, Value b) { return out_.add(TB_OP_SUBTRACT, {a, b}); }
  Value times(Value a, Value b) { return out_.add(TB_OP_MULTIPLY, {a, b}); }
  Value negated(Value x) { return out_.add(TB_OP_NEGATIVE, {x}); }
  Value where(Value condition, Value a, Value b) {
    return out_.add(TB_OP_WHERE, {condition, a, b});
  }

  Program& out_;
};

}  // namespace

Program split_complex(const Program& program) {
  return rewrite(program, [](Program& out, const Instruction& next) {
    const bool is_complex =
        is_kind(next.dtype, kComplexKind) || is_kind(next.argument_dtype, kComplexKind);
    return is_complex ? Splitter(out).translate(next) : out.add(next);
  });
}

}  // namespace tblob::core
