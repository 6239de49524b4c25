#include "plan/phases.hpp"

#include <numeric>

namespace tblob::core {
namespace {

/// A slab and the next, which is being prefetched, share the second-level cache. Slabs that fit the
/// first level are 10 to 30% slower, since each of their steps takes time to start.
constexpr std::int64_t kWantedSlabBytes = 256 * kKiB;
/// While a slab stays under this size, a task joins its phase even if that only saves a barrier.
constexpr double kSmallSlabBytes = 64 * kKiB;
/// A row that is larger than this is read from memory again for the next level, whatever the cache.
constexpr std::int64_t kLargestSlabBytes = 2 * kMiB;
/// The contiguous bytes that a slab gets in its largest buffer, and in one that lies in another
/// order. With shorter runs, the hardware fetches neighbouring lines that go unused.
constexpr std::int64_t kLeadingRun = 512;
constexpr std::int64_t kCrossingRun = 128;
/// Slabs grow for the sake of their runs only while each thread keeps this many.
constexpr double kLeastWideSlabs = 16;
/// A buffer counts for the traffic of a phase if it has this share of the largest one's bytes.
constexpr double kMajorShare = 1.0 / 16;
/// Each axis whose last slab is shorter doubles the steps that must be planned.
constexpr int kMostRaggedAxes = 3;
/// More work, or more slabs, than this make no difference to how they are divided.
constexpr double kBeyondAnyTeam = 1e9;

/// Tasks that may become one phase.
struct TaskGroup {
  std::vector<const Task*> tasks;
  std::vector<int> buffers;  ///< All that they touch, from the largest down.
  Shape granule;
  AxisSet shared_axes = ~AxisSet{0};  ///< Only these may be cut: on others, a task would repeat.
  double work = 0;
  double most_slabs = 0;   ///< The most slabs that any of the tasks could have alone.
  Shape box;               ///< The smallest slab.
  bool has_runs = true;    ///< False if runs had to stay short for the box to fit.
  bool is_narrow = false;  ///< Its runs are no longer than they must be.
};

class PhasePlanner {
 public:
  PhasePlanner(const Tasks& tasks, const Shape& extents, const CacheSizes& caches,
               const std::function<int()>& team)
      : tasks_(tasks),
        extents_(extents),
        caches_(caches),
        team_(team),
        is_made_(tasks.buffers.size(), true) {
    for (const Task& task : tasks.list) is_made_[task.operands[0]] = is_repeated(task);
  }

  std::vector<PhasePlan> plan() {
    std::vector<PhasePlan> phases;
    for (const Task& first : tasks_.list) {
      if (!is_made_[first.operands[0]]) phases.push_back(finish(gather(first)));
    }
    return phases;
  }

 private:
  const Buffer& buffer(int number) const { return tasks_.buffers[number]; }
  double whole_bytes(int number) const { return buffer(number).bytes(extents_); }

  bool is_major(const TaskGroup& group, int number) const {
    return whole_bytes(number) >= kMajorShare * whole_bytes(group.buffers[0]);
  }

  double bytes(const TaskGroup& group, const Shape& box, bool only_temporaries = false) const {
    double sum = 0;
    for (const int number : group.buffers) {
      if (!only_temporaries || buffer(number).operand < 0) sum += buffer(number).bytes(box);
    }
    return sum;
  }

  double slabs(const Shape& box) const {
    double count = 1;
    for (std::size_t axis = 0; axis < box.size(); ++axis)
      count *= static_cast<double>(ceil_div(extents_[axis], box[axis]));
    return count;
  }

  Division divide(double bytes, double pieces = kBeyondAnyTeam) const {
    const auto work = static_cast<std::int64_t>(std::min(bytes / kWorkPerThread, kBeyondAnyTeam));
    return Division::of(work, work < 2 ? 1 : team_(),
                        static_cast<std::int64_t>(std::min(pieces, kBeyondAnyTeam)));
  }

  bool fits(const TaskGroup& group, const Shape& box) const {
    int ragged = 0;
    for (std::size_t axis = 0; axis < box.size(); ++axis)
      ragged += extents_[axis] % box[axis] != 0 ? 1 : 0;
    return ragged <= kMostRaggedAxes &&
           bytes(group, box, true) <= static_cast<double>(scratch_budget(caches_)) &&
           bytes(group, box) <=
               static_cast<double>(std::min(4 * caches_.per_core, kLargestSlabBytes));
  }

