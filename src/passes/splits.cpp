#include "passes/splits.hpp"

#include "passes/costs.hpp"

namespace tblob::core {
namespace {

/// A search may meet one value under very many views. What it misses is stored.
constexpr int kMostVisits = 96;

}  // namespace

Layout alignment_of(const Layout& argument, const Layout& result) {
  Layout aligned{result.shape, Strides(result.shape.size(), 0)};
  for (int axis = 0; axis < argument.ndim(); ++axis) {
    if (argument.shape[axis] > 1)
      aligned.strides[broadcast_axis(argument, result, axis)] = argument.strides[axis];
  }
  return aligned;
}

SeenJoin::SeenJoin(const Program& program, Shapes& shapes, Value join, const Layout& view)
    : join_(program[join]),
      shape_(shapes.of(program, join).shape),
      pieces_{&shapes.of(program, join_.slots[0]), &shapes.of(program, join_.slots[1])},
      view_(view) {}

std::optional<std::pair<Value, Layout>> SeenJoin::in_one_piece() const {
  const int axis = join_.axis();
  const Box bounds = bounds_of(view_, shape_);
  const std::int64_t border = pieces_[0]->shape[axis];
  const int side = bounds.start[axis] < border ? 0 : 1;
  if (side == 0 && bounds.start[axis] + bounds.extents[axis] > border) return std::nullopt;
  const Strides& strides = pieces_[side]->strides;
  const std::optional<Layout> own =
      compose(view_, {shape_, strides, -side * border * strides[axis]});
  return own ? std::optional(std::pair(join_.slots[side], *own)) : std::nullopt;
}

std::optional<Split> SeenJoin::find_split() const {
  const std::optional<Coordinates> coordinates = Coordinates::of(view_, shape_);
  if (!coordinates) return find_rows(view_, shape_);
  const int axis = join_.axis();
  const std::optional<int> mover = coordinates->only_mover(axis);
  if (!mover) return std::nullopt;
  const std::int64_t step = coordinates->step(*mover, axis);
  const std::int64_t ahead = pieces_[0]->shape[axis] - coordinates->origin()[axis];
  return Split{*mover, ceil_div(step > 0 ? ahead : 1 - ahead, std::abs(step)), true};
}

SplitFinder::SplitFinder(const Program& program, Shapes& shapes, std::span<const int> costs)
    : program_(program), shapes_(shapes) {
  facts_.reserve(program.size());
  for (const Instruction& instruction : program.code) {
    const bool moves =
        instruction.opcode == kConcat ||
        (instruction.opcode == kView &&
         !only_relabels(program.view(instruction), shapes.of(program, instruction.slots[0]).shape));
    Facts own{moves, instruction.has_levels(), instruction.has_levels()};
    for (const Value argument : instruction.arguments()) {
      facts_[argument].is_kept = ++facts_[argument].readers > 1 && costs[argument] > kStoreCost;
      own.moves |= facts_[argument].moves;
      own.has_levels |= facts_[argument].has_levels;
      own.shares_levels |= facts_[argument].shares_levels && instruction.opcode != kConcat;
    }
    facts_.push_back(own);
  }
}

std::optional<Split> SplitFinder::find(Value value, const Layout& view, AxisSet long_axes,
                                       bool may_cut) {
  long_axes_ = long_axes;
  may_cut_ = may_cut && !facts_[value].shares_levels;
  if (!matters(value, view, true)) return std::nullopt;
  Queue waiting{{value, view}};
  for (int visits = 0; visits < kMostVisits && !waiting.empty(); ++visits, waiting.pop_front()) {
    if (const std::optional<Split> split = look_into(waiting)) return split;
  }
  return std::nullopt;
}

// A view with coordinates composes with anything, unless a view or a join changes it again.
bool SplitFinder::matters(Value value, const Layout& view, bool is_root) const {
  return (facts_[value].moves && (is_root || !facts_[value].is_kept)) ||
         !Coordinates::of(view, shapes_.of(program_, value).shape);
}

std::optional<Split> SplitFinder::look_into(Queue& waiting) const {
  const auto& [value, view] = waiting.front();
  const Instruction& made = program_[value];
  const Layout& own = shapes_.of(program_, value);
  const auto look_through = [&](const Layout& seen, const Layout& inner,
                                Value argument) -> std::optional<Split> {
    const std::optional<Layout> composed = compose(seen, inner);
    if (!composed) return find_rows(seen, merge_axes(inner).shape);
    if (argument >= 0 && matters(argument, *composed)) waiting.emplace_back(argument, *composed);
    return std::nullopt;
  };
  if (made.opcode == kInput) return look_through(view, shapes_.memory_of(program_, made), -1);
  if (made.opcode == kView) return look_through(view, program_.view(made), made.slots[0]);
  if (made.has_levels()) return find_rows(view, own.shape);
  if (made.opcode == kConcat) {
    const SeenJoin join(program_, shapes_, value, view);
    if (const auto piece = join.in_one_piece()) {
      waiting.push_back(*piece);
      return std::nullopt;
    }
    const std::optional<Split> split = join.find_split();
    const bool pays =
        split && (!split->is_cut || (may_cut_ && (facts_[value].has_levels ||
                                                  detail::has_axis(long_axes_, split->axis))));
    return pays ? split : std::nullopt;
  }
  for (int i = 0; i < made.argument_count && made.opcode != kPut; ++i) {
    const Value argument = made.slots[i];
    if (const auto split =
            look_through(view, alignment_of(shapes_.of(program_, argument), own), argument))
      return split;
  }
  return std::nullopt;
}

}  // namespace tblob::core
