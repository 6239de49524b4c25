#include "passes/arrangements.hpp"

namespace tblob::core {
namespace {

using detail::has_axis;

AxisSet axes_longer_than_1(const Layout& layout) {
  AxisSet axes = 0;
  for (int axis = 0; axis < layout.ndim(); ++axis)
    axes |= layout.shape[axis] > 1 ? AxisSet{1} << axis : 0;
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
  for (std::size_t axis = 0; axis < places.size(); ++axis) {
    if (places[axis] >= 0) to.outside[places[axis]] |= moved(from.outside[axis]);
  }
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

std::vector<Arrangement> find_arrangements(const Program& program, Shapes& shapes,
                                           std::span<const Arrangement> inputs) {
  std::vector<Arrangement> all;
  all.reserve(program.size());
  for (Value value = 0; value < program.size(); ++value) {
    const Instruction& instruction = program[value];
    if (instruction.opcode == kInput) {
      all.push_back(inputs[instruction.source]);
      continue;
    }
    const Layout& layout = shapes.of(program, value);
    const AxisSet long_axes = axes_longer_than_1(layout);
    Arrangement own(layout.ndim());
    for (int i = 0; i < instruction.argument_count; ++i) {
      const Arrangement& theirs = all[instruction.slots[i]];
      const Layout& from = shapes.of(program, instruction.slots[i]);
      Axes places(from.ndim(), -1);
      for (int axis = 0; axis < from.ndim(); ++axis) {
        if (!has_axis(theirs.changing, axis)) continue;
        const int to = result_axis(instruction, i == 0, from, layout, axis);
        places[axis] = has_axis(long_axes, to) ? to : -1;
      }
      take_in(own, theirs, places);
    }
    // These results change along an axis even where no input does.
    if (instruction.opcode == kScan) own.changing |= instruction.axes() & long_axes;
    if (instruction.opcode == kRegroup)
      own.changing |= AxisSet{1} << (layout.ndim() - 1) & long_axes;
    all.push_back(own);
  }
  return all;
}

}  // namespace tblob::core
