// Many threads share, view, export, compute on and release the same handles, and several threads
// share single calls, from the team and from pools. It is meant for the thread sanitizer, and
// checks its own results in any build.
#include <iostream>

#include "kernels/machine.hpp"
#include "threads/pools.hpp"

namespace {

using namespace tblob;
using namespace tblob::test;

constexpr int kThreads = 6;
constexpr int kSide = 48;  // needs scratch from the shared pool

std::atomic<int> failures = 0;

void expect(bool holds, const char* what) {
  if (holds) return;
  ++failures;
  std::cout << "failed: " << what << '\n';
}

void on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::jthread> threads(count);
  while (--count >= 0) threads[count] = std::jthread(work, count);
}

bool use(const Tensor& shared, const Expr& expr, const Graph& graph) {
  const Tensor view = Tensor::from_dlpack(shared.transpose().flip(0).to_dlpack());
  const bool refused =
      tb_copy(view.get(), nullptr, nullptr) == TB_ERROR_ARGUMENT && tb_last_error()[0] == 't';
  return refused && expr.run_new({view})[0].item<int>({1, 2}) == 2 &&
         graph.run_new({view})[0].item<int>({5}) == 3;
}

/// Each kind of call that threads divide: a mover, streamed ragged rows, formulas, reductions,
/// calls that overwrite their input, puts and masks.
std::vector<Tensor> results_with(const Options& options) {
  const Tensor x = Tensor::arange(0, 601 * 603).reshape({601, 603});
  const Tensor row = x.select(0, 1).slice(0, 0, 601);
  std::vector<Tensor> results;
  for (const char* text : {"x", "x + x % 7 + row // 3", "x - sum(x * row, axis=1, keepdims=True)",
                           "cumulative_sum(x, axis=0) + argmax(x)"})
    results.push_back(Expr(text, {"x", "row"}).run_new({x.transpose(), row}, options)[0]);
  copy(x.slice(0, 1, 601), x.slice(0, 0, 600), options);
  copy(x, x.flip(0), options);
  put(x, row % 5, x, 0, 0, options);
  results.push_back(x);
  results.push_back(nonzero(x % 3, options));
  return results;
}

void callers_agree(const tb_pool* pool, const char* what) {
  static const std::vector<Tensor> kAlone = results_with({.threads = 1});
  const auto is_same = [](const Tensor& a, const Tensor& b) {
    return a.shape() == b.shape() && std::memcmp(a.data(), b.data(), a.blob().nbytes()) == 0;
  };
  for (const int callers : {1, 3}) {
    on_threads(callers, [&](int caller) {
      const Options options{.threads = 3 + caller, .pool = pool};
      expect(std::ranges::equal(results_with(options), kAlone, is_same), what);
    });
  }
}

void workers_agree() {
  for (const core::CacheSizes caches : {core::CacheSizes(), core::CacheSizes{1 << 16, 1 << 16}}) {
    core::machine().caches = caches;
    callers_agree(nullptr, "the team");
    const std::pair<const char*, std::function<void(int, Jobs)>> pools[]{
        {"a thread for each job", run_each_on_a_thread},
        {"jobs in reverse", run_in_reverse},
        {"jobs on one thread", run_on_one_other_thread},
        {"late jobs", RunLate()},
        {"dropped jobs", run_none}};
    for (const auto& [what, run] : pools) {
      const Pool pool(8, run);
      callers_agree(&pool, what);
    }
  }
}

void calls_nest(const tb_pool* pool) {
  const Tensor x = Tensor::arange(0, 1 << 17);
  on_threads(3, [&](int) {
    std::atomic<int> runs = 0;
    const auto visit = [&](std::int64_t) {
      if (runs++ % 256 != 0) return;
      const Tensor twice = Expr("x + x", {"x"}).run_new({x}, {.threads = 2, .pool = pool})[0];
      expect(twice.item<int>({-1}) == 2 * x.item<int>({-1}), "a nested call");
    };
    map_bytes(Tensor::empty({1 << 21}, DType::kUInt8), visit, {.threads = 3, .pool = pool});
  });
}

/// The gaps pass through the moment at which helpers fall asleep. Alone, a caller gets all that it
/// asks for; of two, each gets a helper.
void no_wake_up_is_lost() {
  for (const int callers : {1, 2}) {
    on_threads(callers, [&](int) {
      const Tensor dst = Tensor::empty({1 << 19}, DType::kUInt8);
      for (int round = 0; round < 1500 && failures == 0; ++round) {
        const int threads = callers == 1 ? 2 + round / 500 : 2;
        expect(threads_meet(threads, dst, {.threads = threads}), "a helper came");
        const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(round % 100);
        while (std::chrono::steady_clock::now() < end) continue;
      }
    });
  }
}

}  // namespace

int main() try {
  workers_agree();
  calls_nest(nullptr);
  const Pool pool(3, run_each_on_a_thread);
  calls_nest(&pool);
#ifdef _OPENMP
  no_wake_up_is_lost();
#endif
  const Expr expr("x + x", {"x"});
  const Variable x({kSide, kSide}, "HW");
  const Graph graph({x}, {(x + 1).combine_axes("WH", "K") + 1});
  std::atomic<int> right = 0;
  std::atomic<int> deletions = 0;
  constexpr int kRounds = 40;
  for (int round = 0; round < kRounds; ++round) {
    const Shape shape{kSide, kSide};
    std::vector<float> ones(element_count(shape), 1);
    tb_wrap_options options{};
    options.size = sizeof(options);
    options.deleter = [](void* count) { ++*static_cast<std::atomic<int>*>(count); };
    options.context = &deletions;
    Tensor shared = Tensor::adopt(
        detail::ask<tb_tensor*>(tb_wrap, ones.data(), shape.data(), 2, TB_FLOAT32, &options));
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (int t = 0; t < kThreads; ++t) {
      threads.emplace_back([&, own = shared, t] {
        tb_set_num_threads(t % 3);
        tb_set_pool(t % 2 == 0 ? &pool : nullptr);
        right += use(own, expr, graph) ? 1 : 0;
      });
    }
    shared = {};  // one of the threads drops the last reference
  }
  expect(right == kRounds * kThreads && deletions == kRounds, "shared handles");
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
