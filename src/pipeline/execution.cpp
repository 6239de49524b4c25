#include "pipeline/execution.hpp"

#include "platform/float_mode.hpp"
#include "threads/threads.hpp"

namespace tblob::core {
namespace {

/// Large jobs are cut finer than one share a thread, so that a thread which the system holds up
/// delays the others little. A share has enough tiles that its first, never prefetched, is cheap.
constexpr std::int64_t kSharesPerThread = 16;
constexpr std::int64_t kLeastTilesPerShare = 32;

std::span<std::byte*> origins_of(const Plan& plan, std::span<std::byte* const> data, Arena& arena) {
  const std::span<std::byte*> origins = arena.take<std::byte*>(std::ssize(data));
  for (std::size_t i = 0; i < data.size(); ++i) origins[i] = data[i] + plan.space.origins[i];
  return origins;
}

std::byte* splat_constants(const Program& program, Arena& arena) {
  std::byte* const all = arena.take_lines(std::ssize(program.constants) * kSplatBytes);
  for (std::size_t i = 0; i < program.constants.size(); ++i)
    program.constants[i].splat(all + i * kSplatBytes);
  return all;
}

}  // namespace

Execution::Execution(const Program& program, const Plan& plan, const Kernels& kernels,
                     std::span<std::byte* const> data)
    : schedule_(make_schedule(plan, program, kernels.shuffle, arena_)),
      job_{program,
           plan,
           schedule_,
           kernels,
           origins_of(plan, data, arena_),
           splat_constants(program, arena_)},
      workers_(arena_.take<Worker*>(plan.threads)),
      tiles_(plan.tile_count()),
      shares_(plan.threads),
      next_share_(plan.threads) {
  for (Worker*& worker : workers_)
    worker = new (arena_.take<Worker>(1).data()) Worker(job_, arena_);
  // Where rows are ragged, each cut leaves a band of lines that no neighbour completes.
  if (plan.threads > 1 && plan.traffic == Traffic::kStreamed &&
      (plan.on_lines || plan.band_axis == plan.walk.back())) {
    shares_ *= std::clamp<std::int64_t>(tiles_ / (plan.threads * kLeastTilesPerShare), 1,
                                        kSharesPerThread);
  }
}

void Execution::run(int team) noexcept {
  if (workers_.size() == 1) return work(0);
  run_workers(
      team, job_.plan.threads,
      [](void* self, int worker) { static_cast<Execution*>(self)->work(worker); }, this);
}

// A worker's first share is always the same, so that repeated calls find it in that core's cache.
void Execution::work(int number) {
  const auto first_tile = [&](std::int64_t share) {
    return tiles_ / shares_ * share + std::min(share, tiles_ % shares_);
  };
  const DefaultFloatMode mode;
  Worker& worker = *workers_[number];
  worker.start();
  for (std::int64_t share = number; share < shares_;) {
    worker.run(first_tile(share), first_tile(share + 1));
    share = shares_ > std::ssize(workers_) ? next_share_.fetch_add(1, std::memory_order_relaxed)
                                           : shares_;
  }
  worker.finish();
}

}  // namespace tblob::core
