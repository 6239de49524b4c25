// Reductions and scans by their definitions, one element at a time in long double.
#include "tblob/handles/reductions.hpp"

#include <cfloat>
#include <cmath>

#include "reference/checks.hpp"
#include "reference/expected.hpp"

namespace tblob::reference {
namespace {

/// The elements that make one result, in logical order.
using Terms = std::vector<Scalar>;

bool is_scan(tb_reduction kind) { return kind >= TB_REDUCE_CUMULATIVE_SUM; }
bool multiplies(tb_reduction kind) {
  return kind == TB_REDUCE_PROD || kind == TB_REDUCE_CUMULATIVE_PROD;
}
bool is_extreme(tb_reduction kind) { return kind >= TB_REDUCE_MIN && kind <= TB_REDUCE_ARGMAX; }
bool is_inexact(DType dtype) { return is_float(dtype) || is_complex(dtype); }

DType reduced_dtype(tb_reduction kind, DType dtype) {
  switch (kind) {
    case TB_REDUCE_MEAN: return is_inexact(dtype) ? dtype : DType::kFloat64;
    case TB_REDUCE_VAR:
    case TB_REDUCE_STD: return is_inexact(dtype) ? part_of(dtype) : DType::kFloat64;
    case TB_REDUCE_MIN:
    case TB_REDUCE_MAX: return dtype;
    case TB_REDUCE_ANY:
    case TB_REDUCE_ALL: return DType::kBool;
    case TB_REDUCE_ARGMIN:
    case TB_REDUCE_ARGMAX:
    case TB_REDUCE_COUNT_NONZERO: return DType::kInt64;
    default:
      if (is_inexact(dtype)) return dtype;
      return dtype != DType::kBool && lowest(dtype) == 0 ? DType::kUInt64 : DType::kInt64;
  }
}

/// Values on which the result depends on every element: few ties or zeros by accident, and sums
/// and products that stay finite.
Scalar telling_value(Random& random, tb_reduction kind, DType dtype, int rarity) {
  const bool is_rare = random.one_in(rarity);
  if (kind >= TB_REDUCE_ANY && kind <= TB_REDUCE_COUNT_NONZERO)
    return is_rare == (kind == TB_REDUCE_ALL) ? 0 : random.between(1, 9);
  if (multiplies(kind) && !is_inexact(dtype)) return 2 * random.between(0, 3) + 1;
  if (multiplies(kind)) {
    const Real size = is_rare ? random.uniform(0.8, 1.25) : 1;
    return size * Scalar(random.pick(
                      {Scalar(1), Scalar(-1), is_complex(dtype) ? Scalar(0, 1) : Scalar(1)}));
  }
  if (is_extreme(kind) && is_rare) return random.pick(special_values(dtype));
  if (dtype == DType::kBool) return random.below(2);
  if (is_integer(dtype))
    return is_extreme(kind) ? random.between(3, 99) : wrap(dtype, random.bits());
  return {random.uniform(-2, 2), is_complex(dtype) ? random.uniform(-2, 2) : 0};
}

/// A value, and how far from it a result may lie before its last rounding.
struct Truth {
  Scalar value;
  Real slack = 0;
};

/// The first NaN, or else the first extreme.
std::size_t place_of_extreme(const Terms& terms, bool is_maximum, bool orders_zeros) {
  std::size_t best = 0;
  for (std::size_t i = 0; i < terms.size() && !std::isnan(terms[best].real()); ++i) {
    const Real x = terms[i].real();
    const Real known = terms[best].real();
    const bool is_better_zero = orders_zeros && x == known && std::signbit(x) != is_maximum;
    if (std::isnan(x) || (is_maximum ? x > known : x < known) || is_better_zero) best = i;
  }
  return best;
}

/// The running sums or products, from that of no terms on.
std::vector<Truth> running(const Terms& terms, bool is_product, DType result, Real epsilon) {
  std::vector<Truth> truths{{is_product ? 1 : 0}};
  std::uint64_t whole = is_product ? 1 : 0;
  for (const Scalar term : terms) {
    const Truth last = truths.back();
    if (is_integer(result)) {
      const auto bits = static_cast<std::uint64_t>(static_cast<Int128>(term.real()));
      whole = is_product ? whole * bits : whole + bits;
      truths.push_back({wrap(result, whole)});
    } else if (is_product) {
      const Scalar product = last.value * term;
      truths.push_back(
          {product, std::abs(product) * static_cast<Real>(truths.size()) * 2 * DBL_EPSILON});
    } else {
      truths.push_back({last.value + term, last.slack + 32 * epsilon * std::abs(term)});
    }
  }
  return truths;
}

Truth spread(const Terms& terms, Truth mean, Real divisor, Real epsilon) {
  Real squares = 0;
  for (const Scalar term : terms) squares += std::norm(term - mean.value);
  const auto count = static_cast<Real>(terms.size());
  const Real slack = 40 * epsilon * squares +
                     4 * mean.slack * (count * mean.slack + std::sqrt(count * squares) / 32);
  return {divisor > 0 ? squares / divisor : NAN, slack / divisor};
}

std::vector<Truth> truths_of(tb_reduction kind, const ReduceOptions& how, const Terms& terms,
                             DType result) {
  const Real epsilon = itemsize(part_of(result)) == 8 ? DBL_EPSILON : FLT_EPSILON;
  const auto count = static_cast<Real>(terms.size());
  const auto zeros = static_cast<Real>(std::count(terms.begin(), terms.end(), Scalar()));
  switch (kind) {
    case TB_REDUCE_MIN:
    case TB_REDUCE_MAX: return {{terms[place_of_extreme(terms, kind == TB_REDUCE_MAX, true)]}};
    case TB_REDUCE_ARGMIN:
    case TB_REDUCE_ARGMAX:
      return {{static_cast<Real>(place_of_extreme(terms, kind == TB_REDUCE_ARGMAX, false))}};
    case TB_REDUCE_ANY: return {{zeros < count ? 1 : 0}};
    case TB_REDUCE_ALL: return {{zeros == 0 ? 1 : 0}};
    case TB_REDUCE_COUNT_NONZERO: return {{count - zeros}};
    default: break;
  }
  const std::vector<Truth> all = running(terms, multiplies(kind), result, epsilon);
  if (is_scan(kind)) return {all.begin() + (how.include_initial ? 0 : 1), all.end()};
  if (kind == TB_REDUCE_SUM || kind == TB_REDUCE_PROD) return {all.back()};
  const Truth mean{all.back().value / count, all.back().slack / count};
  if (kind == TB_REDUCE_MEAN) return {mean};
  const Truth var = spread(terms, mean, count - how.correction, epsilon);
  if (kind == TB_REDUCE_VAR) return {var};
  const Real root = std::sqrt(var.value.real());
  return {{root, std::sqrt(var.value.real() + 2 * var.slack) - root}};
}

bool is_near(Scalar got, const Truth& truth, DType dtype, bool is_exact) {
  if (is_exact || !is_inexact(dtype)) return identical(got, truth.value);
  const DType part = part_of(dtype);
  const auto near = [&](Real x, Real wanted) {
    if (std::isnan(wanted)) return std::isnan(x);
    if (!std::isfinite(x)) return std::abs(wanted) + truth.slack > highest(part);
    return std::abs(x - wanted) <= truth.slack + ulp(part, wanted);
  };
  return near(got.real(), truth.value.real()) &&
         (std::isnan(truth.value.real()) || near(got.imag(), truth.value.imag()));
}

/// The places, in row-major order, of a shape's elements: by the other axes, then by these.
std::vector<std::int64_t> grouped_places(const Shape& shape, std::uint64_t axes) {
  Axes order;
  for (const bool is_last : {false, true}) {
    for (int axis = 0; axis < std::ssize(shape); ++axis) {
      if (detail::has_axis(axes, axis) == is_last) order.push_back(axis);
    }
  }
  return offsets_of(permute(Layout::contiguous(shape), order));
}

ReduceOptions random_options(Random& random, tb_reduction kind, int rank) {
  ReduceOptions how{.axes = Axes()};
  const int scanned = random.below(rank);
  for (int axis = 0; axis < rank; ++axis) {
    if (is_scan(kind) ? axis == scanned : random.one_in(2))
      how.axes->push_back(random.one_in(2) ? axis : axis - rank);
  }
  random.shuffle(*how.axes);
  how.keepdims = !is_scan(kind) && random.one_in(2);
  how.include_initial = is_scan(kind) && random.one_in(4);
  if (kind == TB_REDUCE_VAR || kind == TB_REDUCE_STD) how.correction = random.below(2);
  return how;
}

}  // namespace

void check_reduction(Random& random, Shape shape, tb_reduction kind, DType dtype) {
  if (shape.empty()) shape.push_back(1);
  if (is_extreme(kind)) dtype = part_of(dtype);
  const ReduceOptions how = random_options(random, kind, static_cast<int>(shape.size()));
  const std::uint64_t axes = detail::axis_set(*how.axes, static_cast<int>(shape.size()));
  Shape kept = shape;
  Shape result_shape;
  std::int64_t length = 1;
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    if (detail::has_axis(axes, axis)) {
      length *= shape[axis];
      kept[axis] = is_scan(kind) ? shape[axis] + (how.include_initial ? 1 : 0) : 1;
    }
    if (!detail::has_axis(axes, axis) || how.keepdims || is_scan(kind))
      result_shape.push_back(kept[axis]);
  }
  if (is_extreme(kind) && length == 0) return;

