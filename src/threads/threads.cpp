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
constinit std::atomic<bool> forking_alone{false};
constinit std::atomic<bool> has_lost_pool{false};
constinit std::atomic<std::uintptr_t> thread_without_pool{0};

bool lost_pool() {
  return has_lost_pool.load(std::memory_order_relaxed) &&
         thread_without_pool.load(std::memory_order_relaxed) == this_thread();
}

// At load time, since a fork may come before the first call.
[[maybe_unused]] const bool kWatchingForks = [] {
  on_fork([] { forking_alone = may_have_threads() || lost_pool(); },
          [] {
            has_lost_pool = forking_alone.load();
            thread_without_pool = this_thread();
          });
  return true;
}();

// Without a lock, which a fork could leave held: threads that come at once each read it.
int cpu_quota() {
  static constinit std::atomic<int> quota{0};
  if (quota.load(std::memory_order_relaxed) == 0)
    quota.store(cgroup_cpu_quota().value_or(kMaxThreads), std::memory_order_relaxed);
  return quota.load(std::memory_order_relaxed);
}

/// At most `wanted`. A thread's workers inherit its affinity, so that is each calling thread's own
/// limit. Only one that was short of CPUs asks the system again.
int within_affinity(int wanted) {
  static constinit PerThread known(nullptr);
  if (reinterpret_cast<std::intptr_t>(known.get()) >= wanted) return wanted;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the host does not change OpenMP's settings as it runs
  const bool is_asked = std::getenv("OMP_NUM_THREADS") != nullptr;
  // Under OMP_PROC_BIND this thread is bound to one place, and only the runtime knows the rest.
  const int own = omp_get_proc_bind() == omp_proc_bind_false ? allowed_cpus() : omp_get_num_procs();
  const std::intptr_t cpus = is_asked ? kMaxThreads : own;
  known.set(reinterpret_cast<void*>(cpus));  // NOLINT(performance-no-int-to-ptr)
  return std::min(wanted, static_cast<int>(cpus));
}

#endif

}  // namespace

void set_thread_count(int count) { chosen_count.store(count, std::memory_order_relaxed); }

#ifdef _OPENMP

int available_threads(int requested) {
  const int count = requested > 0 ? requested : chosen_count.load(std::memory_order_relaxed);
  if (count == 1 || lost_pool()) return 1;
  const NoCancellation uninterrupted;  // LLVM's runtime opens files on first use
  // Also in a region of one thread, where libgomp would start new threads for every call.
  if (omp_get_level() > 0) return 1;
  return std::min(
      {count > 0 ? count : within_affinity(std::min(omp_get_max_threads(), cpu_quota())),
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
