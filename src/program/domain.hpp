// The domain: which indices a program runs over, and where each operand's element lies for each.
// Like the program, it knows nothing of the processor.
#pragma once

#include <cstdint>
#include <span>

#include "tblob/dtype.hpp"
#include "tblob/layout.hpp"

namespace tblob::core {

/// A set of a domain's axes, with a bit for each.
using AxisSet = std::uint64_t;

/// Inserts into a list that is sorted by rising `key(item)`, after any equal items.
template <class List, class Item, class Key>
void insert_sorted(List& list, const Item& item, Key key) {
  std::size_t at = list.size();
  while (at > 0 && key(list[at - 1]) > key(item)) --at;
  list.insert(at, item);
}

/// The operands are the outputs, then the inputs: a program's input `source` is operand
/// `outputs + source`. An input that is broadcast along an axis has stride 0 there.
struct Domain {
  Shape extents;
  int outputs = 0;
  detail::SmallVector<DType, 8> dtypes{};
  detail::SmallVector<std::int64_t, 4 * detail::kInlineRank> strides{};  ///< See stride().

  int rank() const { return static_cast<int>(extents.size()); }
  int operands() const { return static_cast<int>(dtypes.size()); }
  int inputs() const { return operands() - outputs; }
  std::int64_t count() const { return detail::product(extents, 0, rank()); }
  /// The number of indices along some of the axes.
  std::int64_t count(AxisSet axes) const;

  /// In bytes.
  std::int64_t stride(int axis, int operand) const { return strides[operand * rank() + axis]; }
  std::span<const std::int64_t> strides_of(int operand) const {
    return std::span<const std::int64_t>(strides).subspan(operand * rank(), rank());
  }
  /// The axes along which an operand's element changes.
  AxisSet axes_of(int operand) const;
  /// The axes from the slowest to the fastest, by the first output's strides.
  Axes memory_order() const;

  /// Appends an operand whose layout broadcasts to the extents.
  void add(const Layout& layout, DType dtype);
  /// Appends an operand with these strides in bytes.
  void add(std::span<const std::int64_t> byte_strides, DType dtype);
};

}  // namespace tblob::core
