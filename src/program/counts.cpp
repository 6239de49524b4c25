// bincount, histogram, and the puts that are counts.
#include <cmath>

#include "program/functions.hpp"

namespace tblob::core {
namespace {

/// No memory holds more, and the sizes of partial tables cannot overflow.
constexpr std::int64_t kMostBins = std::int64_t{1} << 40;
/// Up to here, float32 finds an element's place among even bins to within an eighth of a bin.
constexpr std::int64_t kMostSingleBins = std::int64_t{1} << 16;
/// More bytes than this are faster counted by value first, and then put into their bins.
constexpr std::int64_t kLeastCountedBytes = 4096;
/// With twice as many values, a put that adds to a vector is worth dividing among threads.
constexpr std::int64_t kLeastCountedPut = 32 * kKiB;
constexpr int kByteValues = 256;

void require_bins(std::int64_t bins, std::int64_t least, const char* name) {
  if (bins < least)
    detail::fail(TB_ERROR_ARGUMENT, name, " is ", bins, ", and not at least ", least);
  if (bins > kMostBins)
    detail::fail(TB_ERROR_OVERFLOW, name, " is ", bins, ", which is more than any memory holds");
}

/// In the shape of `x`.
Symbol weights_for(const Symbol& x, const Symbol& weights) {
  const Layout& own = weights.layout();
  if (own.ndim() > 0 && own.count() != x.layout().count())
    detail::fail(TB_ERROR_SHAPE, "weights of shape ", own.shape, " do not fit shape ", x.shape());
  return weights.broadcast_like(x.layout());
}

/// Counts take any shape, and the inputs of a value that was flattened for them may have gaps.
void unflatten(Symbol& x, Symbol& weights) {
  const Instruction made = x.builder().instruction(x.term());
  if (made.opcode != kView) return;
  const Symbol whole = x.with(Term{made.slots[0]});
  const Layout& view = x.builder().view_of(made);
  if (view.count() != whole.layout().count() || !view.is_contiguous()) return;
  x = whole;
  weights = weights.view(whole.layout());
}

/// `positions` are no greater than `bins`, and the weights have their shape.
Symbol count_into(std::int64_t bins, const Symbol& positions, const Symbol& weights) {
  require_reducible(positions.layout(), "counting");
  if (positions.layout().count() == 0)
    return weights.with(0).as(weights.dtype()).broadcast_like(Layout::contiguous({bins}));
  return weights.with(weights.builder().add(
      kCount, weights.dtype(), {positions.value(), weights.value()}, 1, false, TB_OP_ADD, bins));
}

/// Positions for count_into(), in which all that fails the check is a bad bin.
Symbol bins_of(const Symbol& given, Check check) {
  const std::int64_t bins = check.extent;
  const Range range = given.builder().range_of(given.term());
  if (range.is_within(0, bins - 1) || given.layout().count() == 0)
    return given.as(position_dtype(range.high));
  check.is_counted = true;
  given.builder().check_range(given.term(), check);
  // As an unsigned number, a negative one is past the last bin.
  const bool is_wide_enough = !given.is(kBoolKind) && bins <= highest_of(given.dtype());
  Symbol x = given.as(integer_of(is_wide_enough ? itemsize(given.dtype()) : 8, false));
  if (check.kind == Check::Kind::kIndex && range.low < 0) x = x(TB_OP_MINIMUM, x + bins);
  return x(TB_OP_MINIMUM, bins).as(position_dtype(bins));
}

/// The weights in the dtype in which they are added; int64 ones if there are none.
Symbol terms_for(const Symbol& x, const Arguments& arguments, int parameter, bool keeps_integers) {
  const Symbol weights = arguments.get(parameter, 1).as_operand();
  const bool is_exact = weights.is(kWhole) && (keeps_integers || !arguments.has(parameter));
  return weights_for(x, weights.as(is_exact                   ? DType::kInt64
                                   : weights.is(kComplexKind) ? DType::kComplex128
                                                              : DType::kFloat64));
}

double real_in(const Symbol& number) {
  const Number known = number.builder().pin(number.term());
  return known.kind < kFloatKind && !known.is_huge() ? static_cast<double>(known.integer)
                                                     : known.re;
}

/// Bins of one width, with NumPy's edges.
struct EvenBins {
  std::int64_t count;
  Symbol low;
  Symbol high;
  DType dtype{};  ///< Of the edges.

