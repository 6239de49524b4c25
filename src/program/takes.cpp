// The builder's takes. Indices become positions, which are safe to read whatever the indices were.
#include "program/builder.hpp"
#include "program/ranges.hpp"

namespace tblob::core {
namespace {

/// The narrowest of the dtypes that kernels take as positions which holds this one.
DType position_dtype(Int128 largest) {
  if (largest <= UINT8_MAX) return DType::kUInt8;
  return largest <= UINT32_MAX ? DType::kUInt32 : DType::kUInt64;
}

}  // namespace

Term Builder::take(const Indexing& how, Term table, Term indices) {
  table = cast(table, dtype(table));
  const Layout& entries = layout(table);
  const std::optional<int> axis = how.axis_in(entries);
  const Term at =
      positions(indices, axis.value_or(0), axis ? entries.shape[*axis] : entries.count(), how.mode);
  const Value result = program_.add(kTake, {at.value, table.value});
  program_.code[result].set_axes(axis ? AxisSet{1} << *axis : 0, how.is_along);
  return {result};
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

  Range range = range_of(program_, *shapes_, x.value);
  if (mode == IndexMode::kClip) {
    if (range.low < 0) x = with_integer(TB_OP_MAXIMUM, x, 0);
    if (range.high >= extent) x = with_integer(TB_OP_MINIMUM, x, extent - 1);
    range = {0, std::clamp<Int128>(range.high, 0, extent - 1)};
  } else if (mode == IndexMode::kWrap && !range.is_within(-extent, extent - 1)) {
    x = with_integer(TB_OP_REMAINDER, x, extent);
    range = {0, extent - 1};
  } else if (!range.is_within(-extent, extent - 1)) {
    add_check(x, axis, extent);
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

void Builder::add_check(Term indices, int axis, std::int64_t extent) {
  const bool is_signed = is_kind(dtype(indices), kSignedKind);
  const DType wide = integer_of(8, is_signed);
  const auto extreme = [&](tb_reduction kind) { return cast(reduce({kind}, indices), wide); };
  Term worst = extreme(TB_REDUCE_MAX);
  if (is_signed) {
    const Term least = extreme(TB_REDUCE_MIN);
    worst = apply(TB_OP_WHERE, {with_integer(TB_OP_LESS, least, -extent), least, worst});
  }
  checks_.push_back({axis, extent, wide});
  checked_.push_back(worst);
}

}  // namespace tblob::core
