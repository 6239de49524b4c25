// The two plain movers: runs and repeat.
#include "kernels/simd/copy_bytes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

struct CopyUnits {
  template <CopyFunction kCopy>
  static void run(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
    const std::int64_t unit = move.unit;
    const std::int64_t count = move.count;
    const Offsets step = move.step;
    for (const Offsets start : move.starts) {
      const std::byte* source = from + start.from;
      std::byte* target = to + start.to;
      std::int64_t i = 0;
      for (; i < count && !ahead.done(); ++i) {
        ahead.fetch(unit / kCacheLine + 1);
        kCopy(source + i * step.from, target + i * step.to, unit);
      }
      HWY_UNROLL(4)
      for (; i < count; ++i) kCopy(source + i * step.from, target + i * step.to, unit);
    }
    ahead.finish();
  }
};

void move_runs(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  loop_for_unit<CopyUnits>(move.unit)(move, from, to, ahead);
}

/// The run is at least a cache line long.
template <int kUnit = 16>
void move_repeat(const Move& move, const std::byte* from, std::byte* to, Prefetcher ahead) {
  if constexpr (kUnit > 1) {
    if (move.unit < kUnit) return move_repeat<kUnit / 2>(move, from, to, ahead);
  }
  const std::int64_t last = move.count * kUnit - kVector;
  for (const Offsets start : move.starts) {
    const auto units = repeat_unit<kUnit>(from + start.from);
    for (std::int64_t at = 0; at < last; at += kVector) store(units, to + start.to + at);
    store(units, to + start.to + last);
    if (!ahead.done()) ahead.fetch();
  }
  ahead.finish();
}

}  // namespace

void add_movers(Kernels& kernels) {
  kernels.movers[static_cast<int>(Mover::kRuns)] = move_runs;
  kernels.movers[static_cast<int>(Mover::kRepeat)] = move_repeat;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
