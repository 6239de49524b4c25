// An operation on any dtypes, as casts around a kernel.
#include <algorithm>
#include <limits>

#include "program/builder.hpp"

namespace tblob::core {

Value Builder::apply(tb_op op, std::span<const Value> inputs) {
  const OpInfo& info = op_info(op);
  if (const std::string complaint = arity_complaint(info, std::ssize(inputs)); !complaint.empty()) {
    detail::fail(TB_ERROR_ARGUMENT, complaint);
  }
  Values all = inputs;
  while (std::ssize(all) < info.inputs) {
    all.push_back(
        number(Number::of_real(info.traits.defaults[all.size() - info.required_inputs()])));
  }
  if (std::all_of(all.begin(), all.end(), [&](Value v) { return is_weak(v); }))
    return fold_numbers(info, all);

  const DType type = compute_dtype(info, inputs);
  if (info.rule == Rule::kCompare) {
    if (const std::optional<Value> exact = compare_exactly(info, all[0], all[1], type))
      return *exact;
  }
  if (op == TB_OP_POW && is_weak(all[1])) {
    const Number& exponent = number_of(all[1]);
    if (exponent.integer == 2 || (exponent.re == 2 && exponent.im == 0)) {
      return apply(TB_OP_SQUARE, {cast(all[0], type)});
    }
  }
  return lower(info, all, type);
}

/// Numbers alone give a number, as in Python, so that `x * (1 / 3)` keeps the dtype of x.
Value Builder::fold_numbers(const OpInfo& info, std::span<const Value> inputs) {
  detail::SmallVector<Number, kMaxOpInputs> numbers;
  Values typed;
  for (const Value input : inputs) {
    numbers.push_back(number_of(input));
    typed.push_back(constant(numbers.back().to_constant()));
  }
  if (const std::optional<Number> exact = fold_integers(info.op, numbers)) return number(*exact);
  if (info.op == TB_OP_POW && numbers[1].integer < 0 && numbers[0].kind < kFloatKind) {
    typed[0] = cast(typed[0], DType::kFloat64);
  }
  Value result = apply(info.op, typed);
  if (dtype(result) == DType::kInt8) result = cast(result, DType::kInt64);  // from bool inputs
  if (dtype(result) == DType::kFloat16) {
    typed[0] = cast(typed[0], DType::kFloat64);
    result = apply(info.op, typed);
  }
  return number(Number::of_element(dtype(result), constants_[node(result).index].bytes.data()));
}

DType Builder::compute_dtype(const OpInfo& info, std::span<const Value> inputs) const {
  Promotion promotion;
  for (int i = info.rule == Rule::kSelect ? 1 : 0; i < std::ssize(inputs); ++i) {
    if (!is_weak(inputs[i])) {
      promotion.add(dtype(inputs[i]));
    } else if (i < info.required_inputs()) {
      promotion.add_weak(number_of(inputs[i]).kind);
    }
  }
  const DType common = promotion.common();
  switch (info.rule) {
    case Rule::kNumber: return common == DType::kBool ? DType::kInt8 : common;
    case Rule::kFloat: return promotion.floating();
    case Rule::kQuotient: return is_kind(common, kWhole) ? DType::kFloat64 : common;
    case Rule::kClassify: return is_kind(common, kWhole) ? DType::kFloat32 : common;
    case Rule::kLogical: return DType::kBool;
    default: return common;
  }
}

/// For the two cases in which the promoted dtype cannot hold both sides.
std::optional<Value> Builder::compare_exactly(const OpInfo& info, Value a, Value b, DType common) {
  const std::array<Value, 2> sides{a, b};
  for (const int side : {0, 1}) {
    const Value self = sides[side];
    const Value other = sides[1 - side];
    const auto compare = [&](Value for_self, Value for_other) {
      return side == 0 ? apply(info.op, {for_self, for_other})
                       : apply(info.op, {for_other, for_self});
    };
    if (is_weak(self) && !number_of(self).fits(common)) {
      const double infinity = std::numeric_limits<double>::infinity();
      return compare(number(Number::of_real(number_of(self).integer < 0 ? -infinity : infinity)),
                     other);
    }
    if (!is_weak(self) && !is_weak(other) && is_kind(dtype(self), kSignedKind) &&
        dtype(other) == DType::kUInt64) {
      const Value zero = number(Number::of_integer(0));
      const Value if_negative = compare(number(Number::of_integer(-1)), zero);
      return apply(TB_OP_WHERE, {apply(TB_OP_LESS, {self, zero}), if_negative,
                                 compare(cast(self, DType::kUInt64), other)});
    }
  }
  return std::nullopt;
}

Value Builder::lower(const OpInfo& info, Values inputs, DType type) {
  if (type == DType::kBool && info.traits.on_bool >= 0) return apply(info.traits.on_bool, inputs);
  if (info.op == TB_OP_IMAG && !is_kind(type, kComplexKind)) return constant({type});
  const bool is_identity = is_kind(type, info.traits.identity_on);

  // Bool is compared and selected as bytes of 0 or 1; narrow floats compute in float32.
  DType wide = type;
  if (kernels_.ops[info.op][type].run == nullptr) {
    const bool on_bytes = is_identity || info.rule == Rule::kCompare || info.inputs == kMaxOpInputs;
    if (type == DType::kBool && on_bytes) wide = DType::kUInt8;
    if (is_narrow_float(type) && !is_identity) wide = DType::kFloat32;
  }
  const OpKernel kernel = kernels_.ops[info.op][wide];
  if (kernel.run == nullptr && !is_identity)
    detail::fail(TB_ERROR_DTYPE, info.name, " is not defined for ", type);

  for (int i = 0; i < info.inputs; ++i) {
    Value& input = inputs[i];
    if (info.rule == Rule::kSelect && i == 0) {
      input = cast(input, DType::kBool);
    } else if (i >= info.required_inputs()) {
      input = cast(input, wide);  // a parameter keeps the precision in which it is used
    } else {
      // A lower bound below the dtype's range, or an upper one above it, is no bound and no error.
      const bool is_bound = info.op == TB_OP_CLIP && is_weak(input) && is_kind(type, kIntegers) &&
                            i == (number_of(input).integer < 0 ? 1 : 2);
      input = cast(cast(input, type, is_bound), wide);
    }
  }
  const Value result =
      is_identity ? inputs[0] : emit(kernel.run, kernel.result, inputs, info.traits.cost);
  if (!is_identity) nodes_[at(result)].op = info.op;
  return wide != type && dtype(result) == wide ? cast(result, type) : result;
}

}  // namespace tblob::core