  /// The box, grown until a buffer has runs of about this many bytes in it.
  Shape with_runs(const TaskGroup& group, Shape box, const Buffer& own, std::int64_t run) const {
    std::int64_t elements = ceil_div(run, itemsize(own.dtype));
    for (std::size_t i = own.grid.order.size(); i-- > 0 && elements > 1;) {
      const int axis = own.grid.order[i];
      const std::int64_t whole = own.grid.extent(axis, extents_);
      const std::int64_t wanted = std::min(elements, whole) * own.grid.grain[axis];
      box[axis] =
          std::min(round_up(std::max(box[axis], wanted), group.granule[axis]), extents_[axis]);
      elements = ceil_div(elements, whole);
    }
    return box;
  }

  void find_box(TaskGroup& group) const {
    group.box = group.granule;
    for (int axis = 0; axis < std::ssize(extents_); ++axis) {
      if (!detail::has_axis(group.shared_axes, axis)) group.box[axis] = extents_[axis];
    }
    bool is_first = true;
    group.has_runs = true;
    group.is_narrow = false;
    for (const int number : group.buffers) {
      const Buffer& own = buffer(number);
      if (own.operand < 0 || own.entries > 1 || !is_major(group, number)) continue;
      const Shape wider = with_runs(group, group.box, own,
                                    std::exchange(is_first, false) ? kLeadingRun : kCrossingRun);
      group.has_runs &= fits(group, wider);
      group.is_narrow |= wider != group.box;
      if (group.has_runs) group.box = wider;
    }
  }

  /// A large take or regrouping runs again in each phase that reads it, so that it is never stored
  /// whole.
  bool is_repeated(const Task& task) const {
    const int result = task.operands[0];
    return task.level != nullptr && task.level->only_transfers() &&
           task.level->source == task.level->segments && buffer(result).operand < 0 &&
           whole_bytes(result) > static_cast<double>(scratch_budget(caches_));
  }

  /// The task, after those that it needs and that are repeated.
  std::vector<const Task*> with_repeated(const Task& task) const {
    std::vector<const Task*> all{&task};
    for (const Task* earlier = &task; earlier != tasks_.list.data();) {
      --earlier;
      const auto needs_it = [&](const Task* later) {
        return std::ranges::count(later->reads, earlier->operands[0]) > 0;
      };
      if (is_repeated(*earlier) && std::ranges::any_of(all, needs_it))
        all.insert(all.begin(), earlier);
    }
    return all;
  }

  TaskGroup with(TaskGroup group, const Task& task) const {
    for (const Task* one : with_repeated(task)) {
      if (std::ranges::count(group.tasks, one) == 0) group = with_one(std::move(group), *one);
    }
    return group;
  }

  TaskGroup with_one(TaskGroup group, const Task& task) const {
    group.tasks.push_back(&task);
    group.work += task.work;
    for (const BufferList* list : {&task.operands, &task.reads}) {
      for (const int number : *list) {
        if (std::find(group.buffers.begin(), group.buffers.end(), number) != group.buffers.end())
          continue;
        const auto is_smaller = [&](int other) { return whole_bytes(other) < whole_bytes(number); };
        group.buffers.insert(std::find_if(group.buffers.begin(), group.buffers.end(), is_smaller),
                             number);
      }
    }
    const Grid& grid = task.level != nullptr ? task.level->source : buffer(task.operands[0]).grid;
    group.shared_axes &= grid.axes();
    Shape alone = extents_;
    for (const int axis : grid.order) {
      alone[axis] = task.level != nullptr ? task.level->granule[axis] : grid.grain[axis];
      std::int64_t& granule = group.granule[axis];
      const std::int64_t factor = alone[axis] / std::gcd(alone[axis], granule);
      granule = factor > extents_[axis] / granule ? extents_[axis] : granule * factor;
    }
    group.most_slabs = std::max(group.most_slabs, slabs(alone));
    return group;
  }

  /// Whether the task would find a large buffer in the cache.
  bool saves_traffic(const TaskGroup& group, const Task& task) const {
    return std::any_of(task.reads.begin(), task.reads.end(), [&](int number) {
      return is_major(group, number) &&
             std::find(group.buffers.begin(), group.buffers.end(), number) != group.buffers.end();
    });
  }

  /// Reading a tensor again, in order, takes less time than a slab of short runs, or than a narrow
  /// one that is too large to prefetch.
  bool spoils_runs(const TaskGroup& group, const TaskGroup& larger) const {
    const bool grows = larger.box != group.box;
    if (!larger.has_runs) return grows || group.has_runs;
    return grows && larger.is_narrow &&
           bytes(larger, larger.box) > static_cast<double>(caches_.per_core) / 2;
  }

  bool can_run(const Task& task, const std::vector<bool>& is_ready) const {
    return std::ranges::all_of(with_repeated(task), [&](const Task* one) {
      return std::ranges::all_of(one->reads, [&](int number) { return is_ready[number]; });
    });
  }

