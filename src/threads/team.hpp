// The process's own *helpers*. A leader thread opens one OpenMP region and stays in it, so OpenMP
// makes and places the threads, and tblob decides how they wait: they spin for a moment after some
// work, and then sleep until a caller wakes them. Nobody ever waits for them to start or to end.
#pragma once

namespace tblob::core {

/// Starts the helpers for a call that may use `threads` threads and counts on `cpus` CPUs, unless
/// there are enough. Without a thread to be had, callers go on alone.
void gather_team(int threads, int cpus);

/// Whether this thread, and the callers that have posted work, leave a core for a helper.
bool has_spare_core();

/// For work that has just been posted: wakes the first of the helpers that it can use, beyond those
/// that are idle and awake. Each of them wakes others. Without `needs_core`, also those that have
/// to share one.
void wake_helpers(int wanted, bool needs_core);

}  // namespace tblob::core
