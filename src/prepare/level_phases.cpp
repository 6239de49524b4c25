#include "prepare/level_phases.hpp"

#include "plan/fiber_maps.hpp"
#include "plan/gathers.hpp"
#include "plan/lookups.hpp"
#include "plan/reducers.hpp"
#include "prepare/slab_steps.hpp"

namespace tblob::core {
namespace {

/// Makes the steps of one phase.
class PhaseMaker {
 public:
  /// `homes` has those of the temporaries that the tasks use.
  PhaseMaker(const Job& job, const Tasks& tasks, std::span<const Binding> homes, const Slabs& slabs,
             Feeders* feeders, Assembler& assembler)
      : job_(job),
        extents_(job.domain.extents),
        tasks_(tasks),
        homes_(homes),
        slabs_(slabs),
        feeders_(feeders),
        machine_(assembler.machine()),
        assembler_(assembler),
        arena_(assembler.arena()) {}

  /// For a task that threads divide by tiles.
  Step make_whole_step(const Task& task) { return make_step(task, extents_, true); }

  SlabKind make_kind(const std::vector<Task>& tasks, int kind) {
    const Shape box = slabs_.box_at(slabs_.first_of(kind)).extents;
    SlabSteps steps(machine_, arena_);
    if (feeders_ != nullptr) {
      feeders_->select(kind);
      feeders_->add_steps(steps);
    }
    Drafts drafts;
    for (const Task& task : tasks) drafts.push_back(draft_reducer(task, box));
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      std::optional<Reducer>& reducer =
          drafts[tasks[i].level != nullptr ? i : reducer_fed_by(i, tasks, drafts)];
      const Step step = make_step(tasks[i], box, false, reducer);
      if (reducer && step.nest != nullptr) reducer->has_trees = step.nest->stores_trees;
      steps.add(step, Domain{grid_of(tasks[i]).extents(box)}.count());
    }
    for (const int number : choose_prefetched(tasks)) {
      const Buffer& own = buffer(number);
      Shape extents = own.grid.extents(box);
      Strides strides = strides_of(number, box);
      extents.push_back(own.entries);
      strides.push_back(own.stride);
      steps.prefetch(bind(number), own.dtype, extents, strides);
    }
    return steps.finish();
  }

 private:
  /// For each task. A reducer is finished only once the step that feeds it is known.
  using Drafts = std::vector<std::optional<Reducer>>;

  const Buffer& buffer(int number) const { return tasks_.buffers[number]; }
  bool is_fed(int number) const {
    return feeders_ != nullptr && buffer(number).operand >= 0 &&
           feeders_->feeds(buffer(number).operand);
  }
  bool is_local(int number) const {
    return buffer(number).operand < 0 && homes_[number].home == Binding::Home::kLocal;
  }

  Strides strides_of(int number, const Shape& box) const {
    const Buffer& own = buffer(number);
    if (is_fed(number)) return feeders_->strides(own.operand);
    if (own.operand >= 0) return job_.domain.strides_of(own.operand);
    return own.grid.dense_strides(is_local(number) ? box : extents_, itemsize(own.dtype));
  }

  Binding bind(int number) const {
    const Buffer& own = buffer(number);
    if (is_fed(number)) return feeders_->bind(own.operand);
    if (is_local(number)) return homes_[number];
    Binding binding =
        own.operand >= 0 ? assembler_.bind(job_.locations[own.operand]) : homes_[number];
    const Strides strides = strides_of(number, extents_);
    Strides steps;
    for (const Slabs::Cut& cut : slabs_.cuts())
      steps.push_back(strides[cut.axis] * own.grid.extent(cut.axis, slabs_.slab()));
    binding.steps = arena_.copy<std::int64_t>(steps);
    return binding;
  }

  const Grid& grid_of(const Task& task) const {
    return task.level != nullptr ? task.level->source : buffer(task.operands[0]).grid;
  }

  Domain domain_of(const Task& task, const Shape& box) const {
    Domain domain{(is_transfer(task) ? task.level->segments : grid_of(task)).extents(box), 1};
    for (const int number : operands_of(task))
      domain.add(strides_of(number, box), buffer(number).dtype);
    return domain;
  }

  static bool is_transfer(const Task& task) {
    return task.level != nullptr && task.level->only_transfers();
  }
  static bool has_table(const Task& task) {
    return task.level != nullptr && task.level->transfer != nullptr;
  }

