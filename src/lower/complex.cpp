#include "lower/complex.hpp"

#include "kernels/stage.hpp"
#include "lower/complex_functions.hpp"

namespace tblob::core {
namespace terms {
namespace {

/// Smith's method: scaling by the divisor's larger part avoids the overflow of its square.
Complex operator/(Complex a, Complex b) {
  const Real real_leads = holds(TB_OP_GREATER_EQUAL, abs(b.re), abs(b.im));
  const Real large = where(real_leads, b.re, b.im);
  const Real small = where(real_leads, b.im, b.re);
  const Real by_zero = real_leads && is(large, 0);
  const Real ratio = small / large;
  const Real scale = where(by_zero, 0, large + small * ratio);
  const Complex scaled{a.re * ratio, a.im * ratio};
  const Complex sums =
      where(real_leads, {a.re + scaled.im, a.im - scaled.re}, {scaled.re + a.im, scaled.im - a.re});
  const Complex dividend = where(by_zero, a, sums);
  return {dividend.re / scale, dividend.im / scale};
}

/// Every complex value of its result is a kJoin, whose arguments are the parts.
class Splitter {
 public:
  explicit Splitter(Program& out) : out_(out) {}

  Value translate(const Instruction& next) {
    if (next.opcode == kInput) {
      const Value input = out_.add(next);
      const DType part = part_of(next.dtype);
      return join(out_.add(TB_OP_REAL, part, {input}), out_.add(TB_OP_IMAG, part, {input}));
    }
    if (next.opcode == kConstant) return join(constant_part(next, 0), constant_part(next, 1));
    if (next.opcode == kFromParts) return join(next.slots[0], next.slots[1]);
    if (next.opcode == kCast || next.opcode == kSaturatingCast) return cast(next);

    const Opcode op = next.opcode;
    const Complex a = parts(next.slots[op == TB_OP_WHERE ? 1 : 0]);
    if (op == kScale) {
      const Real power{&out_, next.slots[1]};
      return join({of(op, a.re, power), of(op, a.im, power)});
    }
    const Complex b = parts(next.arguments().back());
    switch (op) {
      case TB_OP_ADD:
      case TB_OP_SUBTRACT: return join({of(op, a.re, b.re), of(op, a.im, b.im)});
      case TB_OP_MULTIPLY:
      case TB_OP_SQUARE: return join(a * b);
      case TB_OP_DIVIDE: return join(a / b);
      case TB_OP_RECIPROCAL: return join(Complex{b.re.number(1), b.re.number(0)} / b);
      case TB_OP_POW: return join(power_of(a, b));
      case TB_OP_NEGATIVE: return join({-a.re, -a.im});
      case TB_OP_CONJ: return join({a.re, -a.im});
      case TB_OP_WHERE: return join(where({&out_, next.slots[0]}, a, b));
      case TB_OP_REAL: return a.re.value;
      case TB_OP_IMAG: return a.im.value;
      case TB_OP_ABS: return of(TB_OP_HYPOT, a.re, a.im).value;
      case kExponent: return of(op, of(TB_OP_MAXIMUM, abs(a.re), abs(a.im))).value;
      case TB_OP_EQUAL: return (holds(op, a.re, b.re) && holds(op, a.im, b.im)).value;
      case TB_OP_NOT_EQUAL: return (holds(op, a.re, b.re) || holds(op, a.im, b.im)).value;
      case TB_OP_ISFINITE: return (holds(op, a.re) && holds(op, a.im)).value;
      case TB_OP_ISINF:
      case TB_OP_ISNAN: return (holds(op, a.re) || holds(op, a.im)).value;
      default: return join(function_of(op, a));
    }
  }

 private:
  Complex parts(Value joined) const {
    return {{&out_, out_[joined].slots[0]}, {&out_, out_[joined].slots[1]}};
  }
  Value join(Value re, Value im) { return out_.add(kJoin, complex_of(out_.dtype(re)), {re, im}); }
  Value join(Complex z) { return join(z.re.value, z.im.value); }

  Value constant_part(const Instruction& constant, int which) {
    Constant part{part_of(constant.dtype)};
    const std::int64_t bytes = itemsize(part.dtype);
    std::memcpy(part.bytes.data(), constant.bytes.data() + which * bytes, bytes);
    return out_.constant(part);
  }

  Value cast(const Instruction& next) {
    const DType part = part_of(next.dtype);
    const auto convert = [&](Value x) {
      return Real{&out_, out_.dtype(x) == part ? x : out_.add(next.opcode, part, {x})};
    };
    if (!is_kind(next.argument_dtype, kComplexKind))
      return join({convert(next.slots[0]), {&out_, out_.constant({part})}});
    const Complex z = parts(next.slots[0]);
    return join({convert(z.re.value), convert(z.im.value)});
  }

  Program& out_;
};

}  // namespace
}  // namespace terms

namespace {

Value split(Program& out, const Instruction& next) {
  const bool is_complex =
      is_kind(next.dtype, kComplexKind) || is_kind(next.argument_dtype, kComplexKind);
  return is_complex ? terms::Splitter(out).translate(next) : out.add(next);
}

bool has_interleaved_form(const Instruction& instruction) {
  switch (instruction.opcode) {
    case kInput:
    case TB_OP_ADD:
    case TB_OP_SUBTRACT:
    case TB_OP_MULTIPLY:
    case TB_OP_DIVIDE:
    case TB_OP_NEGATIVE:
    case TB_OP_SQUARE:
    case TB_OP_CONJ: return is_kind(instruction.dtype, kComplexKind);
    default: return false;
  }
}

}  // namespace

Program split_complex(const Program& program) { return rewrite(program, split); }

std::optional<Program> keep_interleaved(const Program& program, std::span<const bool> changes) {
  for (Value value = 0; value < program.size(); ++value) {
    if (changes[value] && !has_interleaved_form(program[value])) return std::nullopt;
  }
  // A block of whole complex128 values is so short that one of bytes would not fill a register.
  for (const Value result : program.results) {
    if (!is_kind(program.dtype(result), kComplexKind)) return std::nullopt;
  }
  Value value = 0;
  return rewrite(program, [&](Program& out, Instruction next) {
    if (!changes[value++]) return split(out, next);
    for (Value& argument : next.arguments()) {
      Instruction parts = out[argument];
      if (std::exchange(parts.opcode, kInterleave) == kJoin) argument = out.add(parts);
    }
    return out.add(next);
  });
}

}  // namespace tblob::core
