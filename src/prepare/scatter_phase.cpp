#include "prepare/scatter_phase.hpp"

#include <numeric>

#include "plan/gathers.hpp"

namespace tblob::core {
namespace {

/// A scatter takes about as long as this many additions on its values.
constexpr double kScatterCost = 4;
/// Writing this many bytes takes long enough to pay for reading one more position and skipping it.
constexpr std::int64_t kBytesPerPosition = 256;
/// The units of the inner loop that a slab should have.
constexpr std::int64_t kLeastRun = 256;

/// What the slabs divide.
struct ScatterCut {
  /// A loop, counted from the inner one. Without one, they divide the table's entries.
  std::optional<std::size_t> loop;
  std::int64_t extent = 1;

  explicit ScatterCut(const Gather& loops) {
    for (std::size_t i = 0; i <= loops.outer.size(); ++i) {
      const GatherAxis& axis = i == 0 ? loops.inner : loops.outer[i - 1];
      if (axis.steps.table == 0 || axis.extent < extent) continue;
      loop = i;
      extent = axis.extent;
    }
    // Otherwise each slab reads all positions, which pays only if the units are long.
    if (loops.unit >= kCacheLine && loops.entries > extent) {
      loop.reset();
      extent = loops.entries;
    }
  }

  std::int64_t most_slabs(const Gather& loops, int threads) const {
    if (!loop) return std::min(extent, threads * ceil_div(loops.unit, kBytesPerPosition));
    return *loop > 0 ? extent
                     : std::min(extent, std::max<std::int64_t>(extent / kLeastRun, threads));
  }
};

}  // namespace

void add_scatter_phase(const Job& job, Assembler& assembler) {
  Arena& arena = assembler.arena();
  // A gather has the list first, and the table last.
  Domain domain{job.domain.extents, 1};
  for (const int operand : {2, 1, 0})
    domain.add(job.domain.strides_of(operand), job.domain.dtypes[operand]);
  Axes order(domain.rank(), 0);
  std::iota(order.begin(), order.end(), 0);
  const Gather loops =
      gather_loops(domain, order, job.transfers[0].entries, job.transfers[0].stride, arena);

  const ScatterCut cut(loops);
  const Division wanted = assembler.divide(static_cast<double>(domain.count()) * kScatterCost *
                                           static_cast<double>(itemsize(domain.dtypes[0])));
  const std::int64_t length = ceil_div(
      cut.extent, std::min<std::int64_t>(wanted.shares, cut.most_slabs(loops, wanted.threads)));
  const Slabs slabs({cut.extent}, {length}, {0});
  detail::SmallVector<SlabKind, 2> kinds;
  for (int kind = 0; kind < slabs.kinds(); ++kind) {
    Gather own = loops;
    const std::span<GatherAxis> outer = arena.take<GatherAxis>(std::ssize(loops.outer));
    std::uninitialized_copy(loops.outer.begin(), loops.outer.end(), outer.begin());
    own.outer = outer;
    GatherAxis entries{own.entries};
    GatherAxis& axis = !cut.loop ? entries : *cut.loop == 0 ? own.inner : outer[*cut.loop - 1];
    if (slabs.count() > 1) axis.extent = slabs.box_at(slabs.first_of(kind)).extents[0];
    own.entries = entries.extent;
    const auto bind = [&](const Location& location, std::int64_t stride) {
      Binding binding = assembler.bind(location);
      if (slabs.count() > 1) binding.steps = arena.copy<std::int64_t>(std::array{stride * length});
      return binding;
    };
    const std::array operands{
        bind(job.locations[2], axis.steps.list), bind(job.locations[1], axis.steps.positions),
        bind(job.locations[0], axis.steps.table), bind({Location::kIndices}, cut.loop ? 0 : 1)};
    const Step step{.scatter = arena.copy<Gather>({&own, 1}).data(),
                    .operands = arena.copy<Binding>(operands)};
    kinds.push_back({arena.copy<Step>({&step, 1})});
  }
  assembler.add_phase({.kinds = arena.copy<SlabKind>(kinds),
                       .axes = assembler.axes_of(slabs),
                       .division = Division::of(wanted.work, wanted.threads, slabs.count())});
}

}  // namespace tblob::core
