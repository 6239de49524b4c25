#include "plan/levels.hpp"

#include <numeric>

#include "kernels/fold.hpp"
#include "passes/share.hpp"

namespace tblob::core {
namespace {

/// Up to this many short rows, such as a pixel's channels, are first split into planes. Combining
/// them where they lie would fill only a part of each vector.
constexpr std::int64_t kMostPlanes = 8;

/// A partial result: the input of the next level.
struct Partial {
  Value value;
  Grid grid;
  Strides strides;  ///< Empty if it is computed, and so has no layout in memory yet.
};

class LevelMaker {
 public:
  LevelMaker(const Domain& domain, std::int64_t vector_bytes, std::vector<Level>& levels,
             Program& out)
      : domain_(domain),
        extents_(domain.extents),
        vector_(vector_bytes),
        levels_(levels),
        out_(out) {}

  Value add(const Instruction& instruction, const Combination& combination) {
    op_ = combination.op;
    Partial x{instruction.slots[0], {Shape(extents_.size(), 0), combination.order}, {}};
    for (const int axis : combination.order) x.grid.grain[axis] = 1;
    x.strides = strides_of(x.value);
    if (instruction.opcode == kScan) return scan(x, combination.axes[0]);
    return instruction.opcode == kLocate ? locate(x, combination.axes)
                                         : reduce(x, combination.axes);
  }

  Value add(const Instruction& instruction, const Movement& movement) {
    const Instruction& argument = out_[instruction.slots[0]];
    Level level{
        .op = TB_OP_ADD,
        .source = movement.result,
        .blocks = movement.result,
        .is_staged = instruction.opcode == kRegroup ||
                     (argument.opcode != kInput && !argument.combines() && !argument.moves()),
        .granule = movement.result.grain,
        .movement = &movement};
    for (const int axis : movement.argument.order)
      level.granule[axis] = std::max(level.granule[axis], movement.argument.grain[axis]);
    const Value value = out_.add(instruction);
    out_.code[value].source = intern(levels_, level);
    return value;
  }

 private:
  Strides strides_of(Value value) const {
    if (out_[value].moves())
      return levels_[out_[value].source].blocks.dense_strides(extents_,
                                                              itemsize(out_.dtype(value)));
    if (out_[value].opcode != kInput) return {};
    return domain_.strides_of(domain_.outputs + out_[value].source);
  }
  std::int64_t size_of(const Partial& x) const { return itemsize(out_.dtype(x.value)); }
  bool is_complex(const Partial& x) const { return is_kind(out_.dtype(x.value), kComplexKind); }

  std::int64_t count(const Grid& grid, std::span<const int> axes) const {
    std::int64_t product = 1;
    for (const int axis : axes) product *= grid.extent(axis, extents_);
    return product;
  }

  /// The axes that are faster than `axis`.
  static std::span<const int> inside(const Axes& order, int axis) {
    return {std::find(order.begin(), order.end(), axis) + 1, order.end()};
  }

  static Axes without(const Axes& order, const Axes& axes) {
    Axes rest;
    for (const int axis : order) {
      if (std::find(axes.begin(), axes.end(), axis) == axes.end()) rest.push_back(axis);
    }
    return rest;
  }

  static void make_slowest(Grid& grid, Axes axes) {
    axes.append(without(grid.order, axes));
    grid.order = axes;
  }

  bool is_narrow(const Partial& x, const Axes& group) const {
    return count(x.grid, inside(x.grid.order, group.back())) * size_of(x) < vector_;
  }

  /// Whether each of these axes continues the next, and the last has this stride.
  bool is_run(const Partial& x, std::span<const int> axes, std::int64_t stride) const {
    for (std::size_t i = axes.size(); i-- > 0; stride *= x.grid.extent(axes[i], extents_)) {
      if (x.strides[axes[i]] != stride) return false;
    }
    return true;
  }

  bool is_readable(const Partial& x, const Level& level) const {
    if (x.strides.empty()) return false;
    std::span<const int> columns = inside(x.grid.order, level.axes.back());
    if (level.is_along || level.interleave > 1)
      return is_run(x, columns, size_of(x)) &&
             is_run(x, level.axes, count(x.grid, columns) * size_of(x));
    // The kernel loops over the axes that it does not need to fill its vectors.
    while (!columns.empty() && count(x.grid, columns.subspan(1)) * size_of(x) >= kInterleavedBytes)
      columns = columns.subspan(1);
    return is_run(x, columns, size_of(x)) && is_run(x, level.axes, x.strides[level.axes.back()]);
  }

