#include "passes/counts.hpp"

#include "passes/arrangements.hpp"
#include "platform/platform.hpp"

namespace tblob::core {
namespace {

/// With one more for the elements that are left over, these bound the memory for partial counts.
constexpr std::int64_t kMostTables = 64;
constexpr std::int64_t kMostTableBytes = 32 * kMiB;
/// Fewer elements are not worth a thread.
constexpr std::int64_t kLeastDealt = 32 * kKiB;
/// A table must be cleared and added up, so it gets this many elements for each bin. The second
/// halves the time, and pays sooner.
constexpr std::int64_t kElementsPerBin = 128;
constexpr std::int64_t kElementsPerBinOfTwo = 2;
/// The axis that is dealt out should have this many entries for each table. Those that are left
/// over go to one thread.
constexpr std::int64_t kEntriesPerTable = 16;

std::int64_t count_tables(std::int64_t elements, std::int64_t bins, std::int64_t size) {
  const std::int64_t paying =
      std::max(elements / bins / kElementsPerBin,
               std::min<std::int64_t>(elements / bins / kElementsPerBinOfTwo, 2));
  const std::int64_t most =
      std::min({paying, elements / kLeastDealt, kMostTables, kMostTableBytes / size / bins});
  return std::bit_floor<std::uint64_t>(std::max<std::int64_t>(most, 1));
}

class CountExpander {
 public:
  CountExpander(Program& out, Shapes& shapes, const Instruction& count)
      : out_(out), shapes_(shapes), count_(count), bins_(count.count()) {}

  /// `elements` is a view of both arguments, in the order in which they are added.
  Value expand(const Layout& elements) {
    std::int64_t tables = count_tables(elements.count(), bins_, itemsize(count_.dtype));
    const Shape& shape = elements.shape;
    const auto is_long = [&](std::int64_t extent) { return extent >= kEntriesPerTable * tables; };
    const std::int64_t* dealt = std::ranges::find_if(shape, is_long);
    if (dealt == shape.end()) dealt = std::ranges::max_element(shape);
    const int axis = static_cast<int>(dealt - shape.begin());
    tables = std::min(tables, *dealt);

    const std::int64_t each = *dealt / tables;
    Layout parts = expand_dims(slice(elements, axis, 0, each), 0);
    parts.shape[0] = tables;
    parts.strides[0] = each * elements.strides[axis];
    const Value partial = put_into_zeros(parts);
    const Value total = out_.add(kReduce, {partial});
    out_.code[total].set_axes(1, false, TB_OP_ADD);
    const Layout rest = expand_dims(slice(elements, axis, tables * each, INT64_MAX), 0);
    // Even one table is not the output itself, which a bad bin must leave as it was.
    const Value sum =
        out_.add(TB_OP_ADD, {total, rest.count() > 0 ? put_into_zeros(rest) : zero()});
    return view(sum, Layout::contiguous({bins_}));
  }

 private:
  Value zero() { return out_.constant({count_.dtype}); }
  Value view(Value value, const Layout& how) {
    shapes_.of(out_, value);
    return add_view(out_, shapes_, value, how);
  }

  /// A table for each index of the first axis.
  Value put_into_zeros(const Layout& parts) {
    Layout table{Shape(parts.shape.size(), 1), Strides(parts.shape.size(), 0)};
    table.shape[0] = parts.shape[0];
    table.shape[1] = bins_;
    const Value put = out_.add(
        kPut, {view(count_.slots[0], parts), view(count_.slots[1], parts), view(zero(), table)});
    out_.code[put].set_axes(AxisSet{1} << 1, false, TB_OP_ADD, bins_);
    return view(put, Layout::contiguous({parts.shape[0], bins_}));
  }

  Program& out_;
  Shapes& shapes_;
  const Instruction& count_;
  std::int64_t bins_;
};

}  // namespace

Program expand_counts(const Program& program, Layouts inputs) {
  if (std::ranges::count(program.code, kCount, &Instruction::opcode) == 0) return program;
  Shapes given(inputs);
  const std::vector<Arrangement> arrangements = find_arrangements(program, given);
  Shapes shapes(inputs);
  Value value = 0;
  return rewrite(program, [&](Program& out, const Instruction& next) {
    const Value positions = program[value++].slots[0];
    if (next.opcode != kCount) return out.add(next);
    const Layout& all = given.of(program, positions);
    Layout elements;
    for (const int axis : arrangements[positions].order(~AxisSet{0})) {
      if (all.shape[axis] == 1) continue;
      elements.shape.push_back(all.shape[axis]);
      elements.strides.push_back(all.strides[axis]);
    }
    return CountExpander(out, shapes, next)
        .expand(elements.ndim() > 0 ? elements : Layout::contiguous({1}));
  });
}

}  // namespace tblob::core
