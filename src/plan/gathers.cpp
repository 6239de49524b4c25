#include "plan/gathers.hpp"

#include "plan/lines.hpp"

namespace tblob::core {
namespace {

/// A shorter innermost loop, as over a pixel's channels, changes places with the next.
constexpr std::int64_t kShortGatherLoop = 12;
/// How far prefetches run ahead in the list, in bytes and at most in units.
constexpr std::int64_t kLookaheadBytes = 4 * kKiB;
constexpr std::int64_t kMostLookahead = 32;
/// Only this many bytes of a long entry are prefetched. The hardware's prefetcher does the rest.
constexpr std::int64_t kMostPrefetchedUnit = 8 * kKiB;

bool continues(const GatherAxis& faster, const GatherAxis& slower) {
  return slower.steps.list == faster.steps.list * faster.extent &&
         slower.steps.positions == faster.steps.positions * faster.extent &&
         slower.steps.table == faster.steps.table * faster.extent;
}

LookupKernel choose_lookup(const Gather& gather, const Kernels& kernels) {
  const GatherAxis& inner = gather.inner;
  const auto entries = std::bit_ceil<std::uint64_t>(std::max(gather.entries, kLeastLookupEntries));
  // Splitting the table into byte planes costs as much as a few plain lookups of each entry.
  const bool pays = inner.extent >= 4 * std::max<std::int64_t>(entries, kernels.vector_bytes);
  const bool is_dense = gather.position_bytes == 1 && inner.steps.positions == 1 &&
                        inner.steps.table == 0 && inner.steps.list == gather.unit;
  return pays && is_dense ? kernels.lookup(gather.unit, gather.entries) : nullptr;
}

}  // namespace

Gather gather_loops(const Domain& operands, const Axes& order, std::int64_t entries,
                    std::int64_t stride, Arena& arena) {
  const std::int64_t size = itemsize(operands.dtypes[0]);
  // The first loop is over a unit's elements.
  detail::SmallVector<GatherAxis, 8> loops{{1, {size, 0, size}}};
  for (std::size_t i = order.size(); i-- > 0;) {
    const int axis = order[i];
    const GatherAxis next{
        operands.extents[axis],
        {operands.stride(axis, 0), operands.stride(axis, 1), operands.stride(axis, 2)}};
    if (next.extent == 1) continue;
    if (continues(loops.back(), next)) {
      loops.back().extent *= next.extent;
    } else {
      loops.push_back(next);
    }
  }
  const std::int64_t unit = loops[0].extent * size;
  if (loops.size() == 1) loops.push_back({1, {unit, 0, 0}});
  if (loops.size() > 2 && unit < kCacheLine &&
      loops[1].extent < std::min(kShortGatherLoop, loops[2].extent) &&
      (loops[1].steps.table != 0 || loops[2].steps.table != 0)) {
    std::swap(loops[1], loops[2]);
  }
  return {.unit = unit,
          .position_bytes = itemsize(operands.dtypes[1]),
          .stride = stride,
          .entries = entries,
          .inner = loops[1],
          .outer = arena.copy<GatherAxis>(std::span(loops).subspan(2))};
}

Gather compile_gather(Opcode opcode, const Domain& operands, const Transfer& transfer,
                      const Target& target, const Machine& machine, Arena& arena) {
  if (opcode == kSearch) {
    Gather search =
        gather_loops(operands, transfer.result.order, transfer.entries, transfer.stride, arena);
    search.kernel = machine.kernels->table_searches[transfer.flag ? 1 : 0][operands.dtypes[2]];
    search.name = "search";
    return search;
  }
  const bool has_bytes = itemsize(operands.dtypes[1]) == 1;
  Gather gather =
      gather_loops(operands, transfer.result.order,
                   has_bytes ? std::min(transfer.entries, kMostLookupEntries) : transfer.entries,
                   transfer.stride, arena);
  gather.kernel = machine.kernels->gather;
  gather.name = "gather";
  if (!machine.optimize) return gather;
  gather.lookup = choose_lookup(gather, *machine.kernels);
  gather.window = machine.kernels->shuffle.window;

  const std::int64_t table = gather.entries * std::abs(gather.stride);
  if (table > machine.caches.per_core && gather.lookup == nullptr) {
    gather.lookahead = std::min(ceil_div(kLookaheadBytes, gather.unit), kMostLookahead);
    if (gather.unit >= kLongUnit) {
      LineLister lister(arena);
      for (int i = 0; i < kUnitsAtOnce; ++i)
        lister.add(i, std::min(gather.unit, kMostPrefetchedUnit), {}, {});
      gather.lines = lister.lines();
    }
  }
  const std::int64_t list = operands.count() * itemsize(operands.dtypes[0]);
  const std::int64_t bytes = list + std::min(list, table / target.repeats) +
                             operands.count(operands.axes_of(1)) * gather.position_bytes;
  gather.streams = target.may_stream && gather.inner.steps.list == gather.unit &&
                   gather.inner.extent * gather.unit >= kStreamedRun &&
                   bytes > cached_bytes(machine.caches, 1, true) / target.repeats;
  return gather;
}

}  // namespace tblob::core
