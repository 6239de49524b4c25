#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>

namespace tblob::reference {

/// SplitMix64, the same on every platform. A fuzzer's bytes, while they last, make the choices.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::span<const std::uint8_t> script = {})
      : state_(seed), script_(script) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
  }

  /// Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    const auto range = static_cast<std::uint64_t>(high - low) + 1;
    if (script_.size() < 2) return low + static_cast<std::int64_t>(bits() % range);
    const std::size_t used = range > 256 ? 2 : 1;
    const std::uint64_t choice = script_[0] + (used == 2 ? script_[1] * 256U : 0);
    script_ = script_.subspan(used);
    return low + static_cast<std::int64_t>(choice % range);
  }

  int below(std::size_t count) {
    return static_cast<int>(between(0, static_cast<std::int64_t>(count) - 1));
  }
  bool one_in(int count) { return below(count) == count - 1; }
  double uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53;
  }

  template <class List>
  auto pick(const List& list) {
    return list.begin()[below(list.size())];
  }
  template <class T>
  T pick(std::initializer_list<T> list) {
    return list.begin()[below(list.size())];
  }

  template <class List>
  void shuffle(List& list) {
    for (std::size_t i = list.size(); i > 1; --i) std::swap(list[i - 1], list[below(i)]);
  }

 private:
  std::uint64_t state_;
  std::span<const std::uint8_t> script_;
};

}  // namespace tblob::reference