  /// In the order in which its kernel takes them.
  static BufferList operands_of(const Task& task) {
    const BufferList& own = task.operands;
    return has_table(task) && !is_transfer(task) ? BufferList{own[0], own[2], own[1], own[1]} : own;
  }

  /// Nothing unless the task is a level of a reduction or a scan.
  std::optional<Reducer> draft_reducer(const Task& task, const Shape& box) {
    if (task.level == nullptr || is_transfer(task)) return std::nullopt;
    return compile_reducer(job_.program[task.value].opcode, *task.level, domain_of(task, box),
                           *machine_.kernels, arena_);
  }

  /// The reduction along rows that alone reads an elementwise task's result; else that task itself.
  std::size_t reducer_fed_by(std::size_t own, const std::vector<Task>& tasks,
                             const Drafts& drafts) const {
    std::size_t fed = own;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      const BufferList& operands = tasks[i].operands;
      if (std::find(operands.begin() + 1, operands.end(), tasks[own].operands[0]) == operands.end())
        continue;
      const std::optional<Reducer>& draft = drafts[i];
      if (fed != own || !draft || !draft->is_along ||
          job_.program[tasks[i].value].opcode != kReduce)
        return own;
      fed = i;
    }
    return fed;
  }

  /// `reducer` is a level's own, or that which a loop nest feeds.
  Step make_step(const Task& task, const Shape& box, bool may_share,
                 const std::optional<Reducer>& reducer = {}) {
    if (task.operands.size() > kMaxOperands)
      detail::fail(TB_ERROR_SYNTAX, "one formula reads more than ", kMaxOperands, " stored values");
    detail::SmallVector<Binding, 8> bindings;
    for (const int number : operands_of(task)) bindings.push_back(bind(number));
    Step step{.operands = arena_.copy<Binding>(bindings)};
    step.is_same_on_every_slab = std::ranges::all_of(
        slabs_.cuts(), [&](const Slabs::Cut& cut) { return grid_of(task).grain[cut.axis] == 0; });
    const Target target = assembler_.target_for(bindings[0], slabs_.count());
    if (is_transfer(task)) {
      add_transfer(step, task, domain_of(task, box), target);
    } else if (task.level != nullptr && reducer) {
      step.reducer = arena_.copy<Reducer>({&*reducer, 1}).data();
    } else {
      step.nest = &assembler_.make_nest(task.program, domain_of(task, box), target, may_share,
                                        nullptr, reducer ? &*reducer : nullptr);
    }
    return step;
  }

  void add_transfer(Step& step, const Task& task, const Domain& domain, const Target& target) {
    const Transfer& transfer = *task.level->transfer;
    if (transfer.fibers) {
      const FiberMap map = compile_fiber_map(domain, transfer, *machine_.kernels, arena_);
      step.fiber_map = arena_.copy<FiberMap>({&map, 1}).data();
      return;
    }
    const Gather gather =
        compile_gather(job_.program[task.value].opcode, domain, transfer, target, machine_, arena_);
    step.gather = arena_.copy<Gather>({&gather, 1}).data();
  }

  /// How many of a task's inputs a slab reads a box of. Kernels prefetch from tables by themselves.
  std::size_t count_boxes(const Task& task) const {
    if (!has_table(task)) return task.operands.size() - 1;
    if (task.level->transfer->fibers) return task.level->source == task.level->segments ? 0 : 1;
    return buffer(task.operands[2]).entries == 1 ? 1 : 2;
  }

  /// The inputs that come from main memory. While a thread works on one slab in its cache, the
  /// hardware's prefetcher has nothing to follow.
  BufferList choose_prefetched(const std::vector<Task>& tasks) const {
    BufferList chosen;
    double bytes = 0;
    for (const Task& task : tasks) {
      for (const int number : std::span(task.operands).subspan(1, count_boxes(task))) {
        const Buffer& own = buffer(number);
        if (own.operand < 0 || is_fed(number) ||
            own.bytes(extents_) < static_cast<double>(machine_.caches.per_core) ||
            std::find(chosen.begin(), chosen.end(), number) != chosen.end())
          continue;
        chosen.push_back(number);
        bytes += own.bytes(slabs_.slab());
      }
    }
    return bytes <= kMostPrefetchedSlab && slabs_.count() > 1 ? chosen : BufferList();
  }

