// tblob in a host that uses OpenMP itself: inside its parallel regions, and after it has started a
// pool and forked.
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>

#include "tblob/tblob.hpp"

namespace {

bool transposes() noexcept {
  using namespace tblob;
  try {
    const Tensor result =
        Tensor::arange(0, 1'000'000).reshape({1000, 1000}).transpose().clone(Order::kC);
    const auto* values = static_cast<const int*>(result.data());
    int wrong = 0;
    for (int i = 0; i < 1'000'000; ++i) wrong += values[i] == i % 1000 * 1000 + i / 1000 ? 0 : 1;
    return wrong == 0;
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    return false;
  }
}

}  // namespace

int main() {
  alarm(60);
  tb_set_num_threads(3);
  int right = 0;
  for (const int levels : {1, 2}) {
    omp_set_max_active_levels(levels);
#pragma omp parallel for num_threads(3) reduction(+ : right)
    for (int i = 0; i < 3; ++i) right += transposes() ? 1 : 0;
  }
  int threads = 0;
#pragma omp parallel if (false)
  threads = tb_get_num_threads();
  // So far only the host has started threads.
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(transposes() ? 0 : 1);
  }
  int status = 1;
  waitpid(child, &status, 0);
  // The host's settings count, and stay as they were.
  tb_set_num_threads(0);
  omp_set_num_threads(1);
  right += tb_get_num_threads() == 1 ? 1 : 0;
  tb_set_num_threads(3);
  right += transposes() && omp_get_max_threads() == 1 && omp_get_max_active_levels() == 2 ? 1 : 0;
  return right == 8 && threads == 1 && status == 0 && transposes() ? 0 : 1;
}
