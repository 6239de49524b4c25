// The only user of OpenMP.
#pragma once

namespace tblob::core {

inline constexpr int kMaxThreads = 1024;

/// Process-wide; 0 restores the default.
void set_thread_count(int count);

/// How many threads a call from this thread may use, given its own request or 0.
int available_threads(int requested);

/// Calls `work(context, worker)` for each worker below `workers`, on a team of `team` threads, or
/// on as many as the runtime grants. `work` does not throw.
void run_workers(int team, int workers, void (*work)(void* context, int worker), void* context);

}  // namespace tblob::core
