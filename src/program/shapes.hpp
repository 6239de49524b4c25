// The shape and axis names of each value. Only a program that combines or moves elements needs
// them: in any other, all values broadcast to the shape of the outputs.
#pragma once

#include <deque>
#include <span>

#include "program/program.hpp"
#include "tblob/named.hpp"

namespace tblob::core {

using Layouts = std::span<const Layout* const>;

/// The axis of an instruction's result that an axis of one of its arguments becomes; -1 if it
/// becomes none. If it is a kView, that only relabels.
int result_axis(const Program& program, const Instruction& instruction, int argument,
                const Layout& from, const Layout& to, int axis);

/// The same for an elementwise instruction.
int broadcast_axis(const Layout& from, const Layout& to, int axis);

class Shapes {
 public:
  /// Borrows the layouts of the program's inputs.
  explicit Shapes(Layouts inputs) : inputs_(inputs) {}

  /// Row-major. The program may have grown since the last call. Throws if the arguments of an
  /// operation do not broadcast.
  const Layout& of(const Program& program, Value value);

  /// Of a kInput, counted from the first element of its source.
  Layout memory_of(const Program& program, const Instruction& input) const;

 private:
  Layout infer(const Program& program, const Instruction& instruction) const;

  detail::SmallVector<const Layout*, 8> inputs_;
  std::deque<Layout> values_;
};

/// Appends a view of a value. That of an input or of another view is one instruction, where a
/// layout can say it.
Value add_view(Program& program, const Shapes& shapes, Value value, const Layout& view);

}  // namespace tblob::core
