#include "plan/kept_values.hpp"

#include <set>

#include "passes/costs.hpp"
#include "passes/hoist.hpp"

namespace tblob::core {
namespace {

class TaskLister {
 public:
  TaskLister(const Job& job, const PhasePlan& phase, Tasks& tasks, std::int64_t scratch_bytes)
      : program_(job.program),
        extents_(job.domain.extents),
        phase_(phase),
        tasks_(tasks),
        facts_(program_.size()),
        room_(static_cast<double>(scratch_bytes)) {}

  std::vector<Task> list() && {
    find_costs();
    find_roots();
    choose_kept();
    for (const Task* task : phase_.tasks) {
      if (task->level == nullptr) {
        compute(task->value, task->operands[0]);
        continue;
      }
      if (const Value materialized = tasks_.buffers[task->operands[1]].materialized;
          materialized >= 0)
        compute(materialized, task->operands[1]);
      if (tasks_.buffers[task->operands[1]].alias < 0) list_.push_back(*task);
    }
    return std::move(list_);
  }

 private:
  static constexpr int kNoReader = -1;
  static constexpr int kManyReaders = -2;

  struct Facts {
    int cost = 0;            ///< Its own, plus that of its arguments with as many elements.
    int reader = kNoReader;  ///< The buffer whose task computes it.
    double computed = 0;     ///< Its elements that the tasks would compute, in one slab.
    int kept = -1;           ///< The temporary from which other tasks read it.
  };

  bool is_stored(Value value) const { return tasks_.buffer_of[value] >= 0; }

  void find_costs() {
    for (Value value = 0; value < program_.size(); ++value) {
      if (is_stored(value)) continue;
      int cost = program_[value].cost();
      for (const Value argument : program_[value].arguments()) {
        if (tasks_.grains[argument] == tasks_.grains[value])
          cost = add_costs(cost, facts_[argument].cost);
      }
      facts_[value].cost = cost;
    }
  }

  double count(const Shape& grain) const {
    double product = 1;
    for (int axis = 0; axis < std::ssize(grain); ++axis)
      product *=
          static_cast<double>(grain[axis] == 0 ? 1 : ceil_div(phase_.slab[axis], grain[axis]));
    return product;
  }

  /// A thread computes a value that is the same on every slab only for its first.
  double slabs_with_the_same(const Shape& grain) const {
    double slabs = 1;
    for (int axis = 0; axis < std::ssize(grain); ++axis) {
      const std::int64_t own = ceil_div(extents_[axis], phase_.slab[axis]);
      if (own > 1 && grain[axis] != 0) return 1;
      slabs *= static_cast<double>(own);
    }
    return std::max(slabs / phase_.division.threads, 1.0);
  }

  void add_reader(Value value, int reader, double computed) {
    Facts& own = facts_[value];
    const bool is_known = own.reader == reader;
    own.computed = is_known ? std::max(own.computed, computed) : own.computed + computed;
    own.reader = own.reader == kNoReader || is_known ? reader : kManyReaders;
  }

  void find_roots() {
    for (const Task* task : phase_.tasks) {
      const int number = task->operands[task->level != nullptr ? 1 : 0];
      const Buffer& buffer = tasks_.buffers[number];
      const Value root = task->level != nullptr ? buffer.materialized : task->value;
      if (root < 0) continue;
      add_reader(root, number, count(buffer.grid.grain));
      if (task->level == nullptr) continue;
      room_ -= buffer.bytes(phase_.slab);
      if (facts_[root].cost > kStoreCost && buffer.alias < 0 &&
          buffer.grid.grain == tasks_.grains[root])
        facts_[root].kept = number;
    }
  }

  /// Keeps what is costly and has several readers, and what has fewer elements than its reader.
  void choose_kept() {
    int added = 0;
    for (Value value = program_.size() - 1; value >= 0; --value) {
      Facts& own = facts_[value];
      if (own.reader == kNoReader || own.cost == 0) continue;
      const double stored = count(tasks_.grains[value]);
      const double computed = own.computed * slabs_with_the_same(tasks_.grains[value]);
      if (own.kept < 0 && pays_to_store(own.cost, stored, computed) && added < kMaxHoisted &&
          keep(value))
        ++added;
      for (const Value argument : program_[value].arguments())
        add_reader(argument, own.kept >= 0 ? own.kept : own.reader,
                   own.kept >= 0 ? stored : own.computed);
    }
  }

  bool keep(Value value) {
    Buffer buffer{{tasks_.grains[value], {}}, program_.dtype(value), -1, value};
    for (const int axis : phase_.order) {
      if (buffer.grid.grain[axis] != 0) buffer.grid.order.push_back(axis);
    }
    // A routine computes a single value only once in any case.
    if (buffer.grid.order.empty() || buffer.bytes(phase_.slab) > room_) return false;
    room_ -= buffer.bytes(phase_.slab);
    facts_[value].kept = static_cast<int>(tasks_.buffers.size());
    tasks_.buffers.push_back(buffer);
    return true;
  }

  /// First computes the kept values that it needs.
  void compute(Value root, int buffer) {
    const std::vector<bool> needed =
        needed_by(program_, root, [&](Value value) { return is_stored(value); });
    for (Value value = 0; value <= root; ++value) {
      if (needed[value] && facts_[value].kept >= 0) add_task(value, facts_[value].kept);
    }
    add_task(root, buffer);
  }

  void add_task(Value root, int buffer) {
    if (!filled_.insert(buffer).second) return;
    const auto holder = [&](Value value) {
      return is_stored(value) ? tasks_.buffer_of[value] : facts_[value].kept;
    };
    Values given;
    Task& task = list_.emplace_back(Task{root, nullptr, {buffer}});
    task.program = cut_out(
        program_, root, [&](Value value) { return holder(value) >= 0 && holder(value) != buffer; },
        given);
    for (const Value value : given) task.operands.push_back(holder(value));
  }

  const Program& program_;
  const Shape& extents_;
  const PhasePlan& phase_;
  Tasks& tasks_;
  std::vector<Facts> facts_;
  double room_;  ///< The bytes left for more temporaries.
  std::set<int> filled_;
  std::vector<Task> list_;
};

}  // namespace

std::vector<Task> list_tasks(const Job& job, const PhasePlan& phase, Tasks& tasks,
                             std::int64_t scratch_bytes) {
  return TaskLister(job, phase, tasks, scratch_bytes).list();
}

}  // namespace tblob::core