  /// Takes every task that can join the first. Of those, it keeps all up to the last that saves
  /// traffic or leaves the slab small.
  TaskGroup gather(const Task& first) {
    TaskGroup group =
        with({.tasks = {}, .buffers = {}, .granule = Shape(extents_.size(), 1), .box = {}}, first);
    find_box(group);
    TaskGroup best = group;
    std::vector<bool> is_ready = is_made_;
    is_ready[first.operands[0]] = true;
    for (const Task& task : tasks_.list) {
      if (is_ready[task.operands[0]] || !can_run(task, is_ready)) continue;
      TaskGroup larger = with(group, task);
      find_box(larger);
      if (!fits(larger, larger.box) || spoils_runs(group, larger)) continue;
      if (slabs(larger.box) < std::min<double>(divide(larger.work).threads, larger.most_slabs))
        continue;
      const bool is_free =
          best.tasks.size() == group.tasks.size() &&
          bytes(larger, larger.box) <= std::max(kSmallSlabBytes, 1.25 * bytes(group, group.box));
      if (is_free || saves_traffic(group, task)) best = larger;
      group = std::move(larger);
      is_ready[task.operands[0]] = true;
    }
    for (const Task* task : best.tasks) is_made_[task->operands[0]] = true;
    return best;
  }

  /// The axis order of the largest tensor, or else of the largest buffer. A table lacks the
  /// indices' axes.
  Axes order_of(const TaskGroup& group) const {
    BufferList whole;
    for (const int number : group.buffers) {
      if (buffer(number).entries == 1) whole.push_back(number);
    }
    const int* const tensor = std::find_if(whole.begin(), whole.end(), [&](int number) {
      return buffer(number).operand >= 0 && is_major(group, number);
    });
    const Grid& leader = buffer(tensor != whole.end() ? *tensor : whole[0]).grid;
    Axes order;
    for (int axis = 0; axis < std::ssize(extents_); ++axis) {
      if (leader.grain[axis] == 0) order.push_back(axis);
    }
    order.append(leader.order);
    return order;
  }

  /// Each share gets at least one slab.
  double wanted_bytes(const TaskGroup& group) const {
    const auto most = static_cast<double>(std::min(kWantedSlabBytes, caches_.per_core / 4));
    return std::min(most, bytes(group, extents_) / divide(group.work).shares);
  }

  /// Grows the box from its fastest axis on.
  Shape grow(const TaskGroup& group, const Axes& order, double wanted) const {
    Shape box = group.box;
    for (std::size_t i = order.size(); i-- > 0;) {
      const int axis = order[i];
      const std::int64_t least = std::exchange(box[axis], extents_[axis]);
      const double whole = bytes(group, box);
      if (whole <= wanted || least == extents_[axis]) continue;
      box[axis] = least;
      const double now = bytes(group, box);
      if (now >= wanted) break;
      const auto more = static_cast<std::int64_t>((wanted - now) / (whole - now) *
                                                  static_cast<double>(extents_[axis] - least));
      // Long slabs all start at the same place in a cache line, and are whole blocks of stages.
      std::int64_t step = group.granule[axis];
      if (least + more >= 2 * std::lcm(step, kCacheLine)) step = std::lcm(step, kCacheLine);
      box[axis] = std::max(least, (least + more) / step * step);
      break;
    }
    return box;
  }

  /// Gives a transposed operand runs as long as the leading one's, if there is room for that.
  void lengthen_runs(TaskGroup& group) const {
    for (const int number : group.buffers) {
      const Buffer& own = buffer(number);
      if (own.operand < 0 || own.entries > 1 || !is_major(group, number)) continue;
      const Shape wider = with_runs(group, group.box, own, kLeadingRun);
      if (fits(group, wider) && bytes(group, wider) <= 2 * kMostPrefetchedSlab &&
          slabs(wider) >= kLeastWideSlabs * divide(group.work).threads)
        group.box = wider;
    }
  }

  PhasePlan finish(TaskGroup group) const {
    PhasePlan phase{group.tasks, extents_, order_of(group)};
    phase.is_elementwise = group.tasks.size() == 1 && group.tasks[0]->level == nullptr;
    if (phase.is_elementwise) return phase;
    lengthen_runs(group);
    phase.slab = grow(group, phase.order, wanted_bytes(group));
    phase.division = divide(group.work, slabs(phase.slab));
    return phase;
  }

  const Tasks& tasks_;
  const Shape& extents_;
  CacheSizes caches_;
  const std::function<int()>& team_;
  std::vector<bool> is_made_;  ///< For each buffer.
};

}  // namespace

std::vector<PhasePlan> plan_phases(const Tasks& tasks, const Shape& extents,
                                   const CacheSizes& caches, const std::function<int()>& team) {
  return PhasePlanner(tasks, extents, caches, team).plan();
}

}  // namespace tblob::core
