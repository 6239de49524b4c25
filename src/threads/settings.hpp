// How many threads a call may use, and whose they are.
#pragma once

#include "tblob/tblob.h"

namespace tblob::core {

inline constexpr int kMaxThreads = 1024;

/// See tb_pool. Without `run` it stands for tblob's own team.
struct Pool {
  tb_pool_fn run = nullptr;
  void* context = nullptr;
  int threads = 0;
};

/// Process-wide; 0 restores the default.
void set_thread_count(int count);
/// The same for the calling thread. Returns the count that it had.
int set_local_thread_count(int count);
void set_default_pool(const Pool& pool);

/// While it lives, it holds for all that its thread does. So it reaches each of the steps and
/// hidden copies of a call. A count of 0, or no pool, leaves that to the defaults.
class ThreadScope {
 public:
  ThreadScope(int count, const Pool& pool) : count_(count), pool_(pool) {
    if (is_set()) enter();
  }
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;
  ~ThreadScope() {
    if (is_entered_) leave();
  }

  /// Whether the system had no room to note it.
  bool has_failed() const { return is_set() && !is_entered_; }
  int count() const { return count_; }
  const Pool& pool() const { return pool_; }

 private:
  bool is_set() const { return count_ != 0 || pool_.run != nullptr; }
  void enter();
  void leave();

  int count_;
  Pool pool_;
  bool is_entered_ = false;
  void* outer_ = nullptr;
};

/// The pool for a call from this thread.
Pool current_pool();

/// How many threads a call from this thread may use.
int available_threads();

/// For how many of the available threads work is divided. The team's would only take turns if they
/// were more than the CPUs.
int dividing_threads(int available);

/// How many of `wanted` threads could run at once, if this thread started them.
int usable_cpus(int wanted);

}  // namespace tblob::core
