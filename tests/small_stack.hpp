#pragma once

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <exception>
#include <functional>
#include <stdexcept>

namespace tblob::test {

/// Runs `call` on a new thread with the 64 KiB that the manual asks for, and passes on what it
/// throws. The promise is for optimised builds without sanitizers, so the others get more.
inline void on_promised_stack(const std::function<void()>& call) {
#ifdef TBLOB_TEST_RELEASE
  constexpr long kBytes = 64 << 10;
#else
  constexpr long kBytes = 4 << 20;
#endif
  struct Job {
    const std::function<void()>& call;
    std::exception_ptr thrown{};
  } job{call};
  const auto run = [](void* given) -> void* {
    try {
      static_cast<Job*>(given)->call();
    } catch (...) {
      static_cast<Job*>(given)->thrown = std::current_exception();
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // A guard this large catches a frame that would step over one page.
  pthread_attr_setguardsize(&attributes, 1 << 20);
  pthread_attr_setstacksize(&attributes, std::max(kBytes, sysconf(_SC_THREAD_STACK_MIN)));
  pthread_t thread{};
  const bool has_run =
      pthread_create(&thread, &attributes, run, &job) == 0 && pthread_join(thread, nullptr) == 0;
  pthread_attr_destroy(&attributes);
  if (!has_run) throw std::runtime_error("no thread could be started");
  if (job.thrown) std::rethrow_exception(job.thrown);
}

}  // namespace tblob::test
