// The builder's handling of literals and weak scalars.
#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "program/builder.hpp"
#include "program/python_numbers.hpp"

namespace tblob::core {

Term Builder::weaken(Value value, const Weak& weak) {
  weaks_.push_back(weak);
  return {value, static_cast<std::int32_t>(weaks_.size() - 1)};
}

Term Builder::number(const Number& number) {
  return weaken(program_.constant(number.to_constant()), {number});
}

Term Builder::parameter(int source, DType dtype, const void* element, const Number& value) {
  Term term = weaken(input(source, dtype).value, {value, source, std::uint64_t{1} << source});
  std::memcpy(program_.code[term.value].bytes.data(), element, itemsize(dtype));  // for pin()
  if (dtype == DType::kUInt64 && side_of(term, DType::kInt64) == 0)
    term.value = program_.cast(term.value, DType::kInt64);
  return term;
}

bool Builder::is_weak_integer(Term term) const {
  const std::optional<Number> known = term.is_weak() ? weaks_[term.weak].number : std::nullopt;
  return known && known->kind == kSignedKind;
}

void Builder::assume(int source, Int128 low, Int128 high) {
  for (Assumption& earlier : assumptions_) {
    if (earlier.source != source) continue;
    earlier = {source, std::max(low, earlier.low), std::min(high, earlier.high)};
    return;
  }
  assumptions_.push_back({source, low, high});
}

Number Builder::pin(Term term) {
  Weak& weak = weaks_[term.weak];
  for (const Weak& other : weaks_) {
    if (other.number && other.source >= 0 && (weak.parameters >> other.source & 1) != 0)
      assume(other.source, other.number->key(), other.number->key());
  }
  if (!weak.number) {
    Program part = extract(program_, {&term.value, 1});
    for (Instruction& instruction : part.code) {
      if (instruction.opcode == kInput)
        instruction = Instruction::of_constant(instruction.constant());
    }
    Constant result;
    evaluate_(part, {&result, 1});
    weak.number = Number::of_element(result.dtype, result.bytes.data());
  }
  return *weak.number;
}

int Builder::side_of(Term term, Int128 low, Int128 high) {
  constexpr Int128 kBeyond = 2 * kIntegerLimit;
  const Weak& weak = weaks_[term.weak];
  const Int128 value = weak.number.value_or(Number()).integer;
  const int side = (value > high ? 1 : 0) - (value < low ? 1 : 0);
  const std::array<Int128, 4> starts{-kBeyond, low, high + 1, kBeyond};
  if (weak.source >= 0) assume(weak.source, starts[side + 1], starts[side + 2] - 1);
  return side;
}

int Builder::side_of(Term term, DType dtype) {
  if (!is_weak_integer(term) || !is_kind(dtype, kIntegers)) return 0;
  return side_of(term, lowest_of(dtype), highest_of(dtype));
}

Term Builder::cast_number(Term term, DType target, bool saturate) {
  require_castable(target);
  if (is_weak_integer(term) && is_kind(target, kInexact) && !saturate) {
    const Int128 largest = Number::of_huge(std::numeric_limits<double>::max()).integer;
    if (dtype(term) == DType::kFloat64 && side_of(term, -largest, largest) != 0)
      detail::fail(TB_ERROR_OVERFLOW, "an integer is too large for any float");
  }
  const int side = side_of(term, target);
  if (side == 0) return cast({term.value}, target, saturate);
  if (!saturate)
    detail::fail(TB_ERROR_OVERFLOW, "the scalar ", pin(term), " does not fit in ", target);
  return {program_.constant(
      Constant::of_integer(target, side < 0 ? lowest_of(target) : highest_of(target)))};
}

Term Builder::from_parts(Term re, Term im) {
  const Value value = program_.add(kFromParts, complex_of(dtype(re)), {re.value, im.value});
  if (!re.is_weak() || !im.is_weak()) return {value};
  return weaken(value, {.number = std::nullopt,
                        .parameters = weaks_[re.weak].parameters | weaks_[im.weak].parameters});
}

Kinds Builder::weak_kind(Term term) const {
  return is_weak_integer(term) ? kSignedKind : kind_of(dtype(term));
}

/// Nothing where a kernel's result is Python's too.
std::optional<Term> Builder::fold_as_python(const OpInfo& info, Terms inputs) {
  const tb_op op = info.op;
  const bool are_literals =
      std::all_of(inputs.begin(), inputs.end(), [&](Term term) { return is_literal(term); });
  if (op == TB_OP_WHERE) {
    const bool picks = are_literals || (is_weak_integer(inputs[1]) && is_weak_integer(inputs[2]));
    if (!picks) return std::nullopt;
    const Number condition = pin(inputs[0]);
    return inputs[condition.integer != 0 || condition.re != 0 || condition.im != 0 ? 1 : 2];
  }
  Kinds kinds = 0;
  for (const Term input : inputs) kinds |= weak_kind(input);
  if ((kinds & kComplexKind) != 0) return std::nullopt;
  if (info.rule == Rule::kCompare && (kinds & kSignedKind) != 0)
    return number(Number::of_bool(compare_numbers(op, pin(inputs[0]), pin(inputs[1]))));
  if (op == TB_OP_POW && are_literals && (kinds >= kFloatKind || pin(inputs[1]).integer < 0))
    return number(real_power(pin(inputs[0]), pin(inputs[1])));
  if (kinds >= kFloatKind || info.rule == Rule::kFloat) return std::nullopt;
  if (op == TB_OP_CLIP)
    return apply(TB_OP_MINIMUM, {apply(TB_OP_MAXIMUM, {inputs[0], inputs[1]}), inputs[2]});
  // Truth values that a caller passes combine as NumPy's do. In text, arithmetic counts with them.
  const bool stays_bool = op == TB_OP_BITWISE_AND || op == TB_OP_BITWISE_OR ||
                          op == TB_OP_BITWISE_XOR || op == TB_OP_MINIMUM || op == TB_OP_MAXIMUM;
  if (kinds == kBoolKind && (stays_bool || !are_literals)) return std::nullopt;
  // A quotient of floats is as good, and serves other values of the parameters too.
  constexpr Int128 kExact = Int128{1} << 53;
  if (op == TB_OP_DIVIDE && side_of(inputs[0], -kExact, kExact) == 0 &&
      side_of(inputs[1], -kExact, kExact) == 0)
    return std::nullopt;
  const std::optional<Number> exact = fold_integers(op, pin(inputs[0]), pin(inputs.back()));
  return exact ? std::optional(number(*exact)) : std::nullopt;
}

/// Numbers alone give a number, as in Python, so that `x * (1 / 3)` keeps the dtype of x.
Term Builder::fold_numbers(const OpInfo& info, std::span<const Term> inputs) {
  if (const std::optional<Term> exact = fold_as_python(info, inputs)) return *exact;
  Terms typed;
  std::uint64_t parameters = 0;
  for (const Term input : inputs) {
    // A large integer is a float64 here, if it fits one.
    typed.push_back(dtype(input) == DType::kFloat64 ? cast(input, DType::kFloat64)
                                                    : Term{input.value});
    parameters |= weaks_[input.weak].parameters;
  }
  if (info.op == TB_OP_POW && is_kind(dtype(inputs[0]), kWhole) && is_weak_integer(inputs[1]) &&
      pin(inputs[1]).integer < 0) {
    typed[0] = cast(typed[0], DType::kFloat64);
  }
  Term result = apply(info.op, typed);
  // Bool inputs give the narrowest integer or float, whereas Python has one of each.
  if (dtype(result) == DType::kInt8) result = cast(result, DType::kInt64);
  if (dtype(result) == DType::kFloat16) {
    typed[0] = cast(typed[0], DType::kFloat64);
    result = apply(info.op, typed);
  }
  result = weaken(result.value, {.number = std::nullopt, .parameters = parameters});
  return is_kind(dtype(result), kWhole) ? number(pin(result)) : result;
}

}  // namespace tblob::core
