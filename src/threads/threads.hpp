// The only user of OpenMP.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tblob::core {

inline constexpr int kMaxThreads = 1024;

/// Process-wide; 0 restores the default.
void set_thread_count(int count);

/// How many threads a call from this thread may use, given its own request or 0.
int available_threads(int requested);

/// Where part number `part` starts, if `count` items are cut into `parts` that differ by at most 1.
constexpr std::int64_t start_of_part(std::int64_t count, std::int64_t parts, std::int64_t part) {
  return count / parts * part + std::min(part, count % parts);
}

/// Calls `work(context, worker)` for each worker below `workers`, on a team of `team` threads, or
/// on as many as the runtime grants. `work` does not throw.
void run_workers(int team, int workers, void (*work)(void* context, int worker), void* context);

/// The same for `work(worker)`. A single worker runs in the calling thread, and wakes no team.
template <class Work>
void run_workers(int team, int workers, Work work) {
  if (workers == 1) return work(0);
  run_workers(
      team, workers, [](void* own, int worker) { (*static_cast<Work*>(own))(worker); }, &work);
}

}  // namespace tblob::core
