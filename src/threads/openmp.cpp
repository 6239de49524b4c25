#include "threads/openmp.hpp"

#ifdef _OPENMP
#include <omp.h>

#include <atomic>

#include "platform/platform.hpp"
#endif

namespace tblob::core::openmp {

#ifdef _OPENMP

namespace {

// LLVM's runtime sets itself up on first use, under a lock that a fork just then leaves held. Such
// a child does without OpenMP.
enum class Runtime : std::uint8_t { kUnused, kStarting, kReady, kLost };
constinit std::atomic<Runtime> runtime{Runtime::kUnused};

[[maybe_unused]] const bool kNotesForks = on_fork([] {
  if (runtime == Runtime::kStarting) runtime = Runtime::kLost;
});

}  // namespace

int default_threads() { return omp_get_max_threads(); }

int thread_limit() {
  if (Runtime seen = Runtime::kUnused;
      runtime == seen && runtime.compare_exchange_strong(seen, Runtime::kStarting)) {
    default_threads();
    runtime = Runtime::kReady;
  }
  return runtime == Runtime::kLost || omp_get_level() > 0 ? 1 : omp_get_thread_limit();
}

bool binds() { return omp_get_proc_bind() != omp_proc_bind_false; }
int processors() { return omp_get_num_procs(); }

void run_region(int threads, void (*run)(int number, void* context), void* context) {
#pragma omp parallel num_threads(threads)
  run(omp_get_thread_num(), context);
}

#else

int default_threads() { return 1; }
int thread_limit() { return 1; }
bool binds() { return false; }
int processors() { return 1; }

void run_region(int /*threads*/, void (*run)(int number, void* context), void* context) {
  run(0, context);
}

#endif

}  // namespace tblob::core::openmp
