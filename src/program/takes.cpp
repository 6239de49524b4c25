// The builder's takes and puts. Indices become positions, which are safe to use whatever the
// indices were.
#include <numeric>

#include "program/functions.hpp"
#include "program/views.hpp"

namespace tblob::core {
namespace {

/// The layout with one axis in place of those from `axis` to `end`, and without names.
Layout with_one_axis(Layout layout, int axis, int end, std::int64_t extent, std::int64_t stride) {
  for (; end > axis; --end) {
    layout.shape.erase(axis);
    layout.strides.erase(axis);
  }
  layout.shape.insert(axis, extent);
  layout.strides.insert(axis, stride);
  return with_names(layout, {});
}

}  // namespace

Term Builder::take(const Indexing& how, Term given, std::span<const Term> indices) {
  const auto [table, at, axis] = look_up(how, given, indices, TableCopy::kIfSmaller);
  const Value result = program_.add(kTake, {at.value, table.value});
  program_.code[result].set_axes(AxisSet{1} << axis, how.is_along);
  return {result};
}

Term Builder::put(const Indexing& how, Term given, std::span<const Term> indices, Term values,
                  bool is_in_place) {
  const bool is_extreme = how.combiner == TB_OP_MINIMUM || how.combiner == TB_OP_MAXIMUM;
  if (how.combiner != kOverwrite &&
      (!is_computable(dtype(given)) || (is_extreme && is_kind(dtype(given), kComplexKind))))
    detail::fail(TB_ERROR_DTYPE, kOps[how.combiner].name, " is not defined for ", dtype(given));
  values = cast(values, dtype(given), saturates_);
  if (how.combiner == TB_OP_ADD && indices.size() == 1) {
    if (const auto sum =
            add_by_counting(how, {*this, given}, {*this, indices[0]}, {*this, values}, is_in_place))
      return *sum;
  }
  const auto [table, at, axis] =
      look_up(how, given, indices, is_in_place ? TableCopy::kNever : TableCopy::kAlways);
  const Layout list = taken_layout(layout(table), layout(at), axis, how.is_along);
  Layout source = layout(values);
  if (source.is_named() && list.is_named()) source = align_to(source, list.names);
  while (source.ndim() > list.ndim() && source.shape[0] == 1) source = select(source, 0, 0);
  source = with_names(broadcast_to(source, list.shape), {});
  if (list.count() == 0) return cast(given, dtype(given));

  Layout entries = with_names(layout(table), {});
  Layout chosen = with_names(layout(at), {});
  if (!how.is_along) {
    if (chosen.ndim() == 0) source = expand_dims(source, axis);
    while (entries.ndim() < source.ndim()) entries = expand_dims(entries, axis + 1);
    while (chosen.ndim() < source.ndim() - axis) chosen = expand_dims(chosen, -1);
    while (chosen.ndim() < source.ndim()) chosen = expand_dims(chosen, 0);
  }
  // Whole rows are copied far faster than one value is written to each of their elements.
  bool is_in_row = true;
  bool stores_values = false;
  for (int own = source.ndim() - 1; own >= 0; --own) {
    is_in_row &= own > axis && chosen.shape[own] == 1;
    if (source.strides[own] != 0 || source.shape[own] == 1) continue;
    stores_values |= is_in_row;
    if (!is_in_row) source.shape[own] = 1;
  }
  const Value result = program_.add(
      kPut, {view(at, chosen).value, view(values, source).value, view(table, entries).value});
  program_.code[result].set_axes(AxisSet{1} << axis, stores_values, how.combiner);
  return is_in_place ? Term{result} : view({result}, layout(given));
}

Builder::Lookup Builder::look_up(const Indexing& how, Term table, std::span<const Term> indices,
                                 TableCopy copy) {
  table = cast(table, dtype(table));
  const Layout& entries = layout(table);
  const std::optional<int> given = how.axis_in(entries);
  const int axis = given.value_or(0);
  const int end = given ? axis + static_cast<int>(indices.size()) : entries.ndim();
  if (end > entries.ndim())
    detail::fail(TB_ERROR_INDEX, "too many indices for rank ", entries.ndim());
  if (given && indices.size() == 1) {
    Term at = positions(indices[0], axis, entries.shape[axis], how.mode);
    if (how.is_along && entries.is_named() && layout(at).is_named() &&
        layout(at).ndim() == entries.ndim())
      at = view(at, permute_named(layout(at), entries.names));
    return {table, at, axis};
  }

  const std::int64_t count = detail::product(entries.shape, axis, end);
  const Shape extents = std::span<const std::int64_t>(entries.shape).subspan(axis, end - axis);
  const Layout merged =
      with_one_axis(entries, axis, end, count, detail::product(entries.shape, end, entries.ndim()));
  Terms each;
  detail::SmallVector<const Layout*, 8> layouts;
  for (const Term own : indices) {
    const int at = axis + static_cast<int>(each.size());
    each.push_back(positions(own, at, given ? entries.shape[at] : count, how.mode));
    layouts.push_back(&layout(each.back()));
  }
  std::int64_t taken = 0;
  try {
    taken = result_layout(layouts).count();
  } catch (const Error& error) {
    detail::fail(TB_ERROR_INDEX, "the arrays of an index do not broadcast: ", error.what());
  }
  const Instruction made = program_[table.value];
  if (made.opcode == kInput &&
      (copy == TableCopy::kNever || (copy == TableCopy::kIfSmaller && taken < count)) &&
      !compose(merged, shapes_->memory_of(program_, made))) {
    // Each position among all elements becomes one for each axis.
    for (int own = end - 1; !given && own > 0; --own) {
      const Term rest = cast(each[0], DType::kUInt64);
      each.insert(1, with_integer(TB_OP_REMAINDER, rest, entries.shape[own]));
      each[0] = with_integer(TB_OP_FLOOR_DIVIDE, rest, entries.shape[own]);
    }
    return look_up_in_memory(table, axis, each);
  }
  return {view(table, merged),
          given ? weighted_sum(each, Layout::contiguous(extents).strides, 0, count) : each[0],
          axis};
}

/// For axes of an input that do not merge: the table's one axis runs through all that they span.
Builder::Lookup Builder::look_up_in_memory(Term table, int axis, std::span<const Term> positions) {
  Instruction input = program_[table.value];
  Layout memory = shapes_->memory_of(program_, input);
  const int end = axis + static_cast<int>(positions.size());
  Layout spanned;
  std::int64_t step = 0;
  for (int own = axis; own < end; ++own) {
    spanned.shape.push_back(memory.shape[own]);
    spanned.strides.push_back(memory.shape[own] > 1 ? memory.strides[own] : 0);
    step = std::gcd(step, spanned.strides.back());
  }
  step = std::max<std::int64_t>(step, 1);
  for (std::int64_t& stride : spanned.strides) stride /= step;
  const Reach reach = spanned.reach();
  const std::int64_t extent = reach.high - reach.low + 1;
  memory.offset += reach.low * step;
  if (!program_.views) program_.views = std::make_shared<std::vector<Layout>>();
  input.row = intern(*program_.views, with_one_axis(memory, axis, end, extent, step));
  return {
      {program_.add(input)}, weighted_sum(positions, spanned.strides, -reach.low, extent), axis};
}

/// A position below `extent`. Unsigned sums wrap, so weights may be negative.
Term Builder::weighted_sum(std::span<const Term> positions, const Shape& weights,
                           std::int64_t start, std::int64_t extent) {
  const DType wide = position_dtype(std::max<Int128>(extent - 1, UINT32_MAX));
  const auto constant = [&](std::int64_t value) {
    return Term{program_.constant(Constant::of_integer(wide, value & highest_of(wide)))};
  };
  std::optional<Term> sum;
  if (start != 0) sum = constant(start);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    Term term = cast(positions[i], wide);
    if (weights[i] != 1) term = apply(TB_OP_MULTIPLY, {term, constant(weights[i])});
    sum = sum ? apply(TB_OP_ADD, {*sum, term}) : term;
  }
  return sum.value();
}

