#include "ops/put.hpp"

#include <numeric>

#include "kernels/machine.hpp"
#include "plan/gathers.hpp"
#include "tensor/overlap.hpp"
#include "threads/parallel.hpp"

namespace tblob::core {
namespace {

/// A scatter takes about as long as this many additions on its values.
constexpr std::int64_t kScatterCost = 4;
/// Writing this many bytes takes long enough to pay for reading one more position and skipping it.
constexpr std::int64_t kBytesPerPosition = 256;
/// The units of the inner loop that a share should have.
constexpr std::int64_t kLeastRun = 256;

/// See Builder::positions().
class Positions final : public Formula {
 public:
  Positions(int axis, std::int64_t extent, IndexMode mode)
      : Formula(kPositionsId),
        parameters_{static_cast<std::uint64_t>(axis), static_cast<std::uint64_t>(extent),
                    static_cast<std::uint64_t>(mode)} {
    set_shaped();
  }

  Terms build(Builder& builder, std::span<const Term> inputs) const override {
    const auto [axis, extent, mode] = parameters_;
    return {builder.positions(inputs[0], static_cast<int>(axis), static_cast<std::int64_t>(extent),
                              static_cast<IndexMode>(mode))};
  }
  std::span<const std::uint64_t> parameters() const override { return parameters_; }

 private:
  std::array<std::uint64_t, 3> parameters_;
};

/// The values in the table's dtype and apart from it, with the shape of what a take would give.
Tensor values_to_put(const Tensor& given, const Tensor& table, const Layout& list,
                     const Options& options) {
  check_memory(given);
  Tensor values = given;
  if (given.dtype() != table.dtype() || may_share_memory(given.blob(), table.blob())) {
    values = Tensor::allocate(given.layout().dense_like(), table.dtype());
    copy(values, given, options);
  }
  Layout layout = values.layout();
  if (layout.is_named() && list.is_named()) layout = align_to(layout, list.names);
  while (layout.ndim() > list.ndim() && layout.shape[0] == 1) layout = select(layout, 0, 0);
  return values.view(broadcast_to(layout, list.shape));
}

/// Each element of the table belongs to one share, which goes through the indices in order.
class Scatter {
 public:
  Scatter(const Gather& loops, GatherData data) : loops_(loops), data_(data) {
    for (std::size_t i = 0; i <= loops.outer.size(); ++i) {
      const GatherAxis& axis = i == 0 ? loops.inner : loops.outer[i - 1];
      if (axis.steps.table == 0 || axis.extent < pieces_) continue;
      cut_ = i;
      pieces_ = axis.extent;
    }
    // Otherwise each thread reads all positions, which pays only if the units are long.
    if (loops.unit >= kCacheLine && loops.entries > pieces_) {
      cut_.reset();
      pieces_ = loops.entries;
    }
  }

  void run(std::int64_t bytes) {
    const std::int64_t work = bytes / kWorkPerThread;
    const int team = work < 2 ? 1 : available_threads();
    const int threads = dividing_threads(team);
    // Each share of the entries reads all positions, and one of the inner loop shortens its runs.
    const std::int64_t pays = !cut_        ? threads * ceil_div(loops_.unit, kBytesPerPosition)
                              : *cut_ == 0 ? std::max<std::int64_t>(pieces_ / kLeastRun, threads)
                                           : pieces_;
    division_ = Division::of(work, threads, std::min(pieces_, pays));
    for_each_share(division_, team, [this](int share) { run_share(share); });
  }

 private:
  void run_share(int share) const {
    const std::int64_t first = division_.start(pieces_, share);
    const std::int64_t count = division_.start(pieces_, share + 1) - first;
    Gather own = loops_;
    std::array<GatherAxis, TB_MAX_NDIM> outer;
    own.outer = {outer.begin(), std::copy(loops_.outer.begin(), loops_.outer.end(), outer.begin())};
    GatherData data = data_;
    if (cut_) {
      GatherAxis& axis = *cut_ == 0 ? own.inner : outer[*cut_ - 1];
      data = axis.advanced(data, first);
      axis.extent = count;
    } else if (division_.shares > 1) {
      own.first_entry = first;
      own.entries = count;
    }
    machine().kernels->scatter(own, data, {}, nullptr);
  }

  Gather loops_;
  GatherData data_;
  /// The loop that threads divide, counted from the inner one. Without one, they divide the
  /// entries.
  std::optional<std::size_t> cut_;
  std::int64_t pieces_ = 1;
  Division division_;
};

}  // namespace

void put(const Indexing& how, const Tensor& table, const Tensor& indices, const Tensor& values,
         const Options& options) {
  Layout entries = checked_result(table, table.layout(), 0);
  const int axis = how.axis_in(entries).value_or(0);
  const Layout list = taken_layout(entries, indices.layout(), axis, how.is_along);
  const Tensor source = values_to_put(values, table, list, options);
  const std::int64_t extent = std::exchange(entries.shape[axis], 1);
  const Tensor positions = run_new(Positions(axis, extent, how.mode), std::array{&indices}, {});
  if (list.count() == 0) return;

  const std::int64_t stride = entries.strides[axis] * itemsize(table.dtype());
  Layout chosen = positions.layout();
  if (!how.is_along) {
    entries = select(entries, axis, 0);
    for (int i = 0; i < indices.ndim(); ++i) entries = expand_dims(entries, axis);
    while (chosen.ndim() < list.ndim() - axis) chosen = expand_dims(chosen, -1);
  } else if (chosen.is_named() && list.is_named()) {
    chosen = permute_named(chosen, list.names);
  }
  Domain domain{list.shape, 1};
  domain.add(source.layout(), table.dtype());
  domain.add(chosen, positions.dtype());
  domain.add(entries, table.dtype());
  Axes order(list.ndim(), 0);
  std::iota(order.begin(), order.end(), 0);
  Arena arena;
  Scatter(gather_loops(domain, order, extent, stride, arena),
          {source.data(), positions.data(), table.data()})
      .run(detail::checked_multiply(list.count(), kScatterCost * itemsize(table.dtype()),
                                    "the size in bytes"));
}

}  // namespace tblob::core
