#include "passes/unroll.hpp"

#include "passes/arrangements.hpp"
#include "program/views.hpp"

namespace tblob::core {
namespace {

using detail::has_axis;

constexpr std::int64_t kMostUnrolled = 4;
/// A filter of 7 x 7 and its weights are as many operands as a job takes.
constexpr std::int64_t kLargestWindow = 49;
/// With fewer results, planning and starting the loads takes longer than they save.
constexpr std::int64_t kLeastUnrolledResults = 1024;

class Unroller {
 public:
  Unroller(const Program& program, Layouts inputs, bool optimize)
      : program_(program), optimize_(optimize), shapes_(inputs) {}

  Program run() && {
    Value value = 0;
    return rewrite(program_, [&](Program& out, const Instruction& next) {
      const Instruction& given = program_[value++];
      bool reads_levels = false;
      for (const Value argument : given.arguments()) reads_levels |= has_levels_[argument];
      const Axes axes = given.opcode == kReduce ? axes_to_unroll(given, reads_levels) : Axes();
      has_levels_.push_back(reads_levels || (given.has_levels() && axes.empty()));
      return axes.empty() ? out.add(next)
                          : unroll(out, next, shapes_.of(program_, given.slots[0]), axes);
    });
  }

 private:
  /// None if the reduction stays.
  Axes axes_to_unroll(const Instruction& reduction, bool reads_levels) {
    const Shape& shape = shapes_.of(program_, reduction.slots[0]).shape;
    const std::int64_t count = Domain{shape}.count(reduction.axes());
    if (count < 2 || count > kLargestWindow || reduction.combiner() == TB_OP_MULTIPLY) return {};
    if (arrangements_.empty()) arrangements_ = find_arrangements(program_, shapes_);
    const Arrangement& arrangement = arrangements_[reduction.slots[0]];
    Axes axes;
    for (int axis = 0; axis < std::ssize(shape); ++axis) {
      if (has_axis(reduction.axes(), axis) && shape[axis] > 1) axes.push_back(axis);
    }
    if (std::all_of(axes.begin(), axes.end(),
                    [&](int axis) { return has_axis(arrangement.sliding, axis); }))
      return axes;
    // The values under a view of levels would be stored whole, and a kernel reads an input as fast.
    // The kernels add 4 floats in an order that depends on the layout.
    const bool is_ordered = is_kind(reduction.dtype, kInexact) && reduction.combiner() == TB_OP_ADD;
    const bool pays = optimize_ && count <= kMostUnrolled && !reads_levels &&
                      program_[reduction.slots[0]].opcode != kInput &&
                      element_count(shape) / count >= kLeastUnrolledResults;
    return pays && (!is_ordered || count <= 3) ? axes : Axes();
  }

  Value unroll(Program& out, const Instruction& reduction, const Layout& layout, const Axes& axes) {
    Values terms;
    for (Index index(axes.size(), 0); index[0] < layout.shape[axes[0]];) {
      Layout view = layout;
      for (std::size_t i = 0; i < axes.size(); ++i)
        view = slice(view, axes[i], index[i], index[i] + 1);
      terms.push_back(add_view(out, shapes_, reduction.slots[0], view));
      std::size_t i = axes.size() - 1;
      while (++index[i] == layout.shape[axes[i]] && i > 0) index[i--] = 0;
    }
    // Groups of 8 are added in turn and then to each other, which keeps the bound on the error.
    constexpr std::size_t kGroup = 8;
    Value total = -1;
    for (std::size_t first = 0; first < terms.size(); first += kGroup) {
      Value part = terms[first];
      for (std::size_t i = first + 1; i < std::min(first + kGroup, terms.size()); ++i)
        part = out.add(reduction.combiner(), {part, terms[i]});
      total = total < 0 ? part : out.add(reduction.combiner(), {total, part});
    }
    return total;
  }

  const Program& program_;
  bool optimize_;
  Shapes shapes_;
  std::vector<Arrangement> arrangements_;
  std::vector<bool> has_levels_;  ///< For each value: it or something that it reads has some.
};

}  // namespace

Program unroll_reductions(const Program& program, Layouts inputs, bool optimize) {
  const auto is_reduction = [](const Instruction& one) { return one.opcode == kReduce; };
  if (std::none_of(program.code.begin(), program.code.end(), is_reduction)) return program;
  return Unroller(program, inputs, optimize).run();
}

}  // namespace tblob::core
