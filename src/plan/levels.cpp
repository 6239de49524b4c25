#include "plan/levels.hpp"

#include <numeric>

#include "kernels/fibers.hpp"
#include "passes/common_subexpressions.hpp"

namespace tblob::core {
namespace {

/// Up to this many short rows, such as a pixel's channels, are first split into planes. Combining
/// them where they lie would fill only a part of each vector.
constexpr std::int64_t kMostPlanes = 8;
/// In bytes: the longest row that is materialized whole for a scan, and the longest that one thread
/// scans as fast as two would by reading it twice.
constexpr std::int64_t kLongestMaterializedScan = 128 * kKiB;
constexpr std::int64_t kLongestLoneScan = 512 * kKiB;
/// So many rows keep the threads busy without being cut, as in a batch of token probabilities.
constexpr std::int64_t kLeastWholeScans = 16;
/// A sum with accuracy to spare has segments that are so many times as long. Most rows of a layer
/// norm then need one level.
constexpr std::int64_t kRoughLength = 4;
/// The product of this many mantissas stays in range, even if they are complex.
constexpr std::int64_t kMostFactors = 512;
static_assert(kSegmentRows * kWidestVector / sizeof(double) <= kMostFactors);

/// The product of this many float32 is a normal float64, whatever they are.
constexpr std::int64_t kSafeFactors = 6;

/// In bytes: a slab has room for kFibersAtOnce fibers of this length.
constexpr std::int64_t kLongestGroupedFiber = 64 * kKiB;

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
    is_rough_ = combination.is_rough && op_ == TB_OP_ADD;
    Partial x{instruction.slots[0], {Shape(extents_.size(), 0), combination.order}, {}};
    for (const int axis : combination.order) x.grid.grain[axis] = 1;
    x.strides = strides_of(x.value);
    if (combination.is_rough && op_ == TB_OP_MULTIPLY) x = multiply_singles(x, combination.axes);
    if (instruction.opcode == kScan) return scan(x, combination.axes[0]);
    return instruction.opcode == kLocate ? locate(x, combination.axes)
                                         : reduce(x, combination.axes);
  }

  Value add(const Instruction& instruction, const Transfer& transfer) {
    if (transfer.fibers) return add_fiber_map(instruction, transfer, *transfer.fibers);
    const Instruction& argument = out_[instruction.slots[0]];
    Level level{.op = TB_OP_ADD,
                .source = transfer.result,
                .segments = transfer.result,
                .is_materialized =
                    instruction.opcode == kRegroup ||
                    (argument.opcode != kInput && !argument.combines() && !argument.transfers()),
                .granule = transfer.result.grain,
                .transfer = &transfer};
    for (const int axis : transfer.argument.order)
      level.granule[axis] = std::max(level.granule[axis], transfer.argument.grain[axis]);
    const Value value = out_.add(instruction);
    out_.code[value].row = intern(levels_, level);
    return value;
  }

 private:
  /// A slab holds whole fibers of the source, unless that is a table.
  Value add_fiber_map(const Instruction& instruction, const Transfer& transfer,
                      const Transfer::Fibers& fibers) {
    const Value source = instruction.slots[0];
    const bool is_stored = out_[source].opcode == kInput || out_[source].transfers();
    const Grid& grid = transfer.argument;
    Level level{.op = TB_OP_ADD,
                .source = grid,
                .segments = transfer.result,
                .is_materialized = !is_stored || (instruction.opcode == kTop &&
                                                  strides_of(source)[fibers.old_axis] !=
                                                      itemsize(out_.dtype(source))),
                .granule = grid.grain,
                .transfer = &transfer};
    if (fibers.old_axis >= 0) level.granule[fibers.old_axis] = extents_[fibers.old_axis];
    // The kernels want a pixel's channels together, and then a few rows.
    std::int64_t bytes = itemsize(instruction.dtype);
    bool has_passed_fiber = false;
    for (std::size_t i = grid.order.size(); instruction.opcode == kResample && i-- > 0;) {
      const int axis = grid.order[i];
      if (has_passed_fiber && bytes <= kLongestGroupedFiber)
        level.granule[axis] = std::min(extents_[axis], kFibersAtOnce);
      if (has_passed_fiber || (axis == fibers.new_axis && fibers.old_axis < 0)) break;
      has_passed_fiber = axis == fibers.old_axis;
      if ((bytes *= extents_[axis]) <= kInterleavedBytes) level.granule[axis] = extents_[axis];
    }
    return emit(instruction.opcode, instruction.dtype, level, instruction.arguments());
  }

