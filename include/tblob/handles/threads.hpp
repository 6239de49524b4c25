/// @file
/// How many threads kernels use, and whose they are.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "tblob/detail/handle.hpp"

namespace tblob {

/// Jobs for a host's pool, each of which is run as `jobs(i)`. A copy may be kept, and run late.
class Jobs {
 public:
  /// As a #tb_pool_fn gets them.
  Jobs(tb_job_fn job, void* data) : job_(job), data_(data) {}
  /// Runs one.
  void operator()(int index) const noexcept { job_(data_, index); }

 private:
  tb_job_fn job_;
  void* data_;
};

/// Threads that the host lends: see #tb_pool. It must outlive the calls that use it.
template <class Run>
requires std::is_invocable_v<const Run&, int, Jobs>
class Pool : public tb_pool {
 public:
  /// `function(count, jobs)` has `jobs(i)` run for each i below `count`, which is at most
  /// `most_jobs`. If it throws, the calling thread does whatever work is left.
  Pool(int most_jobs, Run function)
      : tb_pool{sizeof(tb_pool), call, this, most_jobs, 0}, function_(std::move(function)) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() = default;

 private:
  static void call(void* self, std::int32_t count, tb_job_fn job, void* data) noexcept try {
    std::as_const(static_cast<Pool*>(self)->function_)(count, Jobs(job, data));
  } catch (...) {
    return;
  }

  Run function_;
};

/// See tb_set_pool().
inline void set_pool(const tb_pool* pool) { detail::check(tb_set_pool(pool)); }
/// See tb_set_num_threads().
inline void set_num_threads(int count) { detail::check(tb_set_num_threads(count)); }
/// See tb_get_num_threads().
inline int get_num_threads() { return tb_get_num_threads(); }

/// While it lives, calls from this thread use at most so many threads: see tb_set_local_threads().
class LocalThreads {
 public:
  /// 0 means the process's default.
  explicit LocalThreads(int count)
      : previous_(detail::ask<std::int32_t>(tb_set_local_threads, count)) {}
  LocalThreads(const LocalThreads&) = delete;
  LocalThreads& operator=(const LocalThreads&) = delete;
  ~LocalThreads() { tb_set_local_threads(previous_, nullptr); }

 private:
  std::int32_t previous_;
};

}  // namespace tblob