  const Job& job_;
  const Shape& extents_;
  const Tasks& tasks_;
  std::span<const Binding> homes_;
  const Slabs& slabs_;
  Feeders* feeders_;
  const Machine& machine_;
  Assembler& assembler_;
  Arena& arena_;
};

std::vector<Level> levels_for(Job& job, const Machine& machine) {
  std::vector<Level> levels = make_levels(job, machine.kernels->vector_bytes);
  if (machine.optimize) reduce_through_positions(job, levels);
  return levels;
}

}  // namespace

LevelPhases::LevelPhases(Job& job, Assembler& assembler)
    : job_(job),
      assembler_(assembler),
      levels_(levels_for(job, assembler.machine())),
      tasks_(find_tasks(job, levels_)),
      phases_(plan_phases(tasks_, job.domain.extents, assembler.machine().caches,
                          [&] { return assembler.team(); })),
      is_kept_(tasks_.buffers.size()) {
  // A phase that writes a buffer again does not need it kept from an earlier one.
  for (const PhasePlan& phase : phases_) {
    for (const Task* task : phase.tasks) {
      for (const int buffer : task->reads) {
        const auto writes = [&](const Task* other) { return other->operands[0] == buffer; };
        if (std::ranges::none_of(phase.tasks, writes)) is_kept_[buffer] = true;
      }
    }
  }
}

BufferList LevelPhases::inputs_of(const PhasePlan& phase) const {
  BufferList inputs;
  for (const Task* task : phase.tasks) {
    for (const int buffer : task->reads) {
      const int operand = tasks_.buffers[buffer].operand;
      if (operand >= job_.domain.outputs && std::ranges::find(inputs, operand) == inputs.end())
        inputs.push_back(operand);
    }
  }
  return inputs;
}

std::int64_t LevelPhases::local_bytes(const PhasePlan& phase) const {
  double bytes = 0;
  for (const Task* task : phase.tasks) {
    for (const int number :
         std::span<const int>(task->operands).first(task->level != nullptr ? 2 : 0)) {
      if (tasks_.buffers[number].operand < 0) bytes += tasks_.buffers[number].bytes(phase.slab);
    }
  }
  return static_cast<std::int64_t>(std::min(bytes, 1e18));
}

bool LevelPhases::ends_elementwise() const { return phases_.back().tasks.back()->level == nullptr; }

void LevelPhases::add_phase(const PhasePlan& phase, const Feed* feed) {
  const Machine& machine = assembler_.machine();
  const Shape& extents = job_.domain.extents;
  const std::int64_t budget = scratch_budget(machine.caches) / (feed != nullptr ? 2 : 1);
  const std::vector<Task> tasks = list_tasks(job_, phase, tasks_, machine.optimize ? budget : 0);
  homes_.resize(tasks_.buffers.size());
  is_kept_.resize(tasks_.buffers.size());
  // A task's result is local to its slab unless a later phase reads it.
  for (const Task& task : tasks) {
    const int written = task.operands[0];
    const int number = tasks_.buffers[written].alias >= 0 ? tasks_.buffers[written].alias : written;
    if (const Buffer& own = tasks_.buffers[number]; own.operand < 0) {
      const bool is_shared = phase.is_elementwise || is_kept_[number];
      const std::int64_t bytes = detail::checked_multiply(
          Domain{own.grid.extents(is_shared ? extents : phase.slab)}.count(), itemsize(own.dtype),
          "a temporary's size in bytes");
      homes_[number] = is_shared ? assembler_.add_shared(bytes) : assembler_.add_local(bytes);
    } else {
      homes_[number] = assembler_.bind(job_.locations[own.operand]);
    }
    homes_[written] = homes_[number];
  }

  const Slabs slabs(extents, phase.slab, phase.order, feed);
  std::optional<Feeders> feeders;
  if (feed != nullptr) feeders.emplace(*feed, slabs, assembler_);
  PhaseMaker maker(job_, tasks_, homes_, slabs, feeders ? &*feeders : nullptr, assembler_);
  if (phase.is_elementwise) {
    for (const Task& task : tasks) assembler_.add_phase(maker.make_whole_step(task));
    return;
  }
  detail::SmallVector<SlabKind, 8> kinds;
  for (int kind = 0; kind < slabs.kinds(); ++kind) kinds.push_back(maker.make_kind(tasks, kind));
  assembler_.add_phase({.kinds = assembler_.arena().copy<SlabKind>(kinds),
                        .axes = assembler_.axes_of(slabs),
                        .division = phase.division});
}

}  // namespace tblob::core
