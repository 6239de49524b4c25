// Many threads share, view, export, compute on and release the same handles, and several workers
// share single calls. It is meant for the
// thread sanitizer, and checks its own results in any build.
#include <atomic>
#include <cstring>
#include <iostream>
#include <thread>
#include <vector>

#include "kernels/machine.hpp"
#include "tblob/tblob.hpp"

namespace {

using namespace tblob;

constexpr int kThreads = 6;
constexpr int kSide = 48;  // needs scratch from the shared pool

bool use(const Tensor& shared, const Expr& expr, const Graph& graph) {
  const Tensor view = Tensor::from_dlpack(shared.transpose().flip(0).to_dlpack());
  const bool refused =
      tb_copy(view.get(), nullptr, nullptr) == TB_ERROR_ARGUMENT && tb_last_error()[0] == 't';
  return refused && expr.run_new({view})[0].item<int>({1, 2}) == 2 &&
         graph.run_new({view})[0].item<int>({5}) == 3;
}

/// Each kind of call that threads divide: a mover, streamed ragged rows, formulas and reductions.
bool workers_agree() {
  const Tensor x = Tensor::arange(0, 601 * 603).reshape({601, 603});
  const Tensor row = x.select(0, 1).slice(0, 0, 601);
  bool agree = true;
  for (const core::CacheSizes caches : {core::CacheSizes(), core::CacheSizes{1 << 16, 1 << 16}}) {
    core::machine().caches = caches;
    for (const char* text : {"x", "x + x % 7 + row // 3", "x - sum(x * row, axis=1, keepdims=True)",
                             "cumulative_sum(x, axis=0) + argmax(x)"}) {
      const Expr expr(text, {"x", "row"});
      const std::vector inputs{x.transpose(), row};
      const Tensor alone = expr.run_new(inputs, {.threads = 1})[0];
      const Tensor shared = expr.run_new(inputs, {.threads = 3})[0];
      agree = agree && std::memcmp(alone.data(), shared.data(), alone.blob().nbytes()) == 0;
#ifdef _OPENMP
      agree = agree && expr.explain({shared}, inputs, {.threads = 3}).find("threads: 3") !=
                           std::string::npos;
#endif
    }
  }
  return agree;
}

}  // namespace

int main() try {
  if (!workers_agree()) return 1;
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
        right += use(own, expr, graph) ? 1 : 0;
      });
    }
    shared = {};  // one of the threads drops the last reference
  }
  return right == kRounds * kThreads && deletions == kRounds ? 0 : 1;
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
