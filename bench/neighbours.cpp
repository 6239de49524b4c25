// What default threads cost or save beside other work, against one thread in the same run.
// Usage: neighbours [SCENARIO ...]. neighbours.py has the scenarios that need other libraries'
// pools.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <functional>
#include <string_view>
#include <thread>

#include "timing.hpp"

namespace {

using namespace tblob;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// The two counts take turns so often, so that a change in the machine's speed hits both.
constexpr int kRounds = 4;

/// A formula whose input has `bytes`, as its output does.
class Kernel {
 public:
  Kernel(const char* text, std::int64_t bytes)
      : expr_(text, {"x"}),
        x_(Tensor::full({bytes / 1024, 256}, 0.5F)),
        y_(expr_.run_new({x_}, {.threads = 1})[0]) {}

  void operator()(int threads) const { expr_.run({y_}, {x_}, {.threads = threads}); }

 private:
  Expr expr_;
  Tensor x_;
  Tensor y_;
};

double microseconds(Clock::duration time) {
  return std::chrono::duration<double, std::micro>(time).count();
}

struct Times {
  std::vector<double> calls;
  double cpu = 0;  ///< Of the whole process, in microseconds.

  void add(const Kernel& kernel, int threads, Clock::duration gap, Clock::duration length) {
    const std::clock_t cpu_start = std::clock();
    for (const Clock::time_point end = Clock::now() + length; Clock::now() < end;) {
      const Clock::time_point start = Clock::now();
      kernel(threads);
      calls.push_back(microseconds(Clock::now() - start));
      std::this_thread::sleep_for(gap);
    }
    cpu += 1e6 * static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  }
  double percentile(std::size_t percent) {
    std::sort(calls.begin(), calls.end());
    return calls[calls.size() * percent / 100];
  }
  double cpu_per_call() const { return cpu / static_cast<double>(calls.size()); }
};

void compare(const Kernel& kernel, int threads, int reference, Clock::duration gap = {}) {
  Times own;
  Times other;
  for (int round = 0; round < kRounds; ++round) {
    other.add(kernel, reference, gap, gap > 0ms ? 160ms : 100ms);
    own.add(kernel, threads, gap, gap > 0ms ? 160ms : 100ms);
  }
  std::printf("%9.1f us  median %5.2fx  95th %5.2fx  CPU %5.2fx\n", other.percentile(50),
              own.percentile(50) / other.percentile(50), own.percentile(95) / other.percentile(95),
              own.cpu_per_call() / other.cpu_per_call());
}

void beside_threads(const Kernel& kernel) {
  std::vector<std::jthread> busy(std::max(get_num_threads() - 1, 1));
  for (std::jthread& thread : busy) {
    thread = std::jthread([](const std::stop_token& stop) {
      while (!stop.stop_requested()) continue;
    });
  }
  compare(kernel, 0, 1);
}

void beside_processes(const Kernel& kernel) {
  std::vector<pid_t> children(std::max(get_num_threads() - 1, 1));
  const pid_t parent = getpid();
  for (pid_t& child : children) {
    if ((child = fork()) < 0) throw std::runtime_error("cannot fork");
    if (child > 0) continue;
    while (getppid() == parent) continue;
    _exit(0);
  }
  compare(kernel, 0, 1);
  for (const pid_t child : children) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
}

void many_callers(const char* text, std::int64_t bytes) {
  std::vector<Kernel> kernels;
  while (kernels.size() < 16) kernels.emplace_back(text, bytes);
  std::array<double, 2> rates{};
  for (int round = 0; round < 2 * kRounds; ++round) {
    std::atomic<int> calls = 0;
    const Clock::time_point start = Clock::now();
    {
      std::vector<std::jthread> callers;
      callers.reserve(kernels.size());
      for (const Kernel& kernel : kernels) {
        callers.emplace_back([&] {
          int own = 0;
          for (; Clock::now() < start + 100ms; ++own) kernel(round % 2);
          calls += own;
        });
      }
    }
    rates[round % 2] += calls / microseconds(Clock::now() - start);
  }
  std::printf("%9.1f us  throughput %5.2fx\n", kRounds / rates[1], rates[0] / rates[1]);
}

}  // namespace

int main(int argc, char** argv) try {
  using Scenario = std::function<void(const char*, std::int64_t)>;
  const std::pair<const char*, Scenario> scenarios[]{
      {"back-to-back", [](auto... given) { compare({given...}, 0, 1); }},
      {"every-8-ms", [](auto... given) { compare({given...}, 0, 1, 8ms); }},
      {"busy-thread", [](auto... given) { beside_threads({given...}); }},
      {"busy-process", [](auto... given) { beside_processes({given...}); }},
      {"16-callers", many_callers},
      {"64-threads", [](auto... given) { compare({given...}, 64, 0); }}};
  const std::pair<const char*, const char*> kernels[]{
      {"scale", "x * 2 + 1"},
      {"gelu", "gelu(x)"},
      {"norm", "x / sum(x * x, axis=1, keepdims=True)"}};
  std::puts("Times are those of one thread; for 64-threads, of the default.");
  for (const auto& [scenario, run] : scenarios) {
    if (argc > 1 && std::find(argv + 1, argv + argc, std::string_view(scenario)) == argv + argc)
      continue;
    for (const auto& [name, text] : kernels) {
      for (const std::int64_t kibibytes : {128, 512, 1024, 4096, 32768}) {
        std::printf("%-13s %-6s %6d KiB ", scenario, name, static_cast<int>(kibibytes));
        run(text, kibibytes * 1024);
        std::fflush(stdout);
      }
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
