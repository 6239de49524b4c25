// Takes what is constant along some axes out of an elementwise job, so that it is computed once for
// each of its own values. Over a domain of (4000, 3000):
//
//                                         t = exp(column)   over (4000, 1)
//   y = x * exp(column) + log(row)   ->   u = log(row)      over (1, 3000)
//                                         y = x * t + u     over (4000, 3000)
//
// What is constant along every axis stays: it needs no memory, and the back end computes it once.
#pragma once

#include "passes/jobs.hpp"

namespace tblob::core {

/// Of one job or phase.
inline constexpr int kMaxHoisted = 16;

/// Appends a job for each such value to `jobs`. They must run before `job`.
void hoist(Job& job, Jobs& jobs);

/// Appends a job that stores one of the job's values, which changes along `axes`, and has the job
/// load it from there.
void store_apart(Job& job, Value value, AxisSet axes, Jobs& jobs);

/// Removes the instructions and the inputs that the results of an elementwise job do not need.
void drop_unused(Job& job);

}  // namespace tblob::core
