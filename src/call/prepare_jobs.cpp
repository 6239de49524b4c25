#include "call/prepare_jobs.hpp"

#include <cmath>
#include <numeric>

#include "call/assembler.hpp"
#include "passes/narrow.hpp"
#include "plan/folds.hpp"
#include "plan/gathers.hpp"
#include "plan/lines.hpp"
#include "plan/tasks.hpp"

namespace tblob::core {
namespace {

/// A step with this much of a slab's time keeps the hardware's prefetcher busy, if it reads in
/// order. That is up to a fifth faster than ours, for a plain sum.
constexpr double kSteadyShare = 0.9;
/// The lanes of a block that is reduced along take as long to combine as so many vectors.
constexpr double kBlockEndVectors = 6;

/// An element takes about as long to gather as this many bytes take to add.
constexpr double kGatheredBytes = 16;

/// As the bytes that additions would get through.
double time_of(const Step& step, std::int64_t elements, std::int64_t vector_bytes) {
  if (step.is_same_on_every_slab) return 0;
  const auto count = static_cast<double>(elements);
  if (step.pass != nullptr) return count * static_cast<double>(step.pass->cost);
  if (step.gather != nullptr) return count * kGatheredBytes;
  const Fold& fold = *step.fold;
  const double bytes = count * static_cast<double>(itemsize(fold.dtype));
  if (!fold.is_along) return bytes;
  const double ends = count / static_cast<double>(fold.block) * kBlockEndVectors *
                      static_cast<double>(vector_bytes);
  return bytes / (fold.has_trees ? kRowsAtOnce : 1) + std::min(ends, bytes);
}

bool reads_in_order(const Step& step) {
  if (step.gather != nullptr) return false;
  return step.fold != nullptr ? step.fold->is_along : step.pass->plan.space.rank() == 1;
}

/// Prepares the phases of one job.
class JobPreparer {
 public:
  /// `holders` has a binding for each Location::holder.
  JobPreparer(Job& job, std::span<const Binding> holders, std::span<const std::uintptr_t> addresses,
              const Machine& machine, Assembler& assembler, Arena& arena)
      : job_(job),
        extents_(job.domain.extents),
        addresses_(addresses),
        machine_(machine),
        assembler_(assembler),
        arena_(arena) {
    optimize(job.program, machine);
    levels_ = make_levels(job, machine.kernels->vector_bytes);
    goals_ = find_goals(job, levels_);
    for (const Location& location : job.locations) {
      Binding binding = holders[location.holder];
      binding.region.offset += location.offset;
      homes_.emplace_back(binding);
    }
  }

  /// Returns a bit for each of the call's inputs that its only output may overwrite.
  std::uint64_t run() {
    const std::vector<PhasePlan> phases =
        plan_phases(goals_, extents_, machine_.caches, [&] { return assembler_.team(); });
    last_reader_.resize(goals_.buffers.size());
    for (const PhasePlan& phase : phases) {
      for (const Goal* goal : phase.goals) {
        for (const int buffer : goal->reads) last_reader_[buffer] = &phase;
      }
    }
    for (const PhasePlan& phase : phases) add_phase(phase);

    // The last pass reads each element of such an input before it writes that one.
    std::uint64_t overwritable = 0;
    const Domain& domain = job_.domain;
    for (int i = 1; i < domain.operands() && addresses_.size() == 1 && job_.movements.empty() &&
                    phases.back().goals.back()->level == nullptr;
         ++i) {
      if (homes_[i].home == Binding::Home::kTensor && homes_[i].number > 0 &&
          Strides(domain.strides_of(i)) == Strides(domain.strides_of(0)))
        overwritable |= std::uint64_t{1} << (homes_[i].number - 1);
    }
    return overwritable;
  }

 private:
  const Buffer& buffer(int number) const { return goals_.buffers[number]; }
  bool is_local(int number) const { return homes_[number].home == Binding::Home::kLocal; }

  Strides strides_of(int number, const Shape& box) const {
    const Buffer& own = buffer(number);
    if (own.operand >= 0) return job_.domain.strides_of(own.operand);
    return own.grid.dense_strides(is_local(number) ? box : extents_, itemsize(own.dtype));
  }

  Binding bind(int number, const Slabs& slabs) const {
    Binding binding = homes_[number];
    if (is_local(number)) return binding;
    const Strides strides = strides_of(number, extents_);
    Strides steps;
    for (const int axis : slabs.axes)
      steps.push_back(strides[axis] * buffer(number).grid.extent(axis, slabs.boxes[0]));
    binding.steps = arena_.copy<std::int64_t>(steps);
    return binding;
  }

