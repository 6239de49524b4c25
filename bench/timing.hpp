// Timing against the memory roof, for the sweeps.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <vector>

#include "tblob/tblob.hpp"

namespace tblob::bench {

/// The median over batches, each long enough for the clock.
template <class Run>
double seconds_per_call(Run run, double budget = 0.01) {
  using Clock = std::chrono::steady_clock;
  constexpr double kLeastBatch = 20e-6;
  const auto time = [&](int calls) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < calls; ++i) run();
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  int calls = 1;
  while (time(calls) < kLeastBatch) calls *= 2;
  std::vector<double> times;
  for (double spent = 0; times.size() < 3 || spent < budget; spent += times.back())
    times.push_back(time(calls));
  std::sort(times.begin(), times.end());
  return times[times.size() / 2] / calls;
}

/// Memory that has been touched, from which tensors of any shape are cut.
class Pool {
 public:
  explicit Pool(std::int64_t bytes) : bytes_(Tensor::full<std::uint8_t>({bytes + 64}, 0x3C)) {}

  Tensor tensor(const Shape& shape, DType dtype, std::int64_t byte_offset = 0) const {
    return bytes_.slice(0, byte_offset, byte_offset + element_count(shape) * itemsize(dtype))
        .reinterpret(dtype)
        .reshape(shape);
  }

 private:
  Tensor bytes_;
};

}  // namespace tblob::bench
