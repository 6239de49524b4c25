// Cuts a job that has only elementwise steps and takes into jobs with one or the other, which can
// each run on any box of their domain. So its intermediate need never be whole: see plan/feed.hpp.
//
//                                      p = x & 15
//   t = take(table, x & 15) * 2   ->   e = take(table, p)
//                                      t = e * 2
#pragma once

#include "passes/jobs.hpp"

namespace tblob::core {

/// Appends the jobs that must run before `job` to `jobs`. It leaves any other kind of job as it is.
void separate_gathers(Job& job, Jobs& jobs);

}  // namespace tblob::core
