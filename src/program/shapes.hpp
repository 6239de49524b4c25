// The shape and axis names of each value. Only a program that combines or moves elements needs
// them: in any other, all values broadcast to the shape of the outputs.
#pragma once

#include <deque>
#include <span>

#include "program/program.hpp"
#include "tblob/named.hpp"

namespace tblob::core {

using Layouts = std::span<const Layout* const>;

/// The axis of an instruction's result that an axis of its first or a later argument becomes.
int result_axis(const Instruction& instruction, bool is_first, const Layout& from, const Layout& to,
                int axis);

class Shapes {
 public:
  /// Borrows the layouts of the program's inputs.
  explicit Shapes(Layouts inputs) : inputs_(inputs) {}

  /// Row-major. The program may have grown since the last call. Throws if the arguments of an
  /// operation do not broadcast.
  const Layout& of(const Program& program, Value value);

 private:
  Layout infer(const Instruction& instruction) const;

  detail::SmallVector<const Layout*, 8> inputs_;
  std::deque<Layout> values_;
};

}  // namespace tblob::core