  EvenBins(const Symbol& x, const Arguments& arguments)
      : count(arguments.integer(0, 10)), low(x), high(x) {
    require_bins(count, 1, "the number of bins");
    const std::span<const Term> range = arguments.all(1);
    if (range.size() != 2)
      detail::fail(TB_ERROR_ARGUMENT, "with a number of bins, histogram needs range=(low, high)");
    low = x.with(range[0]);
    high = x.with(range[1]);
    Promotion promotion;
    promotion.add(x.dtype());
    for (const Symbol& end : {low, high}) {
      if (end.layout().ndim() > 0 || !is_computable(end.dtype()) || end.is(kComplexKind))
        detail::fail(TB_ERROR_ARGUMENT, "each end of a histogram's range is one real number");
      if (!end.term().is_weak()) promotion.add(end.dtype());
    }
    dtype = is_kind(promotion.common(), kWhole) ? DType::kFloat64 : promotion.common();
    if (range[0].is_weak() && range[1].is_weak()) {
      const std::array ends{real_in(low), real_in(high)};
      if (!std::isfinite(ends[1] - ends[0]) || ends[0] > ends[1])
        detail::fail(TB_ERROR_ARGUMENT, "the range from ", Number::of_real(ends[0]), " to ",
                     Number::of_real(ends[1]), " is out of order or not finite");
    }
    // Numbers are divided in float64, and tensors in their own dtype.
    const Symbol both = (low * 1.0 + high);
    low = low.as(both.dtype());
    high = high.as(both.dtype());
    const Symbol margin = low.equals(high).as(both.dtype()) * 0.5;
    low = low - margin;
    high = high + margin;
  }

  Symbol edges() const {
    const Symbol steps = low.with(low.builder().arange(0, count + 1, 1));
    const Symbol step = (high - low) / static_cast<double>(count);
    return steps.equals(count).choose(high, steps.as(low.dtype()) * step + low).as(dtype);
  }