  /// The level that takes the next blocks of some neighbouring axes.
  Level cut(const Partial& x, const Axes& group, bool is_along, bool may_interleave) const {
    Level level{.op = op_,
                .source = x.grid,
                .blocks = x.grid,
                .is_along = is_along,
                .granule = x.grid.grain};
    const std::span<const int> columns = inside(x.grid.order, group.back());
    if (!is_along && may_interleave) {
      // A power of 2 of rows is more likely to fill whole vectors.
      const auto ways = std::bit_ceil<std::uint64_t>(
          ceil_div(kInterleavedBytes, count(x.grid, columns) * size_of(x)));
      level.interleave = std::min<std::int64_t>(ways, ceil_div(count(x.grid, group), kRowsAtOnce));
    }
    for (const int axis : level.interleave > 1 ? columns : std::span<const int>())
      level.granule[axis] = extents_[axis];
    const std::int64_t most = kBlockRows * (is_along ? vector_ / size_of(x) : level.interleave);
    for (std::size_t i = group.size(); i-- > 0 && 2 * level.rows <= most;) {
      const int axis = group[i];
      const std::int64_t extent = x.grid.extent(axis, extents_);
      std::int64_t length = std::min(extent, most / level.rows);
      // Whole groups of vectors have no ends to mask, and stages can combine them.
      const std::int64_t group_rows = kRowsAtOnce * vector_ / size_of(x);
      const std::int64_t step = group_rows / std::gcd(group_rows, level.rows);
      if (is_along && length < extent && length >= step) length -= length % step;
      level.axes.insert(0, axis);
      level.rows *= length;
      level.granule[axis] = level.blocks.grain[axis] =
          std::min(x.grid.grain[axis] * length, extents_[axis]);
      if (length < extent) break;
      level.blocks.grain[axis] = 0;
      level.blocks.order = without(level.blocks.order, {axis});
    }
    level.is_staged = !is_readable(x, level);
    return level;
  }

  Value emit(Opcode opcode, DType dtype, const Level& level, const Values& arguments) {
    const Value value = out_.add(opcode, dtype, arguments);
    out_.code[value].source = intern(levels_, level);
    return value;
  }

  Partial fold(const Partial& x, Level level) {
    Value source = x.value;
    if (const Instruction& cast = out_[source];
        op_ == TB_OP_ADD && !level.is_along && cast.opcode == kCast &&
        is_widened_by_sums(cast.argument_dtype, cast.dtype) &&
        is_readable({cast.slots[0], level.source, strides_of(cast.slots[0])}, level)) {
      source = cast.slots[0];
      level.is_staged = false;
    }
    return {emit(kReduce, out_.dtype(x.value), level, {source}), level.blocks,
            level.blocks.dense_strides(extents_, size_of(x))};
  }

  /// The level for a reduction of some neighbouring axes.
  Level cut_rows(Partial x, const Axes& group, bool may_split) const {
    const bool is_along = group.back() == x.grid.order.back() && !is_complex(x);
    const auto rows = static_cast<std::uint64_t>(count(x.grid, group));
    if (!may_split || rows > kMostPlanes || !is_narrow(x, group) ||
        (is_along && std::has_single_bit(rows)))
      return cut(x, group, is_along, true);
    make_slowest(x.grid, group);
    return cut(x, group, false, false);
  }

  /// The neighbouring reduced axes with the most elements; of equal ones, the slowest.
  Axes largest_group(const Grid& grid, const Axes& reduced) const {
    Axes best;
    Axes group;
    for (const int axis : grid.order) {
      group.push_back(axis);
      if (std::find(reduced.begin(), reduced.end(), axis) == reduced.end()) group = {};
      if (count(grid, group) > count(grid, best)) best = group;
    }
    return best;
  }

  /// Whether a block's sum is an integer that 32 bits hold, which take fewer instructions. That of
  /// bytes is exact in float32 too.
  static bool has_small_sums(const Instruction& term) {
    if (term.opcode != kCast || !is_kind(term.argument_dtype, kWhole)) return false;
    return itemsize(term.argument_dtype) <= (is_kind(term.dtype, kIntegers) ? 2 : 1) &&
           (is_kind(term.dtype, kIntegers) || term.dtype == DType::kFloat32);
  }

