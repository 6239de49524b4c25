#include "threads/threads.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "platform/platform.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace tblob::core {
namespace {

std::atomic<int> chosen_count{0};

#ifdef _OPENMP

// After a fork, libgomp still believes in the pool of the thread that forked, and would wait for it
// for ever. The host may have started that pool itself, so that thread works alone from then on,
// unless the parent never had a thread. Threads that the child starts get pools of their own.
thread_local bool forking_with_threads = false;
thread_local bool lost_pool = false;

// At load time, since a fork may come before the first call.
[[maybe_unused]] const bool kWatchingForks = [] {
  on_fork([] { forking_with_threads = may_have_threads(); },
          [] { lost_pool |= forking_with_threads; });
  return true;
}();

int read_default_limit() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only at first use
  const bool asked = std::getenv("OMP_NUM_THREADS") != nullptr;
  // Under OMP_PROC_BIND this thread is bound to one place, and only the runtime knows the rest.
  const int cpus =
      omp_get_proc_bind() == omp_proc_bind_false ? allowed_cpus() : omp_get_num_procs();
  return std::min(asked ? kMaxThreads : cpus, cgroup_cpu_quota().value_or(kMaxThreads));
}

// Without a lock, which a fork could leave held: threads that come at once each read it.
int default_limit() {
  static constinit std::atomic<int> limit{0};
  if (limit.load(std::memory_order_relaxed) == 0)
    limit.store(read_default_limit(), std::memory_order_relaxed);
  return limit.load(std::memory_order_relaxed);
}

#endif

}  // namespace

void set_thread_count(int count) { chosen_count.store(count, std::memory_order_relaxed); }

#ifdef _OPENMP

int available_threads(int requested) {
  const int count = requested > 0 ? requested : chosen_count.load(std::memory_order_relaxed);
  if (count == 1 || lost_pool) return 1;
  const NoCancellation uninterrupted;  // LLVM's runtime opens files on first use
  if (omp_in_parallel() != 0) return 1;
  return std::min({count > 0 ? count : std::min(omp_get_max_threads(), default_limit()),
                   omp_get_thread_limit(), kMaxThreads});
}

void run_workers(int team, int workers, void (*work)(void* context, int worker), void* context) {
  const NoCancellation uninterrupted;
  // Always the whole team: libgomp ends the threads that a smaller one leaves out.
#pragma omp parallel num_threads(team)
  for (int worker = omp_get_thread_num(); worker < workers; worker += omp_get_num_threads()) {
    work(context, worker);
  }
}

#else

int available_threads(int /*requested*/) { return 1; }

void run_workers(int /*team*/, int workers, void (*work)(void* context, int worker),
                 void* context) {
  for (int worker = 0; worker < workers; ++worker) work(context, worker);
}

#endif

}  // namespace tblob::core
