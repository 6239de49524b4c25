// Writes each reduction and scan with the three instructions that combine elements, and casts and
// arithmetic around them. So `mean(x)` and `var(x)` share their sum, as any equal values do.
#include <limits>

#include "program/builder.hpp"

namespace tblob::core {
namespace {

/// No call on more elements would end, and below it sizes in bytes cannot overflow.
constexpr std::int64_t kMostReduced = std::int64_t{1} << 52;

DType in_single(DType dtype) {
  return is_kind(dtype, kComplexKind) ? DType::kComplex64 : DType::kFloat32;
}
DType in_double(DType dtype) {
  return is_kind(dtype, kComplexKind) ? DType::kComplex128 : DType::kFloat64;
}
/// Whether its parts are float32 or a narrower float.
bool is_single_or_less(DType dtype) {
  return is_kind(dtype, kInexact) && dtype != in_double(dtype);
}

/// The dtype in which elements are combined.
DType combined_as(DType dtype, tb_op op) {
  const bool is_extreme = op == TB_OP_MINIMUM || op == TB_OP_MAXIMUM;
  if (is_kind(dtype, kWhole)) {
    if (is_extreme) return dtype == DType::kBool ? DType::kUInt8 : dtype;
    return integer_of(8, !is_kind(dtype, kUnsignedKind));
  }
  // A product's error grows with its length in any order.
  if (op == TB_OP_MULTIPLY) return in_double(dtype);
  return is_narrow_float(dtype) ? DType::kFloat32 : dtype;
}

}  // namespace

Term Builder::reduce(const Reduction& reduction, Term term) {
  const Term given = cast(term, reduction.dtype.value_or(dtype(term)));
  require_castable(dtype(given));
  const Term x = cast(given, as_operand(dtype(given)));
  const AxisSet axes = reduction.axes_in(layout(x));
  if (layout(x).count() > kMostReduced) {
    detail::fail(TB_ERROR_OVERFLOW, "shape ", layout(x).shape, " has too many elements for ",
                 reduction.info().name);
  }
  const Term kept = reduce_keeping_axes(reduction, x, axes);
  if (reduction.include_initial) return with_initial(kept, reduction.info().combiner, axes);
  if (reduction.keepdims || reduction.info().is_scan) return kept;
  return view(kept, detail::keep_axes(layout(kept), ~axes));
}

Term Builder::with_initial(Term scan, tb_op op, AxisSet axes) {
  const int axis = std::countr_zero(axes);
  Layout first = layout(scan);
  first.shape[axis] = 1;
  first.strides = Strides(first.shape.size(), 0);
  const Term identity = cast(number(Number::of_integer(op == TB_OP_MULTIPLY ? 1 : 0)), dtype(scan));
  return join_along(axis, Terms{view(identity, first), scan});
}

Term Builder::reduce_keeping_axes(const Reduction& reduction, Term x, AxisSet axes) {
  const ReductionInfo& info = reduction.info();
  const DType given = dtype(x);
  const auto require = [&](bool holds) {
    if (!holds) detail::fail(TB_ERROR_DTYPE, info.name, " is not defined for ", given);
  };
  const DType inexact = is_kind(given, kWhole) ? DType::kFloat64 : given;
  switch (reduction.kind) {
    case TB_REDUCE_MEAN:
    case TB_REDUCE_VAR:
    case TB_REDUCE_STD: {
      require(!reduction.dtype || given == inexact);
      if (reduction.kind == TB_REDUCE_MEAN) return cast(mean(x, axes), inexact);
      const Term var = variance(x, axes, reduction.correction);
      return cast(reduction.kind == TB_REDUCE_STD ? apply(TB_OP_SQRT, {var}) : var,
                  part_of(inexact));
    }
    case TB_REDUCE_MIN:
    case TB_REDUCE_MAX:
    case TB_REDUCE_ARGMIN:
    case TB_REDUCE_ARGMAX:
      require(!is_kind(given, kComplexKind));
      if (Domain{layout(x).shape}.count(axes) == 0) {
        detail::fail(TB_ERROR_SHAPE, info.name, " of no elements has no value: shape ",
                     layout(x).shape, " is empty along a reduced axis");
      }
      if (reduction.kind >= TB_REDUCE_ARGMIN) return combine(kLocate, info.combiner, x, axes);
      return cast(combine(kReduce, info.combiner, x, axes), given);
    case TB_REDUCE_ANY:
    case TB_REDUCE_ALL:
    case TB_REDUCE_COUNT_NONZERO: {
      const Term truths = is_kind(given, kComplexKind)
                              ? apply(TB_OP_NOT_EQUAL, {x, number(Number::of_integer(0))})
                              : cast(x, DType::kBool);
      const Term result = combine(kReduce, info.combiner, truths, axes);
      return info.combiner == TB_OP_ADD ? result : cast(result, DType::kBool);
    }
    default: return accumulate(reduction, x, axes);
  }
}

Term Builder::combine(Opcode opcode, tb_op op, Term x, AxisSet axes, bool is_rough) {
  const DType combined = combined_as(dtype(x), op);
  const Value result =
      program_.add(opcode, opcode == kLocate ? DType::kInt64 : combined, {cast(x, combined).value});
  program_.code[result].set_axes(axes, is_rough, op);
  return {result};
}

/// A sum or a product, whole or running.
Term Builder::accumulate(const Reduction& reduction, Term x, AxisSet axes) {
  const ReductionInfo& info = reduction.info();
  const Term result = combine(info.is_scan ? kScan : kReduce, info.combiner, x, axes);
  return is_kind(dtype(x), kWhole) && !reduction.dtype ? result : cast(result, dtype(x));
}

/// NaN where the correction leaves no elements.
Term Builder::over_count(Term sum, std::int64_t count, double correction) {
  const double divisor = static_cast<double>(count) - correction;
  return with_real(TB_OP_DIVIDE, sum,
                   divisor > 0 ? divisor : std::numeric_limits<double>::quiet_NaN());
}

Term Builder::with_real(tb_op op, Term x, double real) {
  return apply(op, {x, number(Number::of_real(real))});
}

/// In float64, where no sum of narrower floats overflows.
Term Builder::mean(Term x, AxisSet axes) {
  const DType given = dtype(x);
  const std::int64_t count = Domain{layout(x).shape}.count(axes);
  // The kernels widen float32 as they add it, so narrower floats go by way of that.
  if (is_single_or_less(given)) x = cast(cast(x, in_single(given)), in_double(given));
  // Integers are added as they are while their sum is sure to fit, which is exact and quicker.
  if (is_kind(given, kIntegers) && std::bit_width<std::uint64_t>(count) + 8 * itemsize(given) >= 64)
    x = cast(x, DType::kFloat64);
  return over_count(combine(kReduce, TB_OP_ADD, x, axes, is_single_or_less(given)), count, 0);
}

/// In float64, which holds the square of any float32.
Term Builder::squared_size(Term x) {
  const auto square_of = [&](tb_op part) {
    return apply(TB_OP_SQUARE, {cast(apply(part, {x}), DType::kFloat64)});
  };
  if (!is_kind(dtype(x), kComplexKind)) return square_of(TB_OP_REAL);
  return apply(TB_OP_ADD, {square_of(TB_OP_REAL), square_of(TB_OP_IMAG)});
}

/// The mean comes first, so that a large one does not cancel the digits of a small spread.
Term Builder::variance(Term x, AxisSet axes, double correction) {
  const std::int64_t count = Domain{layout(x).shape}.count(axes);
  const auto squares_around = [&](Term terms, Term centre) {
    return combine(kReduce, TB_OP_ADD, squared_size(apply(TB_OP_SUBTRACT, {terms, centre})), axes,
                   is_single_or_less(dtype(x)));
  };
  const Term centre = mean(x, axes);
  if (!is_single_or_less(dtype(x)))
    return over_count(squares_around(cast(x, dtype(centre)), centre), count, correction);

  // Distances are taken in float32, which is twice as fast, and halved so that none overflows.
  const DType single = in_single(dtype(x));
  const Term half = with_real(TB_OP_MULTIPLY, centre, 0.5);
  const Term rounded = cast(half, single);
  const Term squares = squares_around(with_real(TB_OP_MULTIPLY, cast(x, single), 0.5), rounded);
  // Rounding the centre has added the square of its error to each term.
  const Term excess =
      with_real(TB_OP_MULTIPLY, squared_size(apply(TB_OP_SUBTRACT, {half, rounded})),
                static_cast<double>(count));
  const Term exact = apply(TB_OP_RELU, {apply(TB_OP_SUBTRACT, {squares, excess})});
  return over_count(with_real(TB_OP_MULTIPLY, exact, 4), count, correction);
}

}  // namespace tblob::core
