// A fiber map is a kTop or a kResample over a box, as the loops that its kernel runs. A *fiber* is
// the elements along one axis, and each of the source becomes one of the result.
#pragma once

#include <span>

#include "kernels/prefetcher.hpp"
#include "tblob/dtype.hpp"

namespace tblob::core {

/// Fibers that fill no vector are resampled so many at a time, with the same weights.
inline constexpr std::int64_t kFibersAtOnce = 4;

/// A number for each operand of a fiber map. A kTop has only the first two.
template <class T>
struct FiberOperands {
  T result{};
  T source{};
  T starts{};
  T weights{};
};

using FiberSteps = FiberOperands<std::int64_t>;
using FiberData = FiberOperands<std::byte*>;

inline FiberData advanced(const FiberData& data, const FiberSteps& steps, std::int64_t count) {
  return {data.result + count * steps.result, data.source + count * steps.source,
          data.starts + count * steps.starts, data.weights + count * steps.weights};
}

struct FiberAxis {
  std::int64_t extent = 1;
  FiberSteps steps{};
};

struct FiberMap;
/// It writes exactly its results, and reads only within its source's span.
using FiberKernel = void (*)(const FiberMap& map, FiberData data, Prefetcher ahead);

struct FiberMap {
  FiberKernel kernel = nullptr;
  std::int64_t length = 0;  ///< Of the source's fibers.
  std::int64_t step = 0;    ///< From one of their elements to the next.
  FiberAxis along{};        ///< The result's fibers, along which the source's pointer stays.
  /// So many fibers are neighbours in the source and the result. Only a kResample has more than 1.
  std::int64_t columns = 1;
  FiberAxis rows{};
  std::span<const FiberAxis> outer{};  ///< The kernel runs once for each index of these.
  std::int64_t taps = 0;               ///< 0 for a kTop.
  std::int64_t tap_step = 0;
  bool takes_least = false;
  DType source{};  ///< For explain().
};

}  // namespace tblob::core
