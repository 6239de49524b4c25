#include "prepare/prepare.hpp"

#include "passes/common_subexpressions.hpp"
#include "passes/constants.hpp"
#include "passes/counts.hpp"
#include "passes/gathers.hpp"
#include "passes/hoist.hpp"
#include "passes/narrow.hpp"
#include "passes/powers.hpp"
#include "passes/print.hpp"
#include "passes/simplify.hpp"
#include "passes/unroll.hpp"
#include "plan/lookups.hpp"
#include "prepare/schedule.hpp"

namespace tblob::core {
namespace {

/// What the passes work on: first the request's program, and then the jobs.
struct Compilation {
  Request& request;
  const Machine& machine;
  Jobs jobs{};
  /// An elementwise call's job, for as long as it is the only one. So a small call needs no heap.
  std::optional<Job> lone{};

  std::span<Job> all() { return lone ? std::span(&*lone, 1) : std::span(jobs.list); }
  void list_lone() {
    if (lone) jobs.list.push_back(*std::exchange(lone, std::nullopt));
  }
};

void make_jobs(Compilation& work) {
  Request& request = work.request;
  if (!request.domain) {
    const Machine& machine = work.machine;
    work.jobs = materialize(request.program, request.layouts,
                            machine.optimize ? cached_bytes(machine.caches, 1, false) : INT64_MAX);
    return;
  }
  work.jobs = {request.domain->outputs, static_cast<int>(request.domain->operands())};
  if (request.domain->count() == 0) return;
  Job& job = work.lone.emplace();
  job.program = std::move(request.program);
  job.domain = *request.domain;
  for (int holder = 0; holder < work.jobs.tensors; ++holder) job.locations.push_back({holder});
  job.after_callback = request.after_callback;
}

template <Program (*kPass)(const Program&)>
void on_each_job(Compilation& work) {
  for (Job& job : work.all()) {
    if (job.kind <= Job::Kind::kLevels && !job.program.is_copy()) job.program = kPass(job.program);
  }
}

Program with_folded_constants(const Program& given) {
  Program program = given;
  fold_constants(program, evaluate_constants);
  return merge_common(program);
}

Program simplified(const Program& program) { return merge_common(simplify(program)); }

void separate_all_gathers(Compilation& work) {
  for (Job& job : std::exchange(work.jobs.list, {})) {
    separate_gathers(job, work.jobs);
    work.jobs.list.push_back(std::move(job));
  }
}

void hoist_all(Compilation& work) {
  Jobs& jobs = work.jobs;
  if (work.request.after_callback != nullptr) return;
  if (work.lone) {
    hoist(*work.lone, jobs);
    if (!jobs.list.empty()) work.list_lone();
    return;
  }
  for (Job& job : std::exchange(jobs.list, {})) {
    if (job.kind == Job::Kind::kElementwise) hoist(job, jobs);
    jobs.list.push_back(std::move(job));
  }
}

/// Each input that the output overwrites becomes an intermediate, which is saved a slab at a time.
void save_overwritten(Compilation& work) {
  Jobs& jobs = work.jobs;
  const std::uint64_t overwritten = work.request.overwriting.inputs;
  if (overwritten == 0) return;
  work.list_lone();
  Job job = std::move(jobs.list.back());
  jobs.list.pop_back();
  for (Value value = 0; value < job.program.size(); ++value) {
    const Instruction& read = job.program[value];
    if (read.opcode == kInput && read.source < jobs.tensors - jobs.outputs &&
        (overwritten >> read.source & 1) != 0) {
      store_apart(job, value, job.domain.axes_of(0), jobs);
      jobs.intermediates.back().is_saved = true;
    }
  }
  jobs.list.push_back(std::move(job));
}

struct Pass {
  enum Need : std::uint8_t { kAlways = 0, kOptimizing = 1, kShapes = 2, kOptimizingShapes = 3 };

  const char* name;
  Need need;
  void (*run)(Compilation& work);
};

constexpr std::array<Pass, 13> kPasses{{
    {"narrow extremes", Pass::kOptimizingShapes,
     [](Compilation& work) { work.request.program = narrow_extremes(work.request.program); }},
    {"merge common subexpressions", Pass::kShapes,
     [](Compilation& work) { work.request.program = merge_common(work.request.program); }},
    {"expand counts", Pass::kShapes,
     [](Compilation& work) {
       work.request.program = expand_counts(work.request.program, work.request.layouts.inputs);
     }},
    {"unroll reductions", Pass::kShapes,
     [](Compilation& work) {
       work.request.program = unroll_reductions(work.request.program, work.request.layouts.inputs,
                                                work.machine.optimize);
     }},
    {"materialize", Pass::kAlways, make_jobs},
    {"expand powers", Pass::kAlways, on_each_job<expand_powers>},
    {"fold constants", Pass::kOptimizing, on_each_job<with_folded_constants>},
    {"simplify", Pass::kOptimizing, on_each_job<simplified>},
    {"use lookups", Pass::kOptimizingShapes,
     [](Compilation& work) {
       for (Job& job : work.all()) {
         if (job.kind == Job::Kind::kLevels) use_lookups(job, work.machine);
       }
     }},
    {"separate gathers", Pass::kOptimizingShapes, separate_all_gathers},
    {"hoist", Pass::kOptimizing, hoist_all},
    {"save overwritten inputs", Pass::kAlways, save_overwritten},
    {"drop unused inputs", Pass::kAlways,
     [](Compilation& work) {
       for (Job& job : work.all()) {
         if (job.kind == Job::Kind::kElementwise) drop_unused(job);
       }
     }},
}};

}  // namespace

void prepare(Request& request, const Machine& machine, PreparedCall& call) {
  Compilation work{request, machine};
  const int has = (machine.optimize ? Pass::kOptimizing : 0) | (request.domain ? 0 : Pass::kShapes);
  if (request.trace) request.trace("build", to_text(request.program));
  bool has_jobs = false;
  for (const Pass& pass : kPasses) {
    if ((pass.need & ~has) != 0) continue;
    pass.run(work);
    has_jobs |= pass.run == make_jobs;
    if (request.trace)
      request.trace(pass.name,
                    has_jobs ? to_text(work.jobs, work.all()) : to_text(request.program));
  }
  Assembler assembler(call, machine, work.jobs, request.output_addresses,
                      request.after_callback != nullptr);
  if (work.lone) {
    add_plain_phase(*work.lone, assembler, request.trailing);
  } else if (!work.jobs.list.empty()) {
    const std::uint64_t overwritable = schedule_jobs(work.jobs, request.overwriting, assembler);
    if (!request.domain) call.overwritable = overwritable;
  }
  assembler.finish();
}

}  // namespace tblob::core