  /// Adjacent rows of 3 need not be split into planes, and give the same bits.
  Level with_triples(const Partial& x, const Axes& group, const Level& by_planes) const {
    if (by_planes.is_along || count(x.grid, group) != 3 || group.back() != x.grid.order.back() ||
        is_complex(x))
      return by_planes;
    Level level = cut(x, group, true, false);
    level.has_triples = true;
    const std::span<const int> order = x.grid.order;
    level.is_staged = level.is_staged ||
                      !is_run(x, order.last(std::min<std::size_t>(order.size(), 2)), size_of(x));
    return level;
  }

  Value reduce(Partial x, const Axes& axes) {
    const DType dtype = out_.dtype(x.value);
    if (op_ == TB_OP_ADD && has_small_sums(out_[x.value]))
      x.value = out_.cast(out_[x.value].slots[0], DType::kInt32);
    std::int64_t combined = 1;
    for (Axes group; !(group = largest_group(x.grid, axes)).empty();) {
      // Splitting does not pay for the few partial results of long rows.
      const Level level = with_triples(x, group, cut_rows(x, group, combined <= kMostPlanes));
      x = fold(x, level);
      combined *= level.rows;
      if (out_.dtype(x.value) != dtype) x = {out_.cast(x.value, dtype), x.grid, {}};
    }
    return x.value;
  }

  /// Takes the axes from the logically last, so that the first match in a block is the first of
  /// all.
  Value locate(Partial x, Axes axes) {
    Values indices;
    std::int64_t inner = 1;  // the elements along the axes that are done
    while (!axes.empty()) {
      Axes group{axes.back()};
      const int* place = std::find(x.grid.order.begin(), x.grid.order.end(), axes.back());
      for (std::size_t i = axes.size() - 1;
           i > 0 && place != x.grid.order.begin() && *--place == axes[i - 1] &&
           extents_[axes[i]] % x.grid.grain[axes[i]] == 0 && x.grid.grain[axes[i - 1]] == 1;
           --i) {
        group.insert(0, axes[i - 1]);
      }
      const Level level = cut_rows(x, group, indices.empty());
      const Partial extremes = fold(x, level);
      Level search = level;
      search.weight = inner * x.grid.grain[axes.back()];
      Values arguments{x.value, extremes.value};
      arguments.append(indices);
      indices = {emit(kLocate, DType::kInt64, search, arguments)};
      x = extremes;
      for (; !axes.empty() && x.grid.grain[axes.back()] == 0; axes.pop_back())
        inner *= extents_[axes.back()];
    }
    return indices[0];
  }

  Value scan(Partial x, int axis) {
    bool is_along = false;
    if (!is_complex(x) && is_narrow(x, {axis})) {
      is_along = extents_[axis] > kMostPlanes;
      if (is_along) (x.grid.order = without(x.grid.order, {axis})).push_back(axis);
      if (!is_along) make_slowest(x.grid, {axis});
    }
    return scan(x, axis, is_along, false);
  }

  /// Each block starts from an exclusive scan of the totals of all blocks.
  Value scan(const Partial& x, int axis, bool is_along, bool is_exclusive) {
    Level level = cut(x, {axis}, is_along, false);
    Values arguments{x.value};
    if (level.blocks.grain[axis] != 0)
      arguments.push_back(scan(fold(x, level), axis, is_along, true));
    level.is_exclusive = is_exclusive;
    return emit(kScan, out_.dtype(x.value), level, arguments);
  }

  const Domain& domain_;
  const Shape& extents_;
  std::int64_t vector_;
  std::vector<Level>& levels_;
  Program& out_;
  tb_op op_ = TB_OP_ADD;
};

}  // namespace

std::vector<Level> make_levels(Job& job, std::int64_t vector_bytes) {
  std::vector<Level> levels;
  job.program = share(rewrite(job.program, [&](Program& out, const Instruction& next) {
    LevelMaker maker(job.domain, vector_bytes, levels, out);
    if (next.combines()) return maker.add(next, job.combinations[next.source]);
    return next.moves() ? maker.add(next, job.movements[next.source]) : out.add(next);
  }));
  job.program = extract(job.program, job.program.results);
  return levels;
}

}  // namespace tblob::core
