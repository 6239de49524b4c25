// Writes each reduction and scan with the three instructions that combine elements, and casts and
// arithmetic around them. So `mean(x)` and `var(x)` share their sum, as any equal values do.
#include <limits>

#include "program/symbol.hpp"

namespace tblob::core {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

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

/// In float64, which holds the square of any float32.
Symbol squared_size(const Symbol& x) {
  const auto square_of = [&](tb_op part) { return x(part).as(DType::kFloat64)(TB_OP_SQUARE); };
  return x.is(kComplexKind) ? square_of(TB_OP_REAL) + square_of(TB_OP_IMAG) : square_of(TB_OP_REAL);
}

/// One reduction of one value. Its results keep the reduced axes.
class Statistic {
 public:
  Statistic(const Reduction& how, const Symbol& x, AxisSet axes, std::span<const Term> extras)
      : how_(how), info_(how.info()), x_(x), axes_(axes), count_(Domain{x.shape()}.count(axes)) {
    if (how.has_where) kept_ = x.with(extras[0]).as(DType::kBool).broadcast_like(x.layout());
    if (how.has_initial) {
      initial_ = x.with(extras.back());
      if (initial_->layout().ndim() > 0)
        detail::fail(TB_ERROR_SHAPE, "initial is one value, and not of shape ", initial_->shape());
    }
    if (info_.plain >= 0 && x.is(kInexact)) kept_ = kept_ ? *kept_ & x.equals(x) : x.equals(x);
  }

  Symbol result() const {
    const DType inexact = x_.is(kWhole) ? DType::kFloat64 : x_.dtype();
    switch (const tb_reduction kind = info_.plain >= 0 ? info_.plain : how_.kind; kind) {
      case TB_REDUCE_MEAN:
      case TB_REDUCE_VAR:
      case TB_REDUCE_STD:
        require(!how_.dtype || x_.dtype() == inexact);
        if (kind == TB_REDUCE_MEAN) return mean().as(inexact);
        return (kind == TB_REDUCE_STD ? variance()(TB_OP_SQRT) : variance()).as(part_of(inexact));
      case TB_REDUCE_MIN:
      case TB_REDUCE_MAX: return extreme();
      case TB_REDUCE_ARGMIN:
      case TB_REDUCE_ARGMAX: require_extreme(); return combine(kLocate, info_.combiner, x_);
      case TB_REDUCE_ANY:
      case TB_REDUCE_ALL:
      case TB_REDUCE_COUNT_NONZERO: return of_truths();
      case TB_REDUCE_LOGSUMEXP:
      case TB_REDUCE_SOFTMAX:
      case TB_REDUCE_LOG_SOFTMAX:
        require(!x_.is(kComplexKind));
        return of_exponentials(x_.as(is_narrow_float(inexact) ? DType::kFloat32 : inexact))
            .as(inexact);
      default: return accumulated();
    }
  }

 private:
  void require(bool holds) const {
    if (!holds) detail::fail(TB_ERROR_DTYPE, info_.name, " is not defined for ", x_.dtype());
  }
  void require_extreme() const {
    require(!x_.is(kComplexKind));
    if (count_ == 0 && !initial_) {
      detail::fail(TB_ERROR_SHAPE, info_.name, " of no elements has no value: shape ", x_.shape(),
                   " is empty along a reduced axis");
    }
  }

  /// `filler` stands in for the elements that are left out.
  Symbol kept_of(const Symbol& terms, const Symbol::Operand& filler) const {
    if (!kept_) return terms;
    return kept_->choose(terms, terms.with(filler).as(terms.dtype()));
  }

  Symbol combine(Opcode opcode, tb_op op, const Symbol& terms, bool is_rough = false) const {
    const DType combined = combined_as(terms.dtype(), op);
    return x_.with(x_.builder().add(opcode, opcode == kLocate ? DType::kInt64 : combined,
                                    {terms.as(combined).value()}, axes_, is_rough, op));
  }
  Symbol sum(const Symbol& terms, bool is_rough = false) const {
    return combine(kReduce, TB_OP_ADD, terms, is_rough);
  }
  /// One value, in the shape of a result.
  Symbol everywhere(const Symbol& value) const { return value.broadcast_like(sum(x_).layout()); }

  /// A sum or a product, whole or running.
  Symbol accumulated() const {
    const tb_op op = info_.combiner;
    const bool is_rough = op == TB_OP_MULTIPLY && !info_.is_scan() && x_.is(kFloatKind) &&
                          is_single_or_less(x_.dtype());
    const Symbol terms = kept_of(is_rough ? x_.as(DType::kFloat32) : x_, op == TB_OP_ADD ? 0 : 1);
    Symbol result = combine(info_.is_scan() ? kScan : kReduce, op, terms, is_rough);
    if (initial_) result = result(op, initial_->as(result.dtype()));
    return x_.is(kWhole) && !how_.dtype ? result : result.as(x_.dtype());
  }

