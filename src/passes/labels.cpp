#include "passes/labels.hpp"

namespace tblob::core {
namespace {

/// Labels, of which some have been found to be the same.
class LabelSets {
 public:
  int add(std::int64_t extent) {
    extents_.push_back(extent);
    parents_.push_back(static_cast<int>(parents_.size()));
    return parents_.back();
  }

  /// Either may be -1, for none.
  int join(int a, int b) {
    if (a < 0 || b < 0) return std::max(a, b);
    extents_[root(b)] = std::max(extents_[root(a)], extents_[root(b)]);
    return parents_[root(a)] = root(b);
  }

  /// Numbers the sets from 0, as they first appear.
  bool renumber(Labels& labels) {
    std::vector<int> numbers(parents_.size(), -1);
    for (Axes& axes : labels.of_value) {
      std::uint64_t seen = 0;
      for (int& label : axes) {
        if (label < 0) continue;
        int& number = numbers[root(label)];
        if (number < 0) {
          number = static_cast<int>(labels.extents.size());
          labels.extents.push_back(extents_[root(label)]);
        }
        if (number >= TB_MAX_NDIM || detail::has_axis(seen, number)) return false;
        seen |= std::uint64_t{1} << number;
        label = number;
      }
    }
    return true;
  }

 private:
  int root(int label) {
    while (parents_[label] != label) label = parents_[label] = parents_[parents_[label]];
    return label;
  }

  std::vector<int> parents_;
  std::vector<std::int64_t> extents_;
};

/// Whether the levels of reductions, which count in whole elements of the domain, can be made.
bool combines_only_unpacked(const Program& program, Shapes& shapes, const Labels& labels) {
  for (const Instruction& instruction : program.code) {
    if (!instruction.combines() && !instruction.maps_fibers()) continue;
    const Shape& shape = shapes.of(program, instruction.slots[0]).shape;
    const Axes& own = labels.of_value[instruction.slots[0]];
    for (std::size_t axis = 0; axis < own.size(); ++axis) {
      if (own[axis] >= 0 && shape[axis] != labels.extents[own[axis]]) return false;
    }
  }
  return true;
}

}  // namespace

std::optional<Labels> label_axes(const Program& program, Shapes& shapes) {
  Labels labels;
  LabelSets sets;
  for (Value value = 0; value < program.size(); ++value) {
    const Instruction& instruction = program[value];
    const Layout& layout = shapes.of(program, value);
    Axes own(layout.ndim(), -1);
    if (instruction.opcode == kRegroup &&
        (layout.shape.back() < 2 || labels.of_value[instruction.slots[0]].back() < 0)) {
      return std::nullopt;
    }
    for (int i = 0; i < instruction.argument_count; ++i) {
      const Value argument = instruction.slots[i];
      const Axes& theirs = labels.of_value[argument];
      for (int axis = 0; axis < std::ssize(theirs); ++axis) {
        if (theirs[axis] < 0) continue;
        const int to =
            result_axis(program, instruction, i, shapes.of(program, argument), layout, axis);
        if (to >= 0 && layout.shape[to] > 1) own[to] = sets.join(own[to], theirs[axis]);
      }
    }
    for (int axis = 0; axis < layout.ndim(); ++axis) {
      if (layout.shape[axis] > 1 && own[axis] < 0) own[axis] = sets.add(layout.shape[axis]);
    }
    if (instruction.opcode == kRegroup) sets.join(sets.add(layout.shape.back()), own.back());
    labels.of_value.push_back(own);
  }
  if (!sets.renumber(labels) || !combines_only_unpacked(program, shapes, labels))
    return std::nullopt;
  return labels;
}

}  // namespace tblob::core