Term Builder::positions(Term indices, int axis, std::int64_t extent, IndexMode mode) {
  if (is_weak_integer(indices) && dtype(indices) == DType::kFloat64) {
    detail::fail(TB_ERROR_INDEX, "index ", pin(indices), " does not fit in 64 bits");
  }
  Term x = cast(indices, dtype(indices));
  if (!is_computable(dtype(x)) || !is_kind(dtype(x), kIntegers))
    detail::fail(TB_ERROR_DTYPE, "indices must be integers, not ", dtype(x));
  if (layout(x).count() == 0) return cast(x, DType::kUInt8);
  if (extent == 0)
    detail::fail(TB_ERROR_INDEX, "every index is out of range for axis ", axis, " of extent 0");

  Range range = range_of(x);
  if (mode == IndexMode::kClip) {
    if (range.low < 0) x = with_integer(TB_OP_MAXIMUM, x, 0);
    if (range.high >= extent) x = with_integer(TB_OP_MINIMUM, x, extent - 1);
    range = {0, std::clamp<Int128>(range.high, 0, extent - 1)};
  } else if (mode == IndexMode::kWrap && !range.is_within(-extent, extent - 1)) {
    x = with_integer(TB_OP_REMAINDER, x, extent);
    range = {0, extent - 1};
  } else if (!range.is_within(-extent, extent - 1)) {
    check_range(x, {Check::Kind::kIndex, axis, extent});
  }

  if (range.is_within(0, extent - 1)) return cast(x, position_dtype(range.high));
  const DType result = position_dtype(extent - 1);
  // As unsigned numbers, a negative index is greater than its sum with the extent.
  x = cast(x, range.low < 0 ? position_dtype(2 * Int128{extent} - 1) : result);
  if (range.low < 0) x = apply(TB_OP_MINIMUM, {x, with_integer(TB_OP_ADD, x, extent)});
  // The check of one take may read through another, whose indices it has not yet refused.
  return cast(with_integer(TB_OP_MINIMUM, x, extent - 1), result);
}

Term Builder::with_integer(tb_op op, Term x, std::int64_t integer) {
  return apply(op, {x, number(Number::of_integer(integer))});
}

void Builder::check_range(Term integers, Check check) {
  const bool is_signed = is_kind(dtype(integers), kSignedKind);
  check.dtype = integer_of(8, is_signed);
  const auto extreme = [&](tb_reduction kind) {
    return cast(reduce({kind}, integers), check.dtype);
  };
  Term worst = extreme(TB_REDUCE_MAX);
  if (is_signed) {
    const Term least = extreme(TB_REDUCE_MIN);
    const std::int64_t lowest = check.kind == Check::Kind::kBin ? 0 : -check.extent;
    worst = apply(TB_OP_WHERE, {with_integer(TB_OP_LESS, least, lowest), least, worst});
  }
  checks_.push_back(check);
  checked_.push_back(worst);
}

void Builder::check_none(Term faults, Check::Kind kind) {
  if (layout(faults).count() == 0) return;
  checks_.push_back({kind});
  checked_.push_back(
      apply(TB_OP_WHERE, {reduce({TB_REDUCE_ANY}, faults), reduce({TB_REDUCE_ARGMAX}, faults),
                          number(Number::of_integer(-1))}));
}

}  // namespace tblob::core
