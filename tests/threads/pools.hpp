// Pools that do as little as a host's may, and a kernel that shows which threads came.
#pragma once

#include <atomic>
#include <chrono>
#include <cstring>
#include <functional>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "tblob/tblob.hpp"

namespace tblob::test {

/// Two threads at once, neither of which starts with the first share.
inline void run_middle_and_last(int count, Jobs jobs) {
  const std::jthread other(jobs, count - 1);
  jobs((count - 1) / 2);
}

inline void run_in_reverse(int count, Jobs jobs) {
  while (count > 0) jobs(--count);
}

inline void run_on_one_other_thread(int count, Jobs jobs) {
  const std::jthread other(run_in_reverse, count, jobs);
}

inline void run_each_on_a_thread(int count, Jobs jobs) {
  std::vector<std::jthread> threads(count);
  while (--count >= 0) threads[count] = std::jthread(jobs, count);
}

inline void run_none(int /*count*/, Jobs /*jobs*/) {}

/// Returns at once, and starts the jobs during its next call, on threads that it does not wait for.
class RunLate {
 public:
  void operator()(int count, Jobs jobs) const {
    const std::scoped_lock lock(state_->mutex);
    if (state_->threads.size() > 8) state_->threads.clear();
    state_->threads.emplace_back(
        std::exchange(state_->queued, [=] { run_in_reverse(count, jobs); }));
  }

 private:
  struct State {
    std::mutex mutex;
    std::function<void()> queued = [] {};
    std::vector<std::jthread> threads;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

/// Waits until `holds()`. It gives up, so that a lost wake-up fails a test and does not hang it.
template <class Condition>
bool comes_true(const Condition& holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  for (int turn = 0; !holds(); ++turn) {
    if (std::chrono::steady_clock::now() > end) return false;
    turn < 100 ? std::this_thread::yield()
               : std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

/// Fills `dst`, whose elements are bytes, with ones, and calls `visit(length)` before each run.
inline void map_bytes(const Tensor& dst, std::function<void(std::int64_t)> visit,
                      const Options& options) {
  const tb_options given = detail::to_c(options);
  const tb_map_fn function = [](void* out, const void* const*, std::int64_t length, void* context) {
    (*static_cast<decltype(visit)*>(context))(length);
    std::memset(out, 1, length);
  };
  detail::check(tb_map(function, &visit, dst.get(), TB_DTYPE_AUTO, nullptr, nullptr, 0, &given));
}

/// Whether `count` threads are all in one call at the same time.
inline bool threads_meet(std::size_t count, const Tensor& dst, const Options& options) {
  std::mutex mutex;
  std::set<std::thread::id> present;
  std::atomic<bool> has_given_up = false;
  const auto are_all_here = [&] {
    const std::scoped_lock lock(mutex);
    present.insert(std::this_thread::get_id());
    return present.size() >= count || has_given_up;
  };
  map_bytes(
      dst,
      [&](std::int64_t) {
        if (!comes_true(are_all_here)) has_given_up = true;
      },
      options);
  return !has_given_up && present.size() == count;
}

}  // namespace tblob::test