  const auto view = [&](const Shape& extents, DType own, bool is_input) {
    return random.one_in(2) ? random_view(random, extents, own, is_input)
                            : Guarded(random, Layout::contiguous(extents), own);
  };
  const Guarded input = view(shape, dtype, true);
  const std::vector<std::byte*> elements = input.elements();
  const auto rarity =
      static_cast<int>(std::clamp<std::int64_t>(length / random.pick({1, 1, 4}), 2, 1 << 30));
  for (std::byte* element : elements)
    encode(dtype, telling_value(random, kind, dtype, rarity), element);
  const DType result = reduced_dtype(kind, dtype);
  const std::string what =
      detail::concat("reduction ", kind, " over ", *how.axes, " of ", input.tensor().blob());
  if (const DType given = reduce_new(Reduction{kind}, input.tensor(), how).dtype(); given != result)
    wrong(what, " gives ", given);
  const Guarded output = view(result_shape, result, false);
  Expected expected(output);
  reduce(Reduction{kind}, output.tensor(), input.tensor(), how);

  const std::vector<std::int64_t> sources = grouped_places(shape, axes);
  const std::vector<std::int64_t> targets = grouped_places(kept, axes);
  auto source = sources.begin();
  for (auto target = targets.begin(); target != targets.end();) {
    Terms terms;
    while (std::ssize(terms) < length) terms.push_back(decode(dtype, elements[*source++]));
    for (const Truth& truth : truths_of(kind, how, terms, result)) {
      const Scalar got = decode(result, expected.actual(*target));
      if (!is_near(got, truth, result, is_extreme(kind)))
        wrong(what, " gave ", to_text(got), " at ", *target, " and not ", to_text(truth.value));
      expected.accept(*target++);
    }
  }
  expected.verify(what);
}

}  // namespace tblob::reference
