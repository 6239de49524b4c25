// Takes what is constant along some axes out of the main loop, so that it is computed once for each
// of its own values. Over a domain of (4000, 3000):
//
//                                         t = exp(column)   over (4000, 1)
//   y = x * exp(column) + log(row)   ->   u = log(row)      over (1, 3000)
//                                         y = x * t + u     over (4000, 3000)
//
// What is constant along every axis stays: it needs no memory, and the back end computes it once.
#pragma once

#include <vector>

#include "program/domain.hpp"
#include "program/program.hpp"

namespace tblob::core {

inline constexpr int kMaxHoisted = 16;

struct Hoisted {
  Program program;  ///< It has one result, and may read those that were hoisted before it.
  AxisSet axes;     ///< Those along which that result changes.

  DType dtype() const { return program.dtype(program.results[0]); }
};

/// Leaves the main loop in `program`. Hoisted value number i becomes input `domain.inputs() + i`.
std::vector<Hoisted> hoist(Program& program, const Domain& domain);

}  // namespace tblob::core
