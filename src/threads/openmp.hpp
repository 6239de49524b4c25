// All that tblob asks of OpenMP. It changes none of its settings.
#pragma once

namespace tblob::core::openmp {

/// As the calling thread's next region would have.
int default_threads();
/// 1 inside a parallel region, whose threads have taken the cores, and in a build without OpenMP.
/// The other functions are called only after this has given more.
int thread_limit();
/// Whether threads are bound to places.
bool binds();
int processors();

/// Calls `run(number, context)` on each thread of a region. The runtime may grant fewer `threads`.
void run_region(int threads, void (*run)(int number, void* context), void* context);

}  // namespace tblob::core::openmp
