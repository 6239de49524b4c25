#include "program/builder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tblob::core {
namespace {

/// Up to here, a dozen products at most stand in for pow().
constexpr int kLargestExponent = 64;
/// Up to here, every narrow float holds each multiple of 1/2 exactly.
constexpr int kLargestNarrowExponent = 4;

}  // namespace

Term Builder::cast(Term term, DType target, bool saturate) {
  if (term.is_weak()) return cast_number(term, target, saturate);
  const DType source = dtype(term);
  if (source == target) return term;
  require_castable(source);
  require_castable(target);
  if (is_kind(source, kComplexKind) && !is_kind(target, kComplexKind)) {
    detail::fail(TB_ERROR_DTYPE, "a cast from ", source, " to ", target,
                 " would drop the imaginary part");
  }
  return {program_.add(saturate ? kSaturatingCast : kCast, target, {term.value})};
}

void Builder::require_same_kind(Term term, DType target) const {
  // cast() refuses what would drop an imaginary part, and a weak integer that does not fit.
  if (!is_kind(target, kWhole) || is_kind(dtype(term), kComplexKind) ||
      (is_weak_integer(term) && is_kind(target, kIntegers)))
    return;
  const Kinds allowed = target == DType::kBool           ? kBoolKind
                        : is_kind(target, kUnsignedKind) ? kBoolKind | kUnsignedKind
                                                         : kWhole;
  if (is_kind(dtype(term), allowed)) return;
  detail::fail(TB_ERROR_DTYPE, "the ", dtype(term), " result would lose values in an output of ",
               target, ": keep it in a new tensor, cast it explicitly, or saturate");
}

Term Builder::apply(tb_op op, std::span<const Term> inputs) {
  const OpInfo& info = op_info(op);
  if (const std::string complaint = arity_complaint(info, std::ssize(inputs)); !complaint.empty()) {
    detail::fail(TB_ERROR_ARGUMENT, complaint);
  }
  Terms all = inputs;
  while (std::ssize(all) < info.inputs) {
    all.push_back(
        number(Number::of_real(info.traits.defaults[all.size() - info.required_inputs()])));
  }
  if (std::all_of(all.begin(), all.end(), [](Term term) { return term.is_weak(); }))
    return fold_numbers(info, all);

  detail::SmallVector<OperandType, kMaxOpInputs> types;
  // An integer beyond 64 bits is float64 on its own, but promotes as any other.
  for (const Term input : inputs)
    types.push_back({is_weak_integer(input) ? DType::kInt64 : dtype(input), input.is_weak()});
  const DType promoted = promote(info, types);

  std::optional<Term> special;
  if (info.rule == Rule::kCompare) special = compare_exactly(info, all[0], all[1], promoted);
  if (op == TB_OP_POW && all[1].is_weak()) special = raise_to_number(all[0], all[1], promoted);
  if (info.rule == Rule::kClassify && op != TB_OP_SIGNBIT && is_kind(dtype(all[0]), kWhole))
    special =
        in_shape_of(cast(all[0], DType::kBool), number(Number::of_bool(op == TB_OP_ISFINITE)));
  if (special) return *special;
  // A known truth value takes the width of the other side, where a parameter would widen that.
  for (Term& input : all) {
    if (info.rule == Rule::kLogical && input.is_weak()) input = number(pin(input));
  }
  // A known divisor lets passes/simplify.cpp multiply instead.
  if ((op == TB_OP_FLOOR_DIVIDE || op == TB_OP_REMAINDER) && all[1].is_weak() &&
      is_kind(promoted, kIntegers)) {
    all[1] = number(pin(all[1]));
  }
  return emit(info, all, promoted);
}

Term Builder::bound(tb_op op, Term term, Term limit) {
  const bool is_no_bound =
      !term.is_weak() && side_of(limit, dtype(term)) == (op == TB_OP_MAXIMUM ? -1 : 1);
  return is_no_bound ? term : apply(op, {term, limit});
}