  Symbol of_truths() const {
    const Symbol truths = x_.is(kComplexKind) ? x_(TB_OP_NOT_EQUAL, 0) : x_.as(DType::kBool);
    const Symbol result =
        combine(kReduce, info_.combiner, kept_of(truths, how_.kind == TB_REDUCE_ALL ? 1 : 0));
    return info_.combiner == TB_OP_ADD ? result : result.as(DType::kBool);
  }

  Symbol extreme() const {
    require_extreme();
    const tb_op op = info_.combiner;
    if (initial_) {
      const Symbol start = initial_->as(x_.dtype());
      if (count_ == 0) return everywhere(start);
      return combine(kReduce, op, kept_of(x_, start)).as(x_.dtype())(op, start);
    }
    if (how_.has_where)
      detail::fail(TB_ERROR_ARGUMENT, info_.name,
                   " with where needs initial, for the case that no element is chosen");
    const tb_op skipping = op == TB_OP_MINIMUM ? TB_OP_FMIN : TB_OP_FMAX;
    return combine(kReduce, kept_ ? skipping : op, x_).as(x_.dtype());
  }

  /// How many elements each result has, as a float64 or a number.
  Symbol count() const {
    return kept_ ? sum(*kept_).as(DType::kFloat64) : x_.with(static_cast<double>(count_));
  }
  /// NaN where the correction leaves no elements.
  Symbol over_count(const Symbol& total, double correction) const {
    if (!kept_) {
      const double divisor = static_cast<double>(count_) - correction;
      return total / (divisor > 0 ? divisor : kNaN);
    }
    const Symbol divisor = count() - correction;
    return total / (divisor > 0).choose(divisor, kNaN);
  }

  /// In float64, where no sum of narrower floats overflows.
  Symbol mean() const {
    const DType given = x_.dtype();
    const bool widens = is_single_or_less(given);
    // The kernels widen float32 as they add it, so narrower floats go by way of that.
    Symbol terms = kept_of(widens ? x_.as(in_single(given)) : x_, 0);
    // Integers are added as they are while their sum is sure to fit, which is exact and quicker.
    if (widens ||
        (x_.is(kIntegers) && std::bit_width<std::uint64_t>(count_) + 8 * itemsize(given) >= 64))
      terms = terms.as(in_double(given));
    return over_count(sum(terms, widens), 0);
  }

  /// The mean comes first, so that a large one does not cancel the digits of a small spread.
  Symbol variance() const {
    const bool widens = is_single_or_less(x_.dtype());
    const auto squares_around = [&](const Symbol& terms, const Symbol& centre) {
      return sum(squared_size(kept_of(terms - centre, 0)), widens);
    };
    const Symbol centre = mean();
    if (!widens) return over_count(squares_around(x_.as(centre.dtype()), centre), how_.correction);

    // Distances are taken in float32, which is twice as fast, and halved so that none overflows.
    const DType single = in_single(x_.dtype());
    const Symbol half = centre * 0.5;
    const Symbol rounded = half.as(single);
    const Symbol squares = squares_around(x_.as(single) * 0.5, rounded);
    // Rounding the centre has added the square of its error to each term.
    const Symbol excess = squared_size(half - rounded) * count();
    return over_count((squares - excess)(TB_OP_RELU)*4.0, how_.correction);
  }

  /// The greatest element is taken off first, so that no exponential overflows.
  Symbol of_exponentials(const Symbol& given) const {
    const bool is_total = how_.kind == TB_REDUCE_LOGSUMEXP;
    if (count_ == 0) return is_total ? everywhere(given.with(-kInfinity)) : given;
    const Symbol terms = kept_of(given, -kInfinity);
    Symbol greatest = combine(kReduce, TB_OP_MAXIMUM, terms);
    if (is_total) greatest = greatest(TB_OP_ISFINITE).choose(greatest, 0);
    const Symbol shifted = terms - greatest;
    const Symbol exponentials = shifted(TB_OP_EXP);
    const Symbol total = sum(exponentials);
    if (is_total) return total(TB_OP_LOG) + greatest;
    if (how_.kind == TB_REDUCE_LOG_SOFTMAX) return kept_of(shifted - total(TB_OP_LOG), -kInfinity);
    return kept_of(exponentials * total(TB_OP_RECIPROCAL), 0);
  }

  const Reduction& how_;
  const ReductionInfo& info_;
  Symbol x_;
  AxisSet axes_;
  std::int64_t count_;
  std::optional<Symbol> kept_;  ///< Which elements count, unless all do. It has the shape of x_.
  std::optional<Symbol> initial_;
};

}  // namespace

Term Builder::reduce(const Reduction& reduction, Term term, std::span<const Term> extras) {
  const Symbol x = Symbol(*this, term).as(reduction.dtype.value_or(dtype(term))).as_operand();
  const AxisSet axes = reduction.axes_in(x.layout());
  require_reducible(x.layout(), reduction.info().name);
  const Term kept = Statistic(reduction, x, axes, extras).result().term();
  if (reduction.include_initial) return with_initial(kept, reduction.info().combiner, axes);
  if (reduction.keepdims || reduction.info().keeps_shape()) return kept;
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

}  // namespace tblob::core
