// Threads, forks and the CPUs that a thread may use.
#include <pthread.h>

#include <algorithm>
#include <thread>

#include "platform/platform.hpp"

#ifdef __linux__
#include <sched.h>
#endif

namespace tblob::core {

int allowed_cpus() {
#ifdef __linux__
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof(set), &set) == 0) return CPU_COUNT(&set);
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

int current_cpu() {
#ifdef __linux__
  return sched_getcpu();
#else
  return -1;
#endif
}

void leave_current_cpu() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  if (sched_setaffinity(0, sizeof(others), &others) == 0)
    sched_setaffinity(0, sizeof(allowed), &allowed);
#endif
}

bool start_thread(void* (*run)(void* argument), void* argument) {
  pthread_t thread{};
  return pthread_create(&thread, nullptr, run, argument) == 0 && pthread_detach(thread) == 0;
}

bool on_fork(void (*in_child)()) { return pthread_atfork(nullptr, nullptr, in_child) == 0; }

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

}  // namespace tblob::core
