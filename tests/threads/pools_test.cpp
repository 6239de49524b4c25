#include "support.hpp"

namespace tblob::test {
namespace {

/// Counts its calls, keeps their largest count, and runs nothing.
struct CountingPool {
  int calls = 0;
  int most_jobs = 0;
  Pool<std::function<void(int, Jobs)>> pool{6, [this](int count, Jobs) {
                                              ++calls;
                                              most_jobs = std::max(most_jobs, count);
                                            }};
};

}  // namespace

TEST_CASE("the count is the call's, the thread's, the process's or the pool's", "[threads]") {
  const Tensor x = Tensor::zeros({1 << 21}, DType::kFloat32);
  CountingPool counting;
  const Setting setting(core::machine().kernels);
  set_pool(&counting.pool);
  const auto jobs_of = [&](const auto& call) {
    call();
    return std::exchange(counting.most_jobs, 0);
  };
  CHECK(jobs_of([&] { x.clone(); }) == 6);
  set_num_threads(5);
  CHECK(jobs_of([&] { Tensor::full(x.shape(), 1); }) == 5);
  {
    const LocalThreads four(4);
    CHECK(jobs_of([&] { return x + x; }) == 4);
    CHECK(jobs_of([&] { std::jthread([&] { return x + x; }); }) == 5);
    CHECK(jobs_of([&] { copy(x, Tensor::scalar(1), {.threads = 3}); }) == 3);
    CHECK(jobs_of([&] { copy(x, Tensor::scalar(1), {.threads = 64}); }) == 6);
    CHECK(jobs_of([&] { return LocalThreads(1), x + x; }) == 0);
    CHECK(get_num_threads() == 4);
  }
  CHECK(get_num_threads() == 5);
}

TEST_CASE("a call's pool gets all of its parallel work, hidden copies too", "[threads]") {
  const Tensor x = counting({1024, 1024});
  const Tensor mask = x > 7;
  const Tensor rows = Tensor::arange(0, 1024);
  const Variable input(x.shape(), "HW");
  const Graph graph({input}, {(input + 1).combine_axes("WH", "K") * 2});
  const std::function<void(const Options&)> calls[]{
      [&](const Options& own) { copy(x, x.transpose(), own); },
      [&](const Options& own) { copy(x.slice(0, 1, 1024), x.slice(0, 0, 1023), own); },
      [&](const Options& own) { copy(x, x.flip(0), own); },
      [&](const Options& own) { Expr("x - sum(x, axis=0)", {"x"}).run_new({x}, own); },
      [&](const Options& own) { graph.run_new({x}, own); },
      [&](const Options& own) { put(x, rows, x, 0, 0, own); },
      [&](const Options& own) { nonzero(mask, own); },
      [&](const Options& own) { roll(x, {0}, {3}, own); },
      [&](const Options& own) {
        map_bytes(
            mask, [](std::int64_t) {}, own);
      }};
  CountingPool other;
  const Setting setting(core::machine().kernels);
  set_pool(&other.pool);
  for (const auto& call : calls) {
    CAPTURE(&call - calls);
    CountingPool own;
    call({.pool = &own.pool});
    CHECK((own.calls > 0 && other.calls == 0));
  }
}

TEST_CASE("a pool that cannot work is refused, and the last one stays", "[threads]") {
  CountingPool good;
  const Setting setting(core::machine().kernels);
  set_pool(&good.pool);
  const auto changed = [&](auto tb_pool::*field, auto value) {
    tb_pool pool = good.pool;
    pool.*field = value;
    set_pool(&pool);
  };
  CHECK_REFUSED(changed(&tb_pool::run, nullptr), TB_ERROR_ARGUMENT, "function is NULL");
  CHECK_REFUSED(changed(&tb_pool::threads, 0), TB_ERROR_ARGUMENT, "thread count 0");
  CHECK_REFUSED(changed(&tb_pool::threads, 1025), TB_ERROR_ARGUMENT, "thread count 1025");
  CHECK_REFUSED(changed(&tb_pool::reserved, 1), TB_ERROR_VERSION, "tb_pool sets a field");
  CHECK_REFUSED(LocalThreads(-1), TB_ERROR_ARGUMENT, "-1");
  CHECK(get_num_threads() == 6);
}

TEST_CASE("the caller does the work of a pool that throws", "[threads]") {
  const Pool pool(4, [](int, Jobs) { throw std::runtime_error("shut down"); });
  const Tensor x = Tensor::zeros({1 << 20}, DType::kFloat32);
  copy(x, Tensor::scalar(3), {.pool = &pool});
  CHECK(same_bits(x, Tensor::full(x.shape(), 3.0F)));
}

TEST_CASE("a thread that is held up keeps one share from the others", "[threads]") {
  const Pool pool(2, run_each_on_a_thread);
  const Tensor dst = Tensor::zeros({1 << 23}, DType::kUInt8);
  std::atomic<std::int64_t> done = 0;
  std::atomic<bool> is_first = true;
  bool have_others_gone_on = false;
  const auto visit = [&](std::int64_t length) {
    if (is_first.exchange(false))
      have_others_gone_on = comes_true([&] { return done >= dst.count() / 16 * 15; });
    done += length;
  };
  map_bytes(dst, visit, {.pool = &pool});
  CHECK(have_others_gone_on);
}

}  // namespace tblob::test
