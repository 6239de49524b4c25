#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <tblob/tblob.hpp>

#include <iostream>

int main() try {
  using namespace tblob;
  const Pool pool(tbb::this_task_arena::max_concurrency(),
                  [](int count, Jobs jobs) { tbb::parallel_for(0, count, jobs); });
  set_pool(&pool);  // from here on, tblob starts no thread

  const Tensor x = Tensor::full({8, 1000, 1000}, 1.0F);
  const Tensor y = x + x;
  tbb::parallel_for(0, 8, [&](int i) {
    const LocalThreads alone(1);  // the loop already fills the cores
    copy(y.select(0, i), y.select(0, i) * i);
  });
  set_pool(nullptr);
  return y.item<float>({7, 999, 999}) == 14 ? 0 : 1;
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
