#include "plan/shuffled_loads.hpp"

#include <numeric>

#include "plan/tile.hpp"
#include "plan/windows.hpp"

namespace tblob::core {
namespace {

/// With fewer elements, compiling the tables and the routine takes longer than they save.
constexpr std::int64_t kLeastShuffled = 16 * kKiB;
/// A row's last block overlaps the one before it, which shorter rows could not make up for.
constexpr std::int64_t kLeastShuffledBlocks = 2;
/// ShuffledLoad::periods_per_element is exact up to this column.
constexpr std::int64_t kLongestShuffledRow = std::int64_t{1} << 28;

/// The axis from one period to the next.
int period_axis(const Space& space) { return space.extents[0] <= kMostChannels ? 1 : 0; }

/// A quick test of the layout alone, which rules out most inputs.
bool may_load_shuffled(const Space& space, int operand) {
  const int axis = period_axis(space);
  if (space.count() < kLeastShuffled || axis == space.rank()) return false;
  const std::int64_t itemsize = space.itemsizes[operand];
  const std::int64_t step = space.stride(axis, operand);
  return step != 0 && std::abs(step) <= kMostChannels * itemsize && (axis == 1 || step != itemsize);
}

class LoadCompiler {
 public:
  LoadCompiler(const Space& space, int operand, std::int64_t block, bool gives_floats,
               const Kernels& kernels)
      : kernels_(kernels),
        period_(period_axis(space) == 1 ? space.extents[0] : 1),
        channel_step_(space.stride(0, operand)),
        width_(gives_floats ? 4 : space.itemsizes[operand]),
        vector_(kernels.vector_bytes),
        window_(kernels.shuffle.window),
        load_{.step = space.stride(period_axis(space), operand),
              .periods_per_element = (std::uint64_t{1} << 32) / period_ + 1,
              .block = block,
              .itemsize = space.itemsizes[operand],
              .gives_floats = gives_floats} {}

  /// Tries the kinds from the cheapest up.
  const ShuffledLoad* compile(Arena& arena) {
    for (const WindowKind kind : {WindowKind::kEven, WindowKind::kShared, WindowKind::kSeparate}) {
      load_.kind = kind;
      if ((kind == WindowKind::kEven && period_ > 1) || !count_windows()) continue;
      const std::span<std::int64_t> offsets = arena.take<std::int64_t>(period_);
      for (std::int64_t i = 0; i < period_; ++i) offsets[i] = offset_of(i);
      load_.offsets = offsets;
      fill_tables(arena);
      if (kCopiedVectors * vector_ / width_ % period_ == 0)
        load_.copy = kernels_.for_tables(load_).copy;
      return arena.copy<ShuffledLoad>({&load_, 1}).data();
    }
    return nullptr;
  }

 private:
  using Sources = detail::SmallVector<std::int64_t, kWidestVector>;

  /// The bytes of a vector that pick from one set of windows.
  std::int64_t part() const { return load_.kind == WindowKind::kShared ? vector_ : window_; }
  /// The elements that one phase's tables describe. Its windows stay between their bytes.
  std::int64_t covered() const {
    return load_.kind == WindowKind::kEven ? window_ / width_ : load_.block;
  }

  std::int64_t offset_of(std::int64_t element) const {
    return element / period_ * load_.step + element % period_ * channel_step_;
  }

  /// The source of each byte of a part that starts with this element.
  Sources sources_of(std::int64_t first) const {
    Sources sources(part(), kGap);
    for (std::int64_t i = 0; i < part() / width_; ++i)
      std::iota(&sources[i * width_], &sources[i * width_] + load_.itemsize, offset_of(first + i));
    return sources;
  }

  /// The first byte of the covered elements, and their end. Both lie in the first or last period.
  std::pair<std::int64_t, std::int64_t> bounds(std::int64_t phase) const {
    Sources ends;
    for (std::int64_t i = 0; i < period_; ++i) {
      ends.push_back(offset_of(phase + i));
      ends.push_back(offset_of(phase + covered() - 1 - i));
    }
    const auto [lowest, highest] = std::minmax_element(ends.begin(), ends.end());
    return {*lowest, *highest + load_.itemsize};
  }

