// Everyday functions of NumPy that are a view, or a few operations.
#include <cmath>

#include "program/functions.hpp"

namespace tblob::core {
namespace {

template <class OfReal>
Symbol on_each_part(const Symbol& x, const OfReal& of_real) {
  if (!x.is(kComplexKind)) return of_real(x);
  const Symbol re = of_real(x(TB_OP_REAL));
  return x.with(x.builder().from_parts(re.term(), of_real(x(TB_OP_IMAG)).term()));
}

/// Integers round exactly, with ties to the even multiple.
Symbol rounded_integers(const Symbol& x, std::int64_t digits) {
  const DType wide = integer_of(8, x.is(kSignedKind));
  Int128 unit = 1;
  for (; digits > 0 && unit <= highest_of(wide); --digits) unit *= 10;
  if (unit > highest_of(wide)) return x * 0;
  const Number step = Number::of_integer(unit);
  const Symbol own = x.as(unit > highest_of(x.dtype()) ? wide : x.dtype());
  const Symbol quotient = own(TB_OP_FLOOR_DIVIDE, step);
  const Symbol rest = own - quotient * step + quotient(TB_OP_BITWISE_AND, 1);
  return ((quotient + (rest > Number::of_integer(unit / 2))) * step).as(x.dtype());
}

}  // namespace

Symbol split(const Function& how, const Arguments& arguments) {
  const Symbol x = arguments.first();
  const int axis = how.axis_in(x.layout(), 0);
  const Shape& sections = how.sections;
  const int part = how.result;
  if (how.has_list)
    return x.sliced(axis, part > 0 ? sections[part - 1] : 0,
                    part < std::ssize(sections) ? sections[part] : INT64_MAX);
  const std::int64_t extent = x.shape()[axis];
  if (extent % sections[0] != 0)
    detail::fail(TB_ERROR_SHAPE, "extent ", extent, " does not split into ", sections[0],
                 " equal parts");
  return x.sliced(axis, part * (extent / sections[0]), (part + 1) * (extent / sections[0]));
}

Symbol diagonal(const Function& /*how*/, const Arguments& arguments) {
  const Symbol x = arguments.first();
  const auto axis_of = [&](int parameter) {
    return static_cast<int>(std::clamp<std::int64_t>(arguments.integer(parameter, parameter - 1),
                                                     -INT32_MAX, INT32_MAX));
  };
  return x.view(tblob::diagonal(x.layout(), arguments.integer(0), axis_of(1), axis_of(2)));
}

Symbol nan_to_num(const Function& /*how*/, const Arguments& arguments) {
  const Symbol x = arguments.first().as_operand();
  if (x.is(kWhole)) return x;
  const DType part = part_of(x.dtype());
  const auto cleaned = [&](const Symbol& own) {
    const auto given = [&](int parameter, double otherwise) {
      return arguments.get(parameter, otherwise).as(part);
    };
    const Symbol infinite =
        (own > 0).choose(given(1, largest_of(part)), given(2, -largest_of(part)));
    return own(TB_OP_ISNAN).choose(given(0, 0), own(TB_OP_ISINF).choose(infinite, own));
  };
  return on_each_part(x, cleaned);
}

Symbol is_close(const Function& how, const Arguments& arguments) {
  const Symbol a = arguments.first();
  // Integers would wrap when they are subtracted.
  const Symbol b = arguments.get(0).is(kWhole) ? arguments.get(0) * 1.0 : arguments.get(0);
  const Symbol limit = b(TB_OP_ABS) * arguments.get(1, 1e-5) + arguments.get(2, 1e-8);
  const Symbol is_near = (((a - b)(TB_OP_ABS) <= limit) & b(TB_OP_ISFINITE)) | a.equals(b);
  return how.truth.value_or(false) ? is_near | (a(TB_OP_ISNAN) & b(TB_OP_ISNAN)) : is_near;
}

Symbol truncated_remainder(const Function& /*how*/, const Arguments& arguments) {
  const Symbol a = arguments.first();
  const Symbol b = arguments.get(0);
  const Symbol floored = a(TB_OP_REMAINDER, b);
  if (floored.is(kUnsignedKind)) return floored;
  if (floored.is(kSignedKind))
    return (floored(TB_OP_NOT_EQUAL, 0) & (a < 0)(TB_OP_NOT_EQUAL, b < 0))
        .choose(floored - b, floored);
  const auto promoted = [&](const Symbol& own) {
    return own.term().is_weak() ? own * 1.0 : own.as(floored.dtype());
  };
  return promoted(a)(TB_OP_ABS)(TB_OP_REMAINDER, promoted(b)(TB_OP_ABS))(TB_OP_COPYSIGN,
                                                                         promoted(a));
}

Symbol round_to_decimals(const Function& /*how*/, const Arguments& arguments) {
  const Symbol x = arguments.first();
  const std::int64_t decimals = arguments.integer(0);
  if (decimals == 0 || !is_castable(x.dtype()) || x.is(kBoolKind) ||
      (x.is(kIntegers) && decimals > 0))
    return x(TB_OP_ROUND);
  if (x.is(kIntegers)) return rounded_integers(x, -decimals);
  const auto rounded = [&](const Symbol& own) {
    const double unit = std::pow(10.0, static_cast<double>(std::abs(decimals)));
    const Symbol wide = is_narrow_float(own.dtype()) ? own.as(DType::kFloat32) : own;
    const Symbol whole = (decimals > 0 ? wide * unit : wide / unit)(TB_OP_ROUND);
    // What overflows has no such digits, and an infinite unit must not turn 0 into NaN.
    const Symbol result =
        decimals > 0 ? whole(TB_OP_ISFINITE).choose(whole / unit, wide)
                     : whole(TB_OP_ISNAN).choose(wide, whole.equals(0).choose(whole, whole * unit));
    return own.term().is_weak() ? result : result.as(as_operand(own.dtype()));
  };
  return on_each_part(x, rounded);
}

}  // namespace tblob::core
