// The builder's `x[...]`, by NumPy's rules.
#include "program/builder.hpp"

namespace tblob::core {

std::int64_t Builder::integer_in(Term term, std::string_view what) {
  if (!is_weak_integer(term))
    detail::fail(TB_ERROR_DTYPE, what, " must be an integer that is no tensor");
  return static_cast<std::int64_t>(std::clamp<Int128>(pin(term).integer, -INT64_MAX, INT64_MAX));
}

Term Builder::subscript(const Shape& items, Term x, std::span<const Term> arguments) {
  Layout how = layout(x);
  const auto count = [&](Subscript item) { return std::count(items.begin(), items.end(), item); };
  const std::int64_t untouched =
      how.ndim() - std::ssize(items) + count(kEllipsis) + count(kNewAxis);
  if (untouched < 0) detail::fail(TB_ERROR_INDEX, "too many indices for rank ", how.ndim());
  if (count(kEllipsis) > 1) detail::fail(TB_ERROR_INDEX, "an index has at most one ellipsis");

  const Term* next = arguments.data();
  Terms arrays;
  Axes indexed;
  Axes places;  // of arrays and integers, which both count for where the arrays' axes go
  int first = 0;
  int axis = 0;
  for (int place = 0; place < std::ssize(items); ++place) {
    const std::int64_t item = items[place];
    if (item == kEllipsis) {
      axis += static_cast<int>(untouched);
    } else if (item == kNewAxis) {
      how = expand_dims(how, axis++);
    } else if (item == kIndexItem) {
      if (places.empty()) first = axis;
      places.push_back(place);
      if (is_weak_integer(*next)) {
        how = select(how, axis, integer_in(*next++, "an index"));
      } else {
        arrays.push_back(*next++);
        indexed.push_back(axis++);
      }
    } else {
      const auto part = [&](Subscript has) {
        return (item & has) != 0 ? std::optional(integer_in(*next++, "a bound of a slice"))
                                 : std::nullopt;
      };
      const std::array parts{part(kHasStart), part(kHasStop), part(kHasStep)};
      const std::int64_t step = parts[2].value_or(1);
      how = slice(how, axis++, parts[0].value_or(step < 0 ? INT64_MAX : 0),
                  parts[1].value_or(step < 0 ? INT64_MIN : INT64_MAX), step);
    }
  }
  if (arrays.empty()) return view(x, how);

  if (places.back() - places[0] >= std::ssize(places)) first = 0;
  Axes order;
  for (axis = 0; axis < how.ndim(); ++axis) {
    if (std::find(indexed.begin(), indexed.end(), axis) == indexed.end()) order.push_back(axis);
  }
  for (std::size_t i = 0; i < indexed.size(); ++i) order.insert(first + i, indexed[i]);
  return take({.axis = first}, view(x, permute(how, order)), arrays);
}

}  // namespace tblob::core