  /// Finds the most that any part needs, and returns whether a stage can load that many.
  bool count_windows() {
    load_.windows = 1;
    for (std::int64_t phase = 0; phase < period_; ++phase) {
      if (kernels_.shuffled_load(load_, period_) == nullptr) return false;
      const auto [first, end] = bounds(phase);
      const std::optional<Windows> windows = Windows::cover(sources_of(phase), window_);
      if (!windows || end - first < window_) return false;
      load_.windows = std::max(load_.windows, windows->count);
    }
    return kernels_.shuffled_load(load_, period_) != nullptr;
  }

  void fill_tables(Arena& arena) {
    const bool is_even = load_.kind == WindowKind::kEven;
    const std::int64_t registers = is_even ? 1 : load_.block * width_ / vector_;
    const std::int64_t listed = is_even ? 1 : vector_ / part();
    const std::int64_t entries = period_ * registers * load_.windows;
    std::int64_t* from = arena.take<std::int64_t>(entries * listed).data();
    auto* indices = reinterpret_cast<std::uint8_t*>(arena.take_lines(entries * vector_));
    std::fill_n(indices, entries * vector_, kNotInWindow);
    load_.from = from;
    load_.indices = indices;
    for (std::int64_t phase = 0; phase < period_; ++phase) {
      const std::int64_t end = bounds(phase).second;
      for (std::int64_t at = 0; at < registers * vector_; at += part()) {
        const Sources sources = sources_of(phase + (is_even ? 0 : at / width_));
        const Windows windows = Windows::cover(sources, window_, end).value_or(Windows{});
        const std::int64_t entry = (phase * registers + at / vector_) * load_.windows;
        windows.write_indices(sources, indices + entry * vector_ + at % vector_, vector_);
        // A part that needs fewer windows loads its last again, and picks nothing from it.
        for (int k = 0; k < load_.windows; ++k)
          from[(entry + k) * listed + at / part() % listed] =
              windows.from[std::min(k, windows.count - 1)];
      }
    }
  }

  const Kernels& kernels_;
  std::int64_t period_;
  std::int64_t channel_step_;
  std::int64_t width_;  ///< Of an element in the registers.
  std::int64_t vector_;
  std::int64_t window_;
  ShuffledLoad load_;
};

}  // namespace

bool should_copy_by_stages(const Plan& copy, ShuffleTraits traits) {
  const Space& space = copy.space;
  if (traits.window == 0 || !may_load_shuffled(space, 1)) return false;
  if (copy.streams()) return true;
  // In the cache a mover wins on far steps. Without a ShuffledCopy, or with AVX-512, whose vectors
  // take four loads each, it also does on pixels whose channels are neighbours, and on channels
  // that fill the transposer's blocks.
  const std::int64_t itemsize = space.itemsizes[1];
  if (period_axis(space) == 0) return std::abs(space.stride(0, 1)) < 2 * kTransposeBlock;
  if (!traits.skips_gaps && kCopiedVectors * 2 * traits.window / itemsize % space.extents[0] == 0)
    return true;
  return std::abs(space.stride(0, 1)) > kMostChannels * itemsize &&
         (space.extents[0] == 2 || space.extents[0] * itemsize < kTransposeBlock);
}

const ShuffledLoad* compile_shuffled_load(const Plan& plan, int operand, std::int64_t block,
                                          bool wants_floats, const Kernels& kernels, Arena& arena) {
  const Space& space = plan.space;
  const std::int64_t columns = detail::product(plan.tile, 0, plan.column_axes);
  if (kernels.shuffle.window == 0 || !may_load_shuffled(space, operand) ||
      plan.column_axes != period_axis(space) + 1 ||
      (plan.column_axes == 2 && plan.tile[0] != space.extents[0]) ||
      columns < kLeastShuffledBlocks * block || columns > kLongestShuffledRow) {
    return nullptr;
  }
  const ShuffledLoad* const widening =
      wants_floats ? LoadCompiler(space, operand, block, true, kernels).compile(arena) : nullptr;
  return widening != nullptr ? widening
                             : LoadCompiler(space, operand, block, false, kernels).compile(arena);
}

}  // namespace tblob::core
