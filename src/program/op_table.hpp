// The one table of operations, with their type rules. type_rules.hpp applies them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "program/promotion.hpp"

namespace tblob::core {

inline constexpr int kOpCount = TB_OP_FMAX + 1;

/// How the dtype to which an operation's inputs are promoted follows from their common dtype.
enum class Rule : std::uint8_t {
  kCommon,    ///< That dtype.
  kNumber,    ///< That dtype, but int8 for bool.
  kFloat,     ///< The narrowest float that holds each input.
  kQuotient,  ///< That dtype, but float64 for bool and integers.
  kCompare,   ///< As kCommon, but exact for any two integers. The result is bool.
  kClassify,  ///< A float. The result is bool.
  kLogical,   ///< Bool.
  kSelect,    ///< Bool for the first input, kCommon among the others.
};

inline constexpr int kMaxOpInputs = 3;

struct OpTraits {
  int cost = 1;               ///< The time per vector, in units of an addition's.
  tb_op on_bool = -1;         ///< The operation that stands in for this one on bool.
  Kinds identity_on = 0;      ///< The kinds of dtype that it leaves as they are.
  bool gives_real = false;    ///< On complex inputs, the result has the dtype of their parts.
  bool keeps_format = false;  ///< It works on a narrow float's own bits, and not in float32.
  int optional = 0;           ///< How many of the last inputs are parameters with defaults.
  std::array<double, 2> defaults{};
  std::array<std::string_view, 2>
      keywords{};  ///< By which text may give the inputs after the first.
};

struct OpInfo {
  tb_op op;
  std::string_view name;
  int inputs;
  Rule rule;
  Kinds kinds;  ///< The kinds of promoted dtype for which it is defined.
  OpTraits traits{};

