// Threads, forks and the CPUs that a thread may use.
#include <pthread.h>

#include <algorithm>
#include <bit>
#include <thread>

#include "platform/platform.hpp"

#ifdef __linux__
#include <sched.h>
#endif
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define TBLOB_KNOWS_SINGLE_THREADED
#endif

namespace tblob::core {

int allowed_cpus() {
#ifdef __linux__
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof(set), &set) == 0) return CPU_COUNT(&set);
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

void on_fork(void (*before)(), void (*in_child)()) { pthread_atfork(before, nullptr, in_child); }
NoCancellation::NoCancellation() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved_); }
NoCancellation::~NoCancellation() { pthread_setcancelstate(saved_, &saved_); }

void* PerThread::get() const {
  const std::int64_t key = key_.load(std::memory_order_acquire);
  return key < 0 ? nullptr : pthread_getspecific(static_cast<pthread_key_t>(key));
}

// Without a lock, which a fork could leave held: of threads that come at once, one's key is kept.
bool PerThread::set(void* value) {
  if (std::int64_t none = -1; key_.load() == none) {
    pthread_key_t key{};
    if (pthread_key_create(&key, destroy_) != 0) return false;
    if (!key_.compare_exchange_strong(none, key)) pthread_key_delete(key);
  }
  return pthread_setspecific(static_cast<pthread_key_t>(key_.load()), value) == 0;
}

std::uintptr_t this_thread() { return std::bit_cast<std::uintptr_t>(pthread_self()); }

bool may_have_threads() {
#ifdef TBLOB_KNOWS_SINGLE_THREADED
  return __libc_single_threaded == 0;
#else
  return true;
#endif
}

}  // namespace tblob::core