  Strides strides_of(Value value) const {
    if (out_[value].transfers())
      return levels_[out_[value].row].segments.dense_strides(extents_, itemsize(out_.dtype(value)));
    if (out_[value].opcode != kInput) return {};
    return domain_.strides_of(domain_.outputs + out_[value].source);
  }
  std::int64_t size_of(const Partial& x) const { return itemsize(out_.dtype(x.value)); }
  bool is_complex(const Partial& x) const { return is_kind(out_.dtype(x.value), kComplexKind); }
  /// Some factors of a product may leave the range where all together do not. So each level
  /// multiplies only their mantissas, and adds up their exponents apart.
  bool is_scaled(const Partial& x) const {
    return op_ == TB_OP_MULTIPLY && is_kind(out_.dtype(x.value), kInexact);
  }

  /// Leaves the mantissas in `x`, and returns the exponents.
  Value split_off_exponents(Partial& x) {
    const Value exponents = out_.add(kExponent, DType::kFloat64, {x.value});
    x = {scaled(x.value, out_.add(TB_OP_NEGATIVE, {exponents})), x.grid, {}};
    return exponents;
  }
  void add_to(Value& power, Value more) {
    power = power < 0 ? more : out_.add(TB_OP_ADD, {power, more});
  }
  bool has_wide_rows(const Partial& x, const Axes& group) const {
    return count(x.grid, inside(x.grid.order, group.back())) * size_of(x) >= kInterleavedBytes;
  }
  Value scaled(Value x, Value power) { return out_.add(kScale, out_.dtype(x), {x, power}); }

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
    const std::span<const int> order = x.grid.order;
    if (level.has_triples &&
        !is_run(x, order.last(std::min<std::size_t>(order.size(), 2)), size_of(x)))
      return false;
    std::span<const int> columns = inside(x.grid.order, level.axes.back());
    if (level.is_along || level.interleave > 1)
      return is_run(x, columns, size_of(x)) &&
             is_run(x, level.axes, count(x.grid, columns) * size_of(x));
    // The kernel loops over the axes that it does not need to fill its vectors.
    while (!columns.empty() && count(x.grid, columns.subspan(1)) * size_of(x) >= kInterleavedBytes)
      columns = columns.subspan(1);
    return is_run(x, columns, size_of(x)) && is_run(x, level.axes, x.strides[level.axes.back()]);
  }

  /// The level that takes the next segments of some neighbouring axes.
  Level cut(const Partial& x, const Axes& group, bool is_along, bool may_interleave,
            std::int64_t segment_rows = kSegmentRows) const {
    Level level{.op = op_,
                .source = x.grid,
                .segments = x.grid,
                .is_along = is_along,
                .granule = x.grid.grain};
    const std::span<const int> columns = inside(x.grid.order, group.back());
    if (!is_along && may_interleave) {
      // A power of 2 of rows is more likely to fill whole vectors.
      const auto ways = std::bit_ceil<std::uint64_t>(
          ceil_div(kInterleavedBytes, count(x.grid, columns) * size_of(x)));
      level.interleave = std::min<std::int64_t>(ways, ceil_div(count(x.grid, group), kRowsAtOnce));
      if (is_scaled(x)) level.interleave = std::min(level.interleave, kMostFactors / kSegmentRows);
    }
    for (const int axis : level.interleave > 1 ? columns : std::span<const int>())
      level.granule[axis] = extents_[axis];
    const std::int64_t lanes = vector_ / size_of(x) * (is_rough_ ? kRoughLength : 1);
    const std::int64_t most = segment_rows * (is_along ? lanes : level.interleave);
    for (std::size_t i = group.size(); i-- > 0 && 2 * level.rows <= most;) {
      const int axis = group[i];
      const std::int64_t extent = x.grid.extent(axis, extents_);
      std::int64_t length = std::min(extent, most / level.rows);
      // Whole groups of vectors have no ends to mask, and stages can combine them.
      const std::int64_t group_rows = kRowsAtOnce * vector_ / (is_rough_ ? 4 : size_of(x));
      const std::int64_t step = group_rows / std::gcd(group_rows, level.rows);
      if (is_along && length < extent && length >= step) length -= length % step;
      level.axes.insert(0, axis);
      level.rows *= length;
      level.granule[axis] = level.segments.grain[axis] =
          std::min(x.grid.grain[axis] * length, extents_[axis]);
      if (length < extent) break;
      level.segments.grain[axis] = 0;
      level.segments.order = without(level.segments.order, {axis});
    }
    level.is_materialized = !is_readable(x, level);
    return level;
  }

  Value emit(Opcode opcode, DType dtype, const Level& level, const Values& arguments) {
    const Value value = out_.add(opcode, dtype, arguments);
    out_.code[value].row = intern(levels_, level);
    return value;
  }

  Partial emit_segments(Opcode opcode, const Partial& x, const Level& level, Value source) {
    return {emit(opcode, out_.dtype(x.value), level, {source}), level.segments,
            level.segments.dense_strides(extents_, size_of(x))};
  }

  /// The float32 of which a float64 is the cast; -1 if there is none.
  Value single_in(Value value) const {
    const Instruction& made = out_[value];
    const bool widens = made.opcode == kCast && made.argument_dtype == DType::kFloat32 &&
                        made.dtype == DType::kFloat64;
    return widens ? made.slots[0] : -1;
  }

  /// What the kernel of a sum reads, if it does the last steps of the terms by itself.
  Value source_of_sum(Value term, Level& level) const {
    const auto is_in_place = [&](Value value) {
      return is_readable({value, level.source, strides_of(value)}, level);
    };
    const bool is_square = is_rough_ && out_[term].opcode == TB_OP_SQUARE;
    Value source = term;
    if (const Value single = single_in(is_square ? out_[term].slots[0] : term); single >= 0) {
      source = single;
      level.is_of_squares = is_square;
      level.is_materialized = !is_in_place(single);
    }
    const Instruction& cast = out_[source];
    if (level.is_of_squares || cast.opcode != kCast ||
        !is_widened_by_sums(cast.argument_dtype, out_.dtype(term), level.is_along) ||
        !is_in_place(cast.slots[0]))
      return source;
    level.is_materialized = false;
    return cast.slots[0];
  }

  Partial add_level(const Partial& x, Level level) {
    const Value source = level.op == TB_OP_ADD ? source_of_sum(x.value, level) : x.value;
    return emit_segments(kReduce, x, level, source);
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

  /// The integers that the terms were cast from, if 32 bits hold a segment's sum, which then takes
  /// fewer instructions. The sum's own dtype must hold it exactly too. Else -1.
  Value small_integers_in(Value term) const {
    const DType sum = out_.dtype(term);
    const Instruction& cast = out_[single_in(term) >= 0 ? single_in(term) : term];
    if (cast.opcode != kCast || !is_kind(cast.argument_dtype, kWhole)) return -1;
    const std::int64_t most = is_kind(sum, kIntegers) || sum == DType::kFloat64 ? 2
                              : sum == DType::kFloat32                          ? 1
                                                                                : 0;
    return itemsize(cast.argument_dtype) <= most ? cast.slots[0] : -1;
  }

  /// Adjacent rows of 3 need not be split into planes, and give the same bits.
  Level with_triples(const Partial& x, const Axes& group, const Level& by_planes) const {
    if (by_planes.is_along || count(x.grid, group) != 3 || group.back() != x.grid.order.back() ||
        is_complex(x))
      return by_planes;
    Level level = cut(x, group, true, false);
    level.has_triples = true;
    level.is_materialized = !is_readable(x, level);
    return level;
  }

  /// A first level across wide rows of float32, which need not split off any exponents.
  Partial multiply_singles(const Partial& x, const Axes& axes) {
    const Axes group = largest_group(x.grid, axes);
    if (group.empty() || !has_wide_rows(x, group)) return x;
    Level level = cut(x, group, false, false, kSafeFactors);
    const Value single = single_in(x.value);
    if (single >= 0)
      level.is_materialized = !is_readable({single, x.grid, strides_of(single)}, level);
    return emit_segments(kReduce, x, level, single >= 0 ? single : x.value);
  }

  Value reduce(Partial x, const Axes& axes) {
    const DType dtype = out_.dtype(x.value);
    if (const Value small = small_integers_in(x.value); op_ == TB_OP_ADD && small >= 0)
      x.value = out_.cast(small, DType::kInt32);
    std::int64_t combined = 1;
    Value power = -1;
    for (Axes group; !(group = largest_group(x.grid, axes)).empty();) {
      const bool splits_in_kernel = is_scaled(x) && !is_complex(x) && has_wide_rows(x, group);
      if (is_scaled(x) && !splits_in_kernel) add_to(power, split_off_exponents(x));
      // Splitting does not pay for the few partial results of long rows.
      Level level = with_triples(x, group, cut_rows(x, group, combined <= kMostPlanes));
      Level sums = level;
      sums.op = TB_OP_ADD;
      if (power >= 0) {
        Level of_powers = sums;
        of_powers.is_materialized = true;
        power = add_level({power, level.source, {}}, of_powers).value;
      }
      if (splits_in_kernel) {
        sums.factor_part = FactorPart::kExponent;
        add_to(power, emit_segments(kReduce, x, sums, x.value).value);
        level.factor_part = FactorPart::kMantissa;
      }
      x = add_level(x, level);
      combined *= level.rows;
      if (out_.dtype(x.value) != dtype) x = {out_.cast(x.value, dtype), x.grid, {}};
    }
    return power < 0 ? x.value : scaled(x.value, power);
  }

  /// Takes the axes from the logically last, so that the first match in a segment is the first of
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
      const Partial extremes = add_level(x, level);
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
    const bool is_along = axis == x.grid.order.back();
    if (!is_along && is_narrow(x, {axis}) && extents_[axis] <= kMostPlanes)
      make_slowest(x.grid, {axis});
    const bool is_product = is_scaled(x);
    const Value exponents = is_product ? split_off_exponents(x) : -1;
    Level level = cut(x, {axis}, is_along, false);
    const DType dtype = out_.dtype(x.value);
    if (is_along && !is_product && takes_whole_rows(x, level)) {
      level.granule[axis] = extents_[axis];
      return emit(kScan, dtype, level, {x.value});
    }
    Values arguments = with_carries(x, level);
    if (!is_product) return emit(kScan, dtype, level, arguments);

    // What the carries of the mantissas have shed is the rest of those of the exponents.
    Level sums = level;
    sums.op = TB_OP_ADD;
    Values powers = with_carries({out_.cast(exponents, dtype), x.grid, {}}, sums);
    if (arguments.size() > 1) {
      powers.back() = arguments.back();
      arguments.pop_back();
    }
    Value power = emit(kScan, dtype, sums, powers);
    if (is_complex(x)) power = out_.add(TB_OP_REAL, DType::kFloat64, {power});
    return scaled(emit(kScan, dtype, level, arguments), power);
  }

  /// Whether a thread scans whole rows. That gives the same bits, and reads them once.
  bool takes_whole_rows(const Partial& x, const Level& level) const {
    const std::int64_t bytes = extents_[level.axes[0]] * size_of(x);
    if (level.is_materialized) return bytes <= kLongestMaterializedScan;
    return bytes <= kLongestLoneScan ||
           count(x.grid, without(x.grid.order, level.axes)) >= kLeastWholeScans;
  }

  /// The arguments of a scan's last level.
  Values with_carries(const Partial& x, Level level) {
    Values arguments{x.value};
    const int axis = level.axes[0];
    if (level.segments.grain[axis] == 0) return arguments;
    level.part = ScanPart::kTotals;
    // The order of a plain reduction, which is faster, would change the last bits of floats.
    const bool is_exact = is_kind(out_.dtype(x.value), kIntegers);
    const Partial totals = emit_segments(is_exact ? kReduce : kScan, x, level, x.value);
    Level chain{.op = level.op,
                .source = totals.grid,
                .segments = totals.grid,
                .axes = {axis},
                .rows = totals.grid.extent(axis, extents_),
                .part = ScanPart::kCarries,
                .granule = totals.grid.grain};
    chain.granule[axis] = extents_[axis];
    for (const int column :
         is_narrow(x, {axis}) ? inside(x.grid.order, axis) : std::span<const int>())
      chain.granule[column] = extents_[column];
    const DType dtype = out_.dtype(x.value);
    arguments.push_back(emit(kScan, dtype, chain, {totals.value}));
    chain.part = ScanPart::kCarryRests;
    if (is_kind(dtype, kInexact)) arguments.push_back(emit(kScan, dtype, chain, {totals.value}));
    return arguments;
  }

  const Domain& domain_;
  const Shape& extents_;
  std::int64_t vector_;
  std::vector<Level>& levels_;
  Program& out_;
  tb_op op_ = TB_OP_ADD;
  bool is_rough_ = false;
};

}  // namespace

std::vector<Level> make_levels(Job& job, std::int64_t vector_bytes) {
  std::vector<Level> levels;
  job.program = merge_common(rewrite(job.program, [&](Program& out, const Instruction& next) {
    LevelMaker maker(job.domain, vector_bytes, levels, out);
    if (next.combines()) return maker.add(next, job.combinations[next.row]);
    return next.transfers() ? maker.add(next, job.transfers[next.row]) : out.add(next);
  }));
  job.program = extract(job.program, job.program.results);
  return levels;
}

}  // namespace tblob::core