  constexpr int required_inputs() const { return inputs - traits.optional; }
};

// clang-format off
inline constexpr std::array<OpInfo, kOpCount> kOps{{
    {TB_OP_ADD, "add", 2, Rule::kCommon, kAllKinds, {.on_bool = TB_OP_LOGICAL_OR}},
    {TB_OP_SUBTRACT, "subtract", 2, Rule::kCommon, kNumbers},
    {TB_OP_MULTIPLY, "multiply", 2, Rule::kCommon, kAllKinds, {.on_bool = TB_OP_LOGICAL_AND}},
    {TB_OP_DIVIDE, "divide", 2, Rule::kQuotient, kInexact, {.cost = 4}},
    {TB_OP_FLOOR_DIVIDE, "floor_divide", 2, Rule::kNumber, kRealNumbers, {.cost = 8}},
    {TB_OP_REMAINDER, "remainder", 2, Rule::kNumber, kRealNumbers, {.cost = 8}},
    {TB_OP_POW, "pow", 2, Rule::kNumber, kNumbers, {.cost = 24}},
    {TB_OP_NEGATIVE, "negative", 1, Rule::kCommon, kNumbers},
    {TB_OP_POSITIVE, "positive", 1, Rule::kCommon, kNumbers, {.identity_on = kNumbers}},
    {TB_OP_ABS, "abs", 1, Rule::kCommon, kAllKinds, {.identity_on = kBoolKind | kUnsignedKind, .gives_real = true}},
    {TB_OP_SIGN, "sign", 1, Rule::kCommon, kNumbers},
    {TB_OP_SQUARE, "square", 1, Rule::kNumber, kNumbers},
    {TB_OP_RECIPROCAL, "reciprocal", 1, Rule::kNumber, kNumbers, {.cost = 4}},
    {TB_OP_SQRT, "sqrt", 1, Rule::kFloat, kInexact, {.cost = 4}},
    {TB_OP_RSQRT, "rsqrt", 1, Rule::kFloat, kFloatKind, {.cost = 4}},
    {TB_OP_MINIMUM, "minimum", 2, Rule::kCommon, kNotComplex, {.on_bool = TB_OP_LOGICAL_AND}},
    {TB_OP_MAXIMUM, "maximum", 2, Rule::kCommon, kNotComplex, {.on_bool = TB_OP_LOGICAL_OR}},
    {TB_OP_CLIP, "clip", 3, Rule::kCommon, kNotComplex, {.keywords = {"min", "max"}}},
    {TB_OP_WHERE, "where", 3, Rule::kSelect, kAllKinds, {.keeps_format = true}},
    {TB_OP_CEIL, "ceil", 1, Rule::kCommon, kNotComplex, {.identity_on = kWhole}},
    {TB_OP_FLOOR, "floor", 1, Rule::kCommon, kNotComplex, {.identity_on = kWhole}},
    {TB_OP_TRUNC, "trunc", 1, Rule::kCommon, kNotComplex, {.identity_on = kWhole}},
    {TB_OP_ROUND, "round", 1, Rule::kCommon, kAllKinds, {.identity_on = kWhole}},
    {TB_OP_COPYSIGN, "copysign", 2, Rule::kFloat, kFloatKind},
    {TB_OP_NEXTAFTER, "nextafter", 2, Rule::kFloat, kFloatKind, {.cost = 4, .keeps_format = true}},
    {TB_OP_REAL, "real", 1, Rule::kCommon, kAllKinds, {.identity_on = kNotComplex, .gives_real = true}},
    {TB_OP_IMAG, "imag", 1, Rule::kCommon, kAllKinds, {.gives_real = true}},
    {TB_OP_CONJ, "conj", 1, Rule::kNumber, kNumbers, {.identity_on = kNotComplex}},
    {TB_OP_EQUAL, "equal", 2, Rule::kCompare, kAllKinds},
    {TB_OP_NOT_EQUAL, "not_equal", 2, Rule::kCompare, kAllKinds},
    {TB_OP_LESS, "less", 2, Rule::kCompare, kNotComplex},
    {TB_OP_LESS_EQUAL, "less_equal", 2, Rule::kCompare, kNotComplex},
    {TB_OP_GREATER, "greater", 2, Rule::kCompare, kNotComplex},
    {TB_OP_GREATER_EQUAL, "greater_equal", 2, Rule::kCompare, kNotComplex},
    {TB_OP_ISFINITE, "isfinite", 1, Rule::kClassify, kInexact},
    {TB_OP_ISINF, "isinf", 1, Rule::kClassify, kInexact},
    {TB_OP_ISNAN, "isnan", 1, Rule::kClassify, kInexact},
    {TB_OP_SIGNBIT, "signbit", 1, Rule::kClassify, kFloatKind},
    {TB_OP_LOGICAL_AND, "logical_and", 2, Rule::kLogical, kBoolKind},
    {TB_OP_LOGICAL_OR, "logical_or", 2, Rule::kLogical, kBoolKind},
    {TB_OP_LOGICAL_XOR, "logical_xor", 2, Rule::kLogical, kBoolKind},
    {TB_OP_LOGICAL_NOT, "logical_not", 1, Rule::kLogical, kBoolKind},
    {TB_OP_BITWISE_AND, "bitwise_and", 2, Rule::kCommon, kWhole, {.on_bool = TB_OP_LOGICAL_AND}},
    {TB_OP_BITWISE_OR, "bitwise_or", 2, Rule::kCommon, kWhole, {.on_bool = TB_OP_LOGICAL_OR}},
    {TB_OP_BITWISE_XOR, "bitwise_xor", 2, Rule::kCommon, kWhole, {.on_bool = TB_OP_LOGICAL_XOR}},
    {TB_OP_BITWISE_INVERT, "bitwise_invert", 1, Rule::kCommon, kWhole, {.on_bool = TB_OP_LOGICAL_NOT}},
    {TB_OP_BITWISE_LEFT_SHIFT, "bitwise_left_shift", 2, Rule::kNumber, kIntegers},
    {TB_OP_BITWISE_RIGHT_SHIFT, "bitwise_right_shift", 2, Rule::kNumber, kIntegers},
    {TB_OP_EXP, "exp", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_EXPM1, "expm1", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_LOG, "log", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_LOG1P, "log1p", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_LOG2, "log2", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_LOG10, "log10", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_LOGADDEXP, "logaddexp", 2, Rule::kFloat, kFloatKind, {.cost = 24}},
    {TB_OP_SIN, "sin", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_COS, "cos", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_TAN, "tan", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_ASIN, "asin", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_ACOS, "acos", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_ATAN, "atan", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_ATAN2, "atan2", 2, Rule::kFloat, kFloatKind, {.cost = 24}},
    {TB_OP_HYPOT, "hypot", 2, Rule::kFloat, kFloatKind, {.cost = 8}},
    {TB_OP_SINH, "sinh", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_COSH, "cosh", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_TANH, "tanh", 1, Rule::kFloat, kInexact, {.cost = 8}},
    {TB_OP_ASINH, "asinh", 1, Rule::kFloat, kInexact, {.cost = 24}},
    {TB_OP_ACOSH, "acosh", 1, Rule::kFloat, kInexact, {.cost = 24}},
    {TB_OP_ATANH, "atanh", 1, Rule::kFloat, kInexact, {.cost = 24}},
    {TB_OP_ERF, "erf", 1, Rule::kFloat, kFloatKind, {.cost = 24}},
    {TB_OP_RELU, "relu", 1, Rule::kCommon, kRealNumbers, {.identity_on = kUnsignedKind}},
    {TB_OP_LEAKY_RELU, "leaky_relu", 2, Rule::kFloat, kFloatKind, {.optional = 1, .defaults = {0.01}, .keywords = {"slope"}}},
    {TB_OP_ELU, "elu", 2, Rule::kFloat, kFloatKind, {.cost = 8, .optional = 1, .defaults = {1}, .keywords = {"alpha"}}},
    {TB_OP_SIGMOID, "sigmoid", 1, Rule::kFloat, kFloatKind, {.cost = 8}},
    {TB_OP_HARD_SIGMOID, "hard_sigmoid", 1, Rule::kFloat, kFloatKind, {.cost = 4}},
    {TB_OP_SOFTPLUS, "softplus", 3, Rule::kFloat, kFloatKind, {.cost = 24, .optional = 2, .defaults = {1, 20}, .keywords = {"beta", "threshold"}}},
    {TB_OP_SOFTSIGN, "softsign", 1, Rule::kFloat, kFloatKind, {.cost = 4}},
    {TB_OP_SILU, "silu", 1, Rule::kFloat, kFloatKind, {.cost = 8}},
    {TB_OP_GELU, "gelu", 1, Rule::kFloat, kFloatKind, {.cost = 24}},
    {TB_OP_GELU_TANH, "gelu_tanh", 1, Rule::kFloat, kFloatKind, {.cost = 8}},
    {TB_OP_FMIN, "fmin", 2, Rule::kCommon, kNotComplex, {.cost = 2, .on_bool = TB_OP_LOGICAL_AND}},
    {TB_OP_FMAX, "fmax", 2, Rule::kCommon, kNotComplex, {.cost = 2, .on_bool = TB_OP_LOGICAL_OR}},
}};
// clang-format on

static_assert(
    [] {
      tb_op next = 0;
      return std::all_of(kOps.begin(), kOps.end(),
                         [&](const OpInfo& row) { return row.op == next++; });
    }(),
    "rows are in the order of their numbers");

inline const OpInfo& op_info(tb_op op) {
  if (op < 0 || op >= kOpCount)
    detail::fail(TB_ERROR_ARGUMENT, "there is no operation number ", op);
  return kOps[op];
}

inline std::optional<tb_op> find_op(std::string_view name) {
  for (const OpInfo& row : kOps) {
    if (row.name == name) return row.op;
  }
  return std::nullopt;
}

/// Such as "add takes 2 inputs, not 3"; empty if `count` is right.
inline std::string arity_complaint(const OpInfo& info, std::int64_t count) {
  if (count >= info.required_inputs() && count <= info.inputs) return {};
  return detail::concat(
      info.name, " takes ",
      info.traits.optional > 0 ? detail::concat(info.required_inputs(), " to ") : "", info.inputs,
      info.inputs == 1 ? " input, not " : " inputs, not ", count);
}

}  // namespace tblob::core