  /// A task's result is local to its slab unless a later phase reads it.
  void make_room(const std::vector<Task>& tasks, const PhasePlan& phase) {
    homes_.resize(goals_.buffers.size());
    for (const Task& task : tasks) {
      const int written = task.operands[0];
      const int number = buffer(written).alias >= 0 ? buffer(written).alias : written;
      if (const Buffer& own = buffer(number); own.operand < 0) {
        const bool is_shared =
            phase.is_elementwise || (own.staged < 0 && last_reader_[number] != &phase);
        const std::int64_t bytes = detail::checked_multiply(
            Domain{own.grid.extents(is_shared ? extents_ : phase.slab)}.count(),
            itemsize(own.dtype), "a temporary's size in bytes");
        homes_[number] = is_shared ? assembler_.add_shared(bytes) : assembler_.add_local(bytes);
      }
      homes_[written] = homes_[number];
    }
  }

  const Grid& grid_of(const Task& task) const {
    return task.goal != nullptr ? task.goal->level->source : buffer(task.operands[0]).grid;
  }

  Domain domain_of(const Task& task, const Shape& box) const {
    Domain domain{grid_of(task).extents(box), 1};
    for (const int number : task.operands)
      domain.add(strides_of(number, box), buffer(number).dtype);
    return domain;
  }

  static bool is_take(const Task& task) {
    return task.goal != nullptr && task.goal->level->movement != nullptr;
  }

  /// Null unless the task is a level of a reduction or a scan.
  Fold* make_fold(const Task& task, const Shape& box) {
    if (task.goal == nullptr || is_take(task)) return nullptr;
    return new (arena_.take<Fold>(1).data())
        Fold(compile_fold(job_.program[task.goal->value].opcode, *task.goal->level,
                          domain_of(task, box), *machine_.kernels, arena_));
  }

  /// The reduction along rows that alone reads a pass's result, if there is one.
  Fold* fold_fed_by(const Task& pass, const std::vector<Task>& tasks,
                    std::span<Fold* const> folds) const {
    Fold* fed = nullptr;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      const BufferList& operands = tasks[i].operands;
      if (std::find(operands.begin() + 1, operands.end(), pass.operands[0]) == operands.end())
        continue;
      if (fed != nullptr || folds[i] == nullptr || !folds[i]->is_along ||
          job_.program[tasks[i].goal->value].opcode != kReduce)
        return nullptr;
      fed = folds[i];
    }
    return fed;
  }

  /// `fold` is a level's own, or that which a pass feeds.
  Step make_step(const Task& task, const Shape& box, const Slabs& slabs, bool may_share,
                 Fold* fold = nullptr) {
    if (task.operands.size() > kMaxOperands)
      detail::fail(TB_ERROR_SYNTAX, "one formula reads more than ", kMaxOperands, " stored values");
    detail::SmallVector<Binding, 8> bindings;
    for (const int number : task.operands) bindings.push_back(bind(number, slabs));
    Step step{.operands = arena_.copy<Binding>(bindings)};
    step.is_same_on_every_slab = std::all_of(slabs.axes.begin(), slabs.axes.end(), [&](int axis) {
      return grid_of(task).grain[axis] == 0;
    });
    Target target{.caches = machine_.caches, .may_stream = false};
    if (const Binding& result = bindings[0]; result.home == Binding::Home::kTensor)
      target = {machine_.caches, 1, addresses_[result.number] + result.region.offset, slabs.count};
    if (is_take(task)) {
      step.gather = new (arena_.take<Gather>(1).data()) Gather(compile_gather(
          domain_of(task, box), *task.goal->level->movement, target, machine_, arena_));
    } else if (task.goal != nullptr) {
      step.fold = fold;
    } else {
      step.pass = &assembler_.make_pass(task.program, domain_of(task, box), target, may_share,
                                        nullptr, fold);
    }
    return step;
  }

  /// The inputs that come from main memory. While a thread works on one slab in its cache, the
  /// hardware's prefetcher has nothing to follow.
  BufferList choose_prefetched(const std::vector<Task>& tasks, const Slabs& slabs) const {
    BufferList chosen;
    double bytes = 0;
    for (const Task& task : tasks) {
      // A gather prefetches single entries by itself.
      const std::size_t count =
          is_take(task) && buffer(task.operands[2]).entries == 1 ? 1 : task.operands.size() - 1;
      for (const int number : std::span(task.operands).subspan(1, count)) {
        const Buffer& own = buffer(number);
        if (own.operand < 0 ||
            own.bytes(extents_) < static_cast<double>(machine_.caches.per_core) ||
            std::find(chosen.begin(), chosen.end(), number) != chosen.end())
          continue;
        chosen.push_back(number);
        bytes += own.bytes(slabs.boxes[0]);
      }
    }
    const bool fits = bytes <= static_cast<double>(machine_.caches.per_core) / 2;
    return fits && slabs.count > 1 ? chosen : BufferList();
  }

