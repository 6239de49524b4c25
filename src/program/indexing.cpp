#include "program/indexing.hpp"

#include "tblob/named.hpp"

namespace tblob::core {
namespace {

Layout taken_along(Layout table, const Layout& indices, int axis) {
  if (indices.ndim() != table.ndim()) {
    detail::fail(TB_ERROR_SHAPE, "indices of shape ", indices.shape,
                 " do not have the rank of shape ", table.shape);
  }
  table.shape[axis] = 1;
  return with_names(Layout::contiguous(broadcast_shapes(table.shape, indices.shape)), table.names);
}

}  // namespace

std::optional<int> Indexing::axis_in(const Layout& table) const {
  if (!name.empty()) return table.axis(name[0]);
  return axis ? std::optional(detail::resolve_axis(*axis, table.ndim())) : std::nullopt;
}

Layout taken_layout(const Layout& table, const Layout& indices, int axis, bool is_along) {
  if (is_along) return taken_along(table, indices, axis);
  Shape shape = table.shape;
  shape.erase(axis);
  for (int i = 0; i < indices.ndim(); ++i) shape.insert(axis + i, indices.shape[i]);
  Layout result = Layout::contiguous(shape);
  // A list of indices without a name keeps the name of the axis.
  if (table.is_named() && indices.ndim() == 1 && !indices.is_named())
    return with_names(result, table.names);
  if ((!table.is_named() && table.ndim() > 1) || (!indices.is_named() && indices.ndim() > 0))
    return result;
  result.names = table.names;
  if (table.is_named()) result.names.erase(axis);
  for (int i = 0; i < indices.ndim(); ++i) result.names.insert(axis + i, indices.names[i]);
  return result;
}

void Check::require(const Constant& number) const {
  const Int128 value = number.integer();
  const Number shown = Number::of_integer(value);
  if (kind == Kind::kIndex && (value < -extent || value >= extent))
    detail::fail(TB_ERROR_INDEX, "index ", shown, " is out of range for axis ", axis, " of extent ",
                 extent);
  if (kind == Kind::kBin && value < 0) detail::fail(TB_ERROR_INDEX, "bin ", shown, " is negative");
  if (kind == Kind::kBin && value >= extent)
    detail::fail(TB_ERROR_INDEX, "bin ", shown, " is beyond the length ", extent);
  if (kind == Kind::kEdges && value >= 0)
    detail::fail(TB_ERROR_ARGUMENT,
                 "the edges of the bins are out of order: they do not rise from ", "edge ", shown,
                 " to the next");
  if (kind == Kind::kOrder && value >= 0)
    detail::fail(TB_ERROR_ARGUMENT, "the entries to search are out of order: entry ", shown,
                 " is above the next");
}

}  // namespace tblob::core
