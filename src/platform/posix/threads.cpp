// Threads, forks and the CPUs that a thread may use.
#include <pthread.h>

#include <algorithm>
#include <array>
#include <thread>

#include "platform/platform.hpp"

#ifdef __linux__
#include <sched.h>
#endif

namespace tblob::core {

#ifdef __linux__
namespace {

/// Linux refuses a set without room for all of the machine's CPUs. It can have 8,192.
using CpuSet = std::array<cpu_set_t, 8192 / CPU_SETSIZE>;

}  // namespace
#endif

int allowed_cpus() {
#ifdef __linux__
  CpuSet set;
  if (sched_getaffinity(0, sizeof(set), set.data()) == 0)
    return CPU_COUNT_S(sizeof(set), set.data());
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

int default_over_groups(int count) { return count; }

int current_cpu() {
#ifdef __linux__
  return sched_getcpu();
#else
  return -1;
#endif
}

void leave_current_cpu() {
#ifdef __linux__
  CpuSet allowed;
  if (sched_getaffinity(0, sizeof(allowed), allowed.data()) != 0) return;
  CpuSet others = allowed;
  CPU_CLR_S(sched_getcpu(), sizeof(others), others.data());
  if (sched_setaffinity(0, sizeof(others), others.data()) == 0)
    sched_setaffinity(0, sizeof(allowed), allowed.data());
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
