#include "prepare/scatter_phase.hpp"

#include <numeric>

#include "plan/gathers.hpp"
#include "prepare/slab_steps.hpp"

namespace tblob::core {
namespace {

// The operands of the job.
constexpr int kTable = 0;
constexpr int kPositions = 1;
constexpr int kValues = 2;

/// A scatter takes about as long as this many additions on its values.
constexpr double kScatterCost = 4;
/// Writing this many bytes takes long enough to pay for reading one more position and skipping it.
/// A share's part of a row should be as long, or threads would fight over its cache lines.
constexpr std::int64_t kLeastWrittenRun = 256;
/// How far prefetches run ahead in the list, for a table that is larger than the cache.
constexpr std::int64_t kScatterLookahead = 48;
/// The computed lists of a slab, and the inputs of the next, stay in the second-level cache.
constexpr std::int64_t kWantedListBytes = 64 * kKiB;

}  // namespace

ScatterPhase::ScatterPhase(const Job& job, Assembler& assembler)
    : job_(job),
      assembler_(assembler),
      wanted_(assembler.divide(static_cast<double>(job.domain.count()) * kScatterCost *
                               static_cast<double>(itemsize(job.domain.dtypes[kTable])))),
      unit_(loops_of(job.domain).unit) {
  const Domain& domain = job.domain;
  for (int axis = 0; axis < domain.rank(); ++axis) {
    const std::int64_t stride = std::min(std::abs(domain.stride(axis, kTable)), kLeastWrittenRun);
    // Along an axis of positions of its own, a narrow table is still worth dividing.
    const bool is_row = domain.stride(axis, kPositions) == 0 || axis == domain.rank() - 1;
    const std::int64_t pieces = stride == 0 ? 1
                                : is_row    ? domain.extents[axis] * stride / kLeastWrittenRun
                                            : domain.extents[axis];
    if (pieces <= pieces_) continue;
    shared_axis_ = axis;
    pieces_ = pieces;
  }
}

// Beside long units the positions are few, and with all of those at hand threads can divide the
// table's entries.
detail::SmallVector<int, 8> ScatterPhase::lists() const {
  if (unit_ >= kCacheLine) return {kValues};
  return {kPositions, kValues};
}

Slabs ScatterPhase::slabs(const Feed* feed) const {
  const Domain& domain = job_.domain;
  Shape slab = domain.extents;
  Axes order;
  if (shared_axis_ >= 0) {
    slab[shared_axis_] =
        ceil_div(slab[shared_axis_], std::min<std::int64_t>(pieces_, wanted_.shares));
    order.push_back(shared_axis_);
  }
  for (int axis = 0; axis < domain.rank(); ++axis) {
    if (axis != shared_axis_) order.push_back(axis);
  }
  if (feed == nullptr || feed->values().empty()) return {domain.extents, slab, order};
  std::int64_t bytes = 0;
  for (const Feed::FedValue& value : feed->values()) bytes += itemsize(value.whole->dtype);
  std::int64_t room = kWantedListBytes / std::max<std::int64_t>(bytes, sizeof(float));
  for (int axis = domain.rank() - 1; axis >= 0; --axis) {
    slab[axis] = std::clamp<std::int64_t>(room, 1, slab[axis]);
    room /= slab[axis];
  }
  return {domain.extents, slab, order, feed};
}

/// A gather has the list first, and the table last.
Gather ScatterPhase::loops_of(const Domain& operands) const {
  Domain domain{operands.extents, 1};
  for (const int operand : {kValues, kPositions, kTable})
    domain.add(operands.strides_of(operand), operands.dtypes[operand]);
  Axes order(domain.rank(), 0);
  std::iota(order.begin(), order.end(), 0);
  const Transfer& put = job_.transfers[0];
  Gather loops = gather_loops(domain, order, put.entries, put.stride, assembler_.arena());
  const Kernels& kernels = *assembler_.machine().kernels;
  const bool combines = put.combiner != kOverwrite;
  loops.kernel =
      combines ? kernels.accumulations[put.combiner][operands.dtypes[kTable]] : kernels.scatter;
  loops.counts = put.flag;
  loops.name = combines ? kOps[put.combiner].name.data() : nullptr;
  if (put.entries * std::abs(put.stride) > assembler_.machine().caches.per_core)
    loops.lookahead = kScatterLookahead;
  return loops;
}

Step ScatterPhase::make_step(const Gather& loops, std::span<const Binding> operands) const {
  Arena& arena = assembler_.arena();
  return {.scatter = arena.copy<Gather>({&loops, 1}).data(),
          .operands = arena.copy<Binding>(operands)};
}

void ScatterPhase::add(const Feed& feed) const {
  const Domain& domain = job_.domain;
  const bool is_fed = !feed.values().empty();
  if (!is_fed && unit_ >= kCacheLine && job_.transfers[0].entries > pieces_)
    return add_by_entries(loops_of(domain));
  const Slabs all = slabs(&feed);
  Feeders feeders(feed, all, assembler_);
  detail::SmallVector<SlabKind, 4> kinds;
  for (int kind = 0; kind < all.kinds(); ++kind) {
    SlabSteps steps(assembler_.machine(), assembler_.arena());
    feeders.select(kind);
    if (is_fed) feeders.add_steps(steps);
    Domain part{all.box_at(all.first_of(kind)).extents, 1};
    for (const int operand : {kTable, kPositions, kValues})
      part.add(feeders.strides(operand), domain.dtypes[operand]);
    steps.add(make_step(loops_of(part),
                        std::array{feeders.bind(kValues), feeders.bind(kPositions),
                                   feeders.bind(kTable), assembler_.bind({Location::kIndices})}),
              part.count());
    // Sums by groups are a fifth slower with prefetches of our own.
    kinds.push_back(steps.finish(true));
  }
  // A share is all slabs of some parts of the table.
  const std::int64_t parts =
      shared_axis_ < 0 ? 1 : ceil_div(domain.extents[shared_axis_], all.slab()[shared_axis_]);
  Division division = Division::of(wanted_.work, wanted_.threads, parts);
  if (division.threads > 1 && parts < all.count()) division.shares = static_cast<int>(parts);
  assembler_.add_phase({.kinds = assembler_.arena().copy<SlabKind>(kinds),
                        .axes = assembler_.axes_of(all),
                        .division = division});
}

/// Each slab reads all positions, and writes those of its own entries.
void ScatterPhase::add_by_entries(const Gather& loops) const {
  Arena& arena = assembler_.arena();
  const std::int64_t most = wanted_.threads * ceil_div(loops.unit, kLeastWrittenRun);
  const std::int64_t length = ceil_div(loops.entries, std::min<std::int64_t>(wanted_.shares, most));
  const Slabs all({loops.entries}, {length}, {0});
  Binding first = assembler_.bind({Location::kIndices});
  if (all.count() > 1) first.steps = arena.copy<std::int64_t>(std::array{length});
  const auto bind = [&](int operand) { return assembler_.bind(job_.locations[operand]); };
  detail::SmallVector<SlabKind, 2> kinds;
  for (int kind = 0; kind < all.kinds(); ++kind) {
    Gather own = loops;
    own.entries = all.box_at(all.first_of(kind)).extents[0];
    const Step step =
        make_step(own, std::array{bind(kValues), bind(kPositions), bind(kTable), first});
    kinds.push_back({arena.copy<Step>({&step, 1})});
  }
  assembler_.add_phase({.kinds = arena.copy<SlabKind>(kinds),
                        .axes = assembler_.axes_of(all),
                        .division = Division::of(wanted_.work, wanted_.threads, all.count())});
}

}  // namespace tblob::core
