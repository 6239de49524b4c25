#include "plan/lines.hpp"

namespace tblob::core {
namespace {

/// Prefetches alternate between this many address ranges, which keeps more memory banks busy.
constexpr std::int64_t kPrefetchStreams = 4;
/// A run's last group overlaps the one before, which wastes too much of a shorter run.
constexpr std::int64_t kLeastGroupedRun = 1024;

}  // namespace

void LineLister::add(int operand, std::int64_t itemsize, const Shape& box, const Strides& strides,
                     bool follows_on) {
  std::int64_t bytes = itemsize;
  Offsets origin;
  MoveAxes apart;
  const Axes order = Layout{box, strides}.memory_order();
  for (std::size_t i = order.size(); i-- > 0;) {
    const std::int64_t extent = box[order[i]];
    const std::int64_t stride = strides[order[i]];
    if (stride == 0 || extent == 1) continue;
    origin.from += std::min<std::int64_t>(stride, 0) * (extent - 1);
    if (apart.empty() && std::abs(stride) < bytes + kCacheLine) {
      bytes += std::abs(stride) * (extent - 1);
    } else {
      apart.push_back({extent, {std::abs(stride), 0}});
    }
  }
  if (follows_on && bytes >= kCacheLine) {
    origin.from += kCacheLine - 1;
    bytes -= kCacheLine - 1;
  }
  runs_.push_back({operand, enumerate(apart, origin, arena_), bytes});
}

Lines LineLister::lines() const {
  const bool are_groups = std::all_of(runs_.begin(), runs_.end(), [](const Runs& own) {
    return own.bytes >= kLeastGroupedRun || own.lines_each() % Lines::kGroup == 0;
  });
  const std::int64_t group = are_groups ? Lines::kGroup : 1;
  std::int64_t count = 0;
  for (const Runs& own : runs_) count += std::ssize(own.starts) * ceil_div(own.lines_each(), group);
  // The lines are cut into a few equal parts, which are interleaved in the list.
  const std::span<Line> entries = arena_.take<Line>(count);
  std::int64_t stream = 0;
  std::int64_t at = 0;
  for (const Runs& own : runs_) {
    const std::int64_t last = own.bytes - 1 - (group - 1) * kCacheLine;
    for (const Offsets start : own.starts) {
      for (std::int64_t line = 0; line < own.lines_each(); line += group) {
        entries[at] = {static_cast<std::uint8_t>(own.operand),
                       start.from + std::min(line * kCacheLine, last)};
        at += kPrefetchStreams;
        if (at >= count) at = ++stream;
      }
    }
  }
  return {entries, are_groups};
}

}  // namespace tblob::core
