#include "passes/arrangements.hpp"

#include "program/views.hpp"

namespace tblob::core {
namespace {

using detail::has_axis;

AxisSet axes_longer_than_1(const Layout& layout) {
  AxisSet axes = 0;
  for (int axis = 0; axis < layout.ndim(); ++axis)
    axes |= layout.shape[axis] > 1 ? AxisSet{1} << axis : 0;
  return axes;
}

/// Those that run through a window: a longer axis has a stride that is a multiple of theirs, and is
/// less than their span.
AxisSet sliding_axes(const Layout& layout) {
  AxisSet axes = 0;
  for (int axis = 0; axis < layout.ndim(); ++axis) {
    const std::int64_t stride = layout.shape[axis] > 1 ? std::abs(layout.strides[axis]) : 0;
    for (int other = 0; other < layout.ndim() && stride != 0; ++other) {
      const std::int64_t theirs = std::abs(layout.strides[other]);
      if (layout.shape[other] > layout.shape[axis] && theirs != 0 && theirs % stride == 0 &&
          theirs / stride < layout.shape[axis])
        axes |= AxisSet{1} << axis;
    }
  }
  return axes;
}

/// `places` has the axis of `to` that each axis of `from` becomes, or -1.
void take_in(Arrangement& to, const Arrangement& from, const Axes& places) {
  const auto moved = [&](AxisSet axes) {
    AxisSet result = 0;
    for (int axis = 0; axis < std::ssize(places); ++axis)
      result |= has_axis(axes, axis) && places[axis] >= 0 ? AxisSet{1} << places[axis] : 0;
    return result;
  };
  to.changing |= moved(from.changing);
  to.sliding |= moved(from.sliding);
  for (std::size_t axis = 0; axis < places.size(); ++axis) {
    if (places[axis] >= 0) to.outside[places[axis]] |= moved(from.outside[axis]);
  }
}

/// Each axis of the view counts as the axis of the value along which it starts to move.
Arrangement seen_through(const Layout& view, const Arrangement& theirs, const Layout& from) {
  Arrangement own(view.ndim());
  if (view.count() == 0) return own;
  const std::optional<Coordinates> exact = Coordinates::of(view, from.shape);
  Axes along(view.ndim(), -1);
  for (int axis = 0; axis < view.ndim(); ++axis) {
    if (view.shape[axis] == 1 || view.strides[axis] == 0) continue;
    for (int other = from.ndim() - 1; other >= 0; --other) {
      const bool moves =
          exact ? exact->step(axis, other) != 0
                : along[axis] < 0 || from.strides[other] <= std::abs(view.strides[axis]);
      if (moves && has_axis(theirs.changing, other)) along[axis] = other;
    }
    own.changing |= along[axis] >= 0 ? AxisSet{1} << axis : 0;
  }
  for (int axis = 0; axis < view.ndim(); ++axis) {
    for (int other = 0; other < view.ndim() && along[axis] >= 0; ++other) {
      const bool is_outside =
          along[other] == along[axis]
              ? std::abs(view.strides[axis]) >= std::abs(view.strides[other])
              : along[other] >= 0 && has_axis(theirs.outside[along[axis]], along[other]);
      own.outside[axis] |= is_outside ? AxisSet{1} << other : 0;
    }
    if (along[axis] >= 0 && has_axis(theirs.sliding, along[axis]))
      own.sliding |= AxisSet{1} << axis;
  }
  own.sliding |= sliding_axes(view) & own.changing;
  return own;
}

}  // namespace

Arrangement Arrangement::of(const Layout& input) {
  Arrangement result(input.ndim());
  if (input.count() == 0) return result;  // its strides may be anything
  for (int axis = 0; axis < input.ndim(); ++axis)
    result.changing |= input.shape[axis] > 1 && input.strides[axis] != 0 ? AxisSet{1} << axis : 0;
  for (int axis = 0; axis < input.ndim(); ++axis) {
    for (int other = 0; other < input.ndim(); ++other) {
      if (has_axis(result.changing, axis) && has_axis(result.changing, other) &&
          std::abs(input.strides[axis]) >= std::abs(input.strides[other]))
        result.outside[axis] |= AxisSet{1} << other;
    }
  }
  result.sliding = sliding_axes(input);
  return result;
}

Axes Arrangement::order(AxisSet also) const {
  Axes axes;
  for (int axis = 0; axis < std::ssize(outside); ++axis) {
    if (!has_axis(changing | also, axis)) continue;
    // It moves before those that are faster in every input which has both.
    std::size_t place = axes.size();
    for (std::size_t at = place; at-- > 0 && !has_axis(outside[axes[at]], axis);) {
      if (has_axis(outside[axis], axes[at])) place = at;
    }
    axes.insert(place, axis);
  }
  return axes;
}

Layout Arrangement::dense(const Shape& shape) const {
  const Axes axes = order(~AxisSet{0});
  Layout layout{shape, shape};
  std::int64_t stride = 1;
  for (std::size_t i = axes.size(); i-- > 0; stride *= shape[axes[i]])
    layout.strides[axes[i]] = stride;
  return layout;
}

std::vector<Arrangement> find_arrangements(const Program& program, Shapes& shapes) {
  std::vector<Arrangement> all;
  all.reserve(program.size());
  for (Value value = 0; value < program.size(); ++value) {
    const Instruction& instruction = program[value];
    const Layout& layout = shapes.of(program, value);
    if (instruction.opcode == kView) {
      const Value argument = instruction.slots[0];
      all.push_back(
          seen_through(program.view(instruction), all[argument], shapes.of(program, argument)));
      continue;
    }
    // A join counts as the row-major tensor that it would be by itself.
    if (instruction.opcode == kInput || instruction.opcode > kView) {
      all.push_back(Arrangement::of(
          instruction.opcode == kInput ? shapes.memory_of(program, instruction) : layout));
      continue;
    }
    const AxisSet long_axes = axes_longer_than_1(layout);
    Arrangement own(layout.ndim());
    // A new fiber takes the place of the old one.
    for (int i = 0; i < (instruction.maps_fibers() ? 1 : instruction.argument_count); ++i) {
      const Arrangement& theirs = all[instruction.slots[i]];
      const Layout& from = shapes.of(program, instruction.slots[i]);
      Axes places(from.ndim(), -1);
      for (int axis = 0; axis < from.ndim(); ++axis) {
        if (!has_axis(theirs.changing, axis)) continue;
        const int to = instruction.maps_fibers()
                           ? axis
                           : result_axis(program, instruction, i, from, layout, axis);
        places[axis] = to >= 0 && has_axis(long_axes, to) ? to : -1;
      }
      take_in(own, theirs, places);
    }
    // These results change along an axis even where no input does.
    if (instruction.opcode == kScan || instruction.maps_fibers())
      own.changing |= instruction.axes() & long_axes;
    if (instruction.opcode == kRegroup)
      own.changing |= AxisSet{1} << (layout.ndim() - 1) & long_axes;
    all.push_back(own);
  }
  return all;
}

}  // namespace tblob::core