  SlabShape make_shape(const std::vector<Task>& tasks, const Shape& box, const Slabs& slabs,
                       const BufferList& prefetched) {
    std::vector<Step> steps;
    steps.reserve(tasks.size());
    detail::SmallVector<Fold*, 16> folds;
    for (const Task& task : tasks) folds.push_back(make_fold(task, box));
    for (const Task& task : tasks) {
      Fold* const fold =
          task.goal != nullptr ? folds[steps.size()] : fold_fed_by(task, tasks, folds);
      steps.push_back(make_step(task, box, slabs, false, fold));
    }
    detail::SmallVector<double, 16> times;
    for (std::size_t i = 0; i < tasks.size(); ++i)
      times.push_back(time_of(steps[i], Domain{grid_of(tasks[i]).extents(box)}.count(),
                              machine_.kernels->vector_bytes));
    const double total = std::accumulate(times.begin(), times.end(), 0.0);
    LineLister lister(arena_);
    for (int i = 0; i < std::ssize(prefetched); ++i) {
      const Buffer& own = buffer(prefetched[i]);
      Shape extents = own.grid.extents(box);
      Strides strides = strides_of(prefetched[i], box);
      extents.push_back(own.entries);
      strides.push_back(own.stride);
      lister.add(i, itemsize(own.dtype), extents, strides);
    }
    const bool is_steady =
        lister.are_runs_whole() && times[0] >= kSteadyShare * total && reads_in_order(steps[0]);
    const Lines lines = is_steady ? Lines() : lister.lines();
    for (std::size_t i = 0; i < tasks.size() && lines.count() > 0; ++i)
      steps[i].lines = std::llround(static_cast<double>(lines.count()) * times[i] / total);
    return {arena_.copy<Step>(steps), lines};
  }

  void add_phase(const PhasePlan& plan) {
    const std::vector<Task> tasks = list_tasks(
        job_.program, plan, goals_, machine_.optimize ? scratch_budget(machine_.caches) : 0);
    make_room(tasks, plan);
    const Slabs slabs(extents_, plan.slab, plan.order);
    if (plan.is_elementwise) {
      for (const Task& task : tasks) assembler_.add_phase(make_step(task, extents_, slabs, true));
      return;
    }
    const BufferList prefetched = choose_prefetched(tasks, slabs);
    detail::SmallVector<Binding, 8> bindings;
    for (const int number : prefetched) bindings.push_back(bind(number, slabs));
    detail::SmallVector<SlabShape, 8> shapes;
    for (const Shape& box : slabs.boxes)
      shapes.push_back(make_shape(tasks, box, slabs, prefetched));
    assembler_.add_phase({.shapes = arena_.copy<SlabShape>(shapes),
                          .prefetched = arena_.copy<Binding>(bindings),
                          .axes = arena_.copy<SlabAxis>(slabs.cuts),
                          .division = plan.division});
  }

  Job& job_;
  const Shape& extents_;
  std::span<const std::uintptr_t> addresses_;  ///< Of the call's outputs.
  const Machine& machine_;
  Assembler& assembler_;
  Arena& arena_;
  std::vector<Level> levels_;
  Goals goals_;
  std::vector<Binding> homes_;  ///< For each buffer.
  std::vector<const PhasePlan*> last_reader_;
};

}  // namespace

void prepare_jobs(const Program& program, std::span<const Layout> outputs, Layouts inputs,
                  std::span<const std::uintptr_t> output_addresses, const Machine& machine,
                  PreparedCall& call) {
  Assembler assembler(call, machine);
  Jobs jobs = make_jobs(machine.optimize ? narrow_extremes(program) : program, outputs, inputs);
  std::vector<Binding> holders;
  while (holders.size() < outputs.size() + inputs.size())
    holders.push_back({Binding::Home::kTensor, static_cast<int>(holders.size())});
  for (const std::int64_t bytes : jobs.intermediates)
    holders.push_back(assembler.add_shared(bytes));
  for (Job& job : jobs.list) {
    const std::uint64_t overwritable =
        JobPreparer(job, holders, output_addresses, machine, assembler, call.arena).run();
    call.overwritable = jobs.list.size() == 1 ? overwritable : 0;
  }
  assembler.finish();
  if (outputs.size() == 1 && call.phases.size() == 1 && call.phases[0].axes.empty()) {
    const std::span<const Step> steps = call.phases[0].steps();
    if (steps.size() == 1 && steps[0].fold != nullptr) call.lone_fold = steps.data();
  }
}

}  // namespace tblob::core
