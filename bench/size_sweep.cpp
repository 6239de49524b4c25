// Looks for cliffs: sizes at which a second thread loses, or a neighbouring size is much slower.
// Usage: size_sweep [log2 of the largest output in bytes]
#include <array>
#include <cstdio>
#include <functional>
#include <string>

#include "timing.hpp"

namespace tblob::bench {
namespace {

constexpr DType kFloat = DType::kFloat32;
constexpr int kRounds = 3;

/// A call on 2^log2 bytes of output, with each extent changed by `nudge`, and its element count.
struct Call {
  std::function<void(int threads)> run;
  std::int64_t count;
};

Call prepare(const std::string& kind, const std::array<Pool, 3>& pools, int log2, int nudge,
             int offset) {
  const std::int64_t count = (std::int64_t{1} << log2) / 4;
  const std::int64_t rows = std::int64_t{1} << (log2 - 2) / 2;
  const Shape shape =
      kind == "transpose" ? Shape{rows + nudge, count / rows + nudge} : Shape{count + nudge};
  const Tensor output = pools[0].tensor(shape, kFloat, offset);
  const Tensor a = kind == "transpose"
                       ? pools[1].tensor({shape[1], shape[0]}, kFloat, offset).transpose()
                       : pools[1].tensor(shape, kFloat, offset);
  if (kind != "add")
    return {[=](int threads) { copy(output, a, {.threads = threads}); }, output.count()};
  const std::vector inputs{a, pools[2].tensor(shape, kFloat, offset)};
  return {[=](int threads) { apply(TB_OP_ADD, output, inputs, {.threads = threads}); },
          output.count()};
}

void sweep(int largest) {
  const std::int64_t room = (std::int64_t{1} << largest) + (1 << 20);
  const std::array pools{Pool(room), Pool(room), Pool(room)};
  std::puts(
      "Output GB/s on two threads at n-1, n and n+1; their spread; the least gain over one "
      "thread.");
  for (const std::string kind : {"copy", "add", "transpose"}) {
    std::printf("\n%-10s %-38s| 4 bytes off\n", kind.c_str(), "aligned");
    for (int log2 = 10; log2 <= largest; ++log2) {
      std::printf("2^%-2d bytes", log2);
      for (const int offset : {0, 4}) {
        // The best of interleaved rounds, so that a busy moment does not look like a cliff.
        std::array<std::array<double, 3>, 2> rates{};
        for (int trial = 0; trial < 6 * kRounds; ++trial) {
          const Call call = prepare(kind, pools, log2, trial % 3 - 1, offset);
          double& rate = rates[trial / 3 % 2][trial % 3];
          rate = std::max(rate, 4e-9 * static_cast<double>(call.count) /
                                    seconds_per_call([&] { call.run(1 + trial / 3 % 2); }, 0.002));
        }
        const auto& [one, two] = rates;
        std::printf(" %6.1f %6.1f %6.1f  %5.2fx %5.2fx  |", two[0], two[1], two[2],
                    std::max({two[0], two[1], two[2]}) / std::min({two[0], two[1], two[2]}),
                    std::min({two[0] / one[0], two[1] / one[1], two[2] / one[2]}));
      }
      std::puts("");
    }
  }
}

}  // namespace
}  // namespace tblob::bench

int main(int argc, char** argv) try {
  tblob::bench::sweep(argc > 1 ? std::stoi(argv[1]) : 30);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