/// For the two cases in which the promoted dtype cannot hold both sides.
std::optional<Term> Builder::compare_exactly(const OpInfo& info, Term a, Term b, DType promoted) {
  const std::array<Term, 2> sides{a, b};
  for (const int side : {0, 1}) {
    const Term self = sides[side];
    const Term other = sides[1 - side];
    const auto compare = [&](Term for_self, Term for_other) {
      return side == 0 ? apply(info.op, {for_self, for_other})
                       : apply(info.op, {for_other, for_self});
    };
    if (const int outside = side_of(self, promoted); outside != 0)
      return compare(number(Number::of_real(outside * std::numeric_limits<double>::infinity())),
                     other);
    if (!self.is_weak() && !other.is_weak() && is_kind(dtype(self), kSignedKind) &&
        dtype(other) == DType::kUInt64) {
      const Term zero = number(Number::of_integer(0));
      const bool holds_if_negative =
          pin(compare(number(Number::of_integer(-1)), zero)).integer != 0;
      // The comparison comes first, since that sets the order of named axes.
      return apply(holds_if_negative ? TB_OP_LOGICAL_OR : TB_OP_LOGICAL_AND,
                   {compare(cast(self, DType::kUInt64), other),
                    apply(holds_if_negative ? TB_OP_LESS : TB_OP_GREATER_EQUAL, {self, zero})});
    }
  }
  return std::nullopt;
}

/// Only a weak exponent gets this treatment, which changes the last bits. A tensor of exponents,
/// even of rank 0, must give the same result in any layout.
std::optional<Term> Builder::raise_to_number(Term base, Term exponent, DType promoted) {
  if (is_weak_integer(exponent) && side_of(exponent, -kLargestExponent, kLargestExponent) != 0)
    return std::nullopt;
  const Number known = pin(exponent);
  const double power = known.kind < kFloatKind ? static_cast<double>(known.integer) : known.re;
  if (power == 2 && known.im == 0) return apply(TB_OP_SQUARE, {cast(base, promoted)});

  const int largest = is_narrow_float(promoted) ? kLargestNarrowExponent : kLargestExponent;
  const int least = is_kind(promoted, kIntegers) ? 0 : -largest;
  const double steps = is_kind(promoted, kComplexKind) ? power : 2 * power;
  if (known.im != 0 || steps != std::trunc(steps) || power < least || power > largest)
    return std::nullopt;
  const DType computed = signature_of(kOps[TB_OP_POW], promoted).computed;
  const Value result = program_.add(kConstantPower, {cast(cast(base, promoted), computed).value});
  program_.code[result].bytes = Constant::of(power).bytes;
  return cast({result}, promoted);
}

/// Where shapes count, a result that ignores its input must still get its shape from that.
Term Builder::in_shape_of(Term input, Term constant) {
  return shapes_ ? apply(TB_OP_WHERE, {number(Number::of_bool(false)), input, constant})
                 : Term{constant.value};
}

Term Builder::emit(const OpInfo& info, const Terms& inputs, DType promoted) {
  const Signature signature = signature_of(info, promoted);
  if (info.op == TB_OP_IMAG && !is_kind(promoted, kComplexKind))
    return in_shape_of(inputs[0], {program_.constant({promoted})});

  detail::SmallVector<Value, kMaxOpInputs> arguments;
  for (int i = 0; i < info.inputs; ++i) {
    Term input = inputs[i];
    if (info.rule == Rule::kSelect && i == 0) {
      input = cast(input, DType::kBool);
    } else if (i >= info.required_inputs()) {
      input = cast(input, signature.computed);  // a slope keeps the precision in which it is used
    } else {
      // A lower bound below the dtype's range, or an upper one above it, is no bound and no error.
      const bool is_no_bound =
          info.op == TB_OP_CLIP && i > 0 && side_of(input, promoted) == (i == 1 ? -1 : 1);
      input = cast(cast(input, promoted, is_no_bound), signature.computed);
    }
    arguments.push_back(input.value);
  }
  const Value result = signature.is_identity
                           ? arguments[0]
                           : program_.add(signature.op, signature.produced, arguments);
  return cast({result}, signature.result);
}

Program Builder::finish(std::span<const Term> results) const {
  Values values;
  for (const Term result : results) values.push_back(result.value);
  return extract(program_, values);
}

}  // namespace tblob::core