  /// 0 below the first edge and for NaN, 1 in the first bin, and so on. A guess that is a little
  /// too high leaves only one edge to compare with.
  Symbol places_of(const Symbol& x, const Symbol& starts) const {
    constexpr double kLead = 0.875;
    const bool is_single = itemsize(dtype) <= 4 && count <= kMostSingleBins;
    const DType guessed = is_single ? DType::kFloat32 : DType::kFloat64;
    const DType whole = count < INT32_MAX - 2 ? DType::kInt32 : DType::kInt64;
    const Symbol start = low.as(dtype).as(guessed);
    const Symbol width = high.as(dtype).as(guessed) - start;
    const Symbol guess = ((x.as(guessed) - start) / width * static_cast<double>(count) + kLead)
                             .as(whole)(TB_OP_CLIP, 0, count);
    const Symbol edge = x.with(x.builder().take({.axis = 0}, starts.term(), Terms{guess.term()}));
    return (x.as(starts.dtype()) >= edge).choose(guess + 1, guess);
  }
};

}  // namespace

Symbol bincount(const Function& /*how*/, const Arguments& arguments) {
  Symbol x = arguments.first().as_operand();
  if (!x.is(kWhole)) detail::fail(TB_ERROR_DTYPE, "bins must be integers, not ", x.dtype());
  const std::int64_t bins = arguments.integer(1);
  require_bins(bins, 0, "minlength");
  if (bins == 0 && x.layout().count() > 0)
    detail::fail(TB_ERROR_ARGUMENT,
                 "in an expression or a graph, bincount needs its length as minlength");
  Symbol weights = terms_for(x, arguments, 0, false);
  unflatten(x, weights);
  return count_into(bins, bins_of(x, {Check::Kind::kBin, 0, bins}), weights);
}

std::optional<Term> add_by_counting(const Indexing& how, const Symbol& table, const Symbol& indices,
                                    const Symbol& values, bool is_in_place) {
  const std::int64_t entries = table.layout().count();
  if (table.layout().ndim() != 1 || how.is_along || how.mode != IndexMode::kRaise || entries == 0 ||
      table.is(kBoolKind) || is_narrow_float(table.dtype()) || !is_computable(indices.dtype()) ||
      !indices.is(kIntegers) ||
      indices.layout().count() / 2 < std::max(entries, kLeastCountedPut) ||
      values.layout().ndim() > indices.layout().ndim())
    return std::nullopt;
  Builder& builder = table.builder();
  const Symbol terms = values.as(table.is(kIntegers) ? DType::kInt64 : table.dtype());
  const Symbol sums =
      count_into(
          entries,
          bins_of(indices, {Check::Kind::kIndex, how.axis_in(table.layout()).value_or(0), entries}),
          terms.broadcast_like(indices.layout()))
          .as(table.dtype());
  if (!is_in_place) return (table + sums.view(table.layout())).term();
  // Other threads may be writing the entries that get nothing.
  const Symbol places = sums.equals(0).choose(entries, builder.arange(0, entries, 1));
  return builder.add(
      kPut, table.dtype(),
      {places.as(position_dtype(entries)).value(), sums.value(), table.reshaped({entries}).value()},
      1, false, TB_OP_ADD);
}

Symbol histogram(const Function& how, const Arguments& arguments) {
  Symbol x = arguments.first().as_operand();
  if (x.is(kComplexKind)) detail::fail(TB_ERROR_DTYPE, "histogram is not defined for ", x.dtype());
  if (x.is(kBoolKind)) x = x.as(DType::kUInt8);
  Builder& builder = x.builder();
  std::optional<EvenBins> even;
  if (arguments.get(0).layout().ndim() == 0) even.emplace(x, arguments);
  const Symbol edges = even ? even->edges() : arguments.get(0).as_operand();
  if (edges.layout().ndim() != 1 || edges.shape()[0] < 2 || edges.is(kComplexKind))
    detail::fail(TB_ERROR_SHAPE, "the edges are a vector of two real numbers or more, not ",
                 edges.dtype(), " of shape ", edges.shape());
  const std::int64_t bins = edges.shape()[0] - 1;
  const Symbol lower = edges.sliced(0, 0, -1);
  const Symbol upper = edges.sliced(0, 1);
  const Symbol rises =
      even ? (lower < upper) & (even->high - even->low).as(edges.dtype())(TB_OP_ISFINITE)
           : lower <= upper;
  builder.check_none((!rises).term(), Check::Kind::kEdges);
  if (how.result == 1) return edges;

  Symbol weights = terms_for(x, arguments, 2, true);
  unflatten(x, weights);
  if (x.is(kIntegers) && itemsize(x.dtype()) == 1 && x.layout().count() >= kLeastCountedBytes) {
    weights = count_into(kByteValues, x.bits_as(DType::kUInt8), weights);
    x = x.with(builder.arange(0, kByteValues, 1)).as(x.dtype());
  }
  // The last bin includes its upper edge.
  const Symbol last = edges.sliced(0, bins);
  Symbol places = x;
  if (even) {
    const DType compared = itemsize(edges.dtype()) <= 4 ? DType::kFloat32 : DType::kFloat64;
    const Symbol end = last.as(compared)(TB_OP_NEXTAFTER, std::numeric_limits<double>::infinity());
    places = even->places_of(
        x, x.with(builder.join_along(0, Terms{lower.as(compared).term(), end.term()})));
  } else {
    places = x.equals(last.reshaped({})).choose(bins, count_below(edges, x, true));
  }
  const Symbol counts =
      count_into(bins + 2, places.as(position_dtype(std::max<Int128>(bins + 1, UINT32_MAX))),
                 weights)
          .sliced(0, 1, -1);
  if (how.truth.value_or(false)) {
    const Symbol widths = (upper - lower).as(DType::kFloat64).reshaped({bins});
    return counts / widths / x.with(builder.reduce({TB_REDUCE_SUM}, counts.term()));
  }
  const Symbol given = arguments.get(2).as_operand();
  return given.is(kInexact) ? counts.as(given.dtype()) : counts;
}

}  // namespace tblob::core
