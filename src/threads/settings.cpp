#include "threads/settings.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <new>

#include "platform/platform.hpp"
#include "threads/openmp.hpp"

namespace tblob::core {
namespace {

/// A number for each thread, which starts as 0.
class ThreadNumber {
 public:
  int get() const { return static_cast<int>(std::bit_cast<std::intptr_t>(slot_.get())); }
  bool set(int number) { return slot_.set(std::bit_cast<void*>(std::intptr_t{number})); }

 private:
  PerThread slot_{nullptr};
};

/// Readers see all of one pool, and never write. The version is odd while a writer is at work.
class SharedPool {
 public:
  Pool load() const {
    for (;;) {
      const unsigned version = version_;
      const Pool pool{run_, context_, threads_};
      if (version % 2 == 0 && version == version_) return pool;
    }
  }

  void store(const Pool& pool) {
    while (version_.fetch_or(1) % 2 != 0) version_.wait(version_ | 1);
    run_ = pool.run;
    context_ = pool.context;
    threads_ = pool.threads;
    ++version_;
    version_.notify_all();
  }

  /// The pool's threads are gone in a child, and so is any writer.
  void forget() {
    version_ = 0;
    store({});
  }

 private:
  std::atomic<unsigned> version_{0};
  std::atomic<tb_pool_fn> run_{nullptr};
  std::atomic<void*> context_{nullptr};
  std::atomic<int> threads_{0};
};

constinit std::atomic<int> process_count{0};
constinit ThreadNumber local_count;
constinit SharedPool default_pool;
constinit PerThread innermost_scope(nullptr);

[[maybe_unused]] const bool kForgetsPoolOnFork = on_fork([] { default_pool.forget(); });

const ThreadScope* current_scope() {
  return static_cast<const ThreadScope*>(innermost_scope.get());
}

// Without a lock, which a fork could leave held: threads that come at once each read it.
int cpu_quota() {
  static constinit std::atomic<int> quota{0};
  if (quota.load(std::memory_order_relaxed) == 0) {
    const NoCancellation uninterrupted;
    quota.store(cgroup_cpu_quota().value_or(kMaxThreads), std::memory_order_relaxed);
  }
  return quota.load(std::memory_order_relaxed);
}

int default_count() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the host does not change OpenMP's settings as it runs
  const auto is_asked = [] { return std::getenv("OMP_NUM_THREADS") != nullptr; };
  const int usual = openmp::default_threads();
  const int whole = default_over_groups(usual);
  const int wanted =
      std::min({whole != usual && is_asked() ? usual : whole, cpu_quota(), kMaxThreads});
  const int usable = usable_cpus(wanted);
  return usable < wanted && !is_asked() ? usable : wanted;
}

}  // namespace

void set_thread_count(int count) { process_count.store(count, std::memory_order_relaxed); }

int set_local_thread_count(int count) {
  const int previous = local_count.get();
  if (!local_count.set(count)) throw std::bad_alloc();
  return previous;
}

void set_default_pool(const Pool& pool) { default_pool.store(pool); }

void ThreadScope::enter() {
  outer_ = innermost_scope.get();
  is_entered_ = innermost_scope.set(this);
}

void ThreadScope::leave() { innermost_scope.set(outer_); }

Pool current_pool() {
  const ThreadScope* const scope = current_scope();
  return scope != nullptr && scope->pool().run != nullptr ? scope->pool() : default_pool.load();
}

int available_threads() {
  const ThreadScope* const scope = current_scope();
  int count = scope != nullptr ? scope->count() : 0;
  if (count == 0) count = local_count.get();
  if (count == 0) count = process_count.load(std::memory_order_relaxed);
  if (count == 1) return 1;
  if (const Pool pool = current_pool(); pool.run != nullptr)
    return count == 0 ? pool.threads : std::min(count, pool.threads);
  const NoCancellation uninterrupted;  // LLVM's runtime opens files on first use
  const int limit = openmp::thread_limit();
  return limit == 1 ? 1 : std::min(count > 0 ? count : default_count(), limit);
}

int dividing_threads(int available) {
  return available == 1 || current_pool().run != nullptr ? available : usable_cpus(available);
}

// Only a thread that was short of CPUs asks the system again.
int usable_cpus(int wanted) {
  static constinit ThreadNumber known;
  if (known.get() >= wanted) return wanted;
  // Under OMP_PROC_BIND this thread is bound to one place, and only the runtime knows the rest.
  const int cpus = std::min(openmp::binds() ? openmp::processors() : allowed_cpus(), cpu_quota());
  known.set(cpus);
  return std::min(wanted, cpus);
}

}  // namespace tblob::core
