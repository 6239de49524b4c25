#include "threads/parallel.hpp"

#include <bit>

#include "threads/board.hpp"
#include "threads/governor.hpp"
#include "threads/team.hpp"

namespace tblob::core {
namespace {

constinit Governor governor;

/// A job of a host's pool. `data` is only a ticket, so the job may run at any time, or never.
void help_as_job(void* data, std::int32_t index) {
  const Visit visit(static_cast<Ticket>(std::bit_cast<std::uintptr_t>(data)));
  const int seat = visit.take_seat(std::max(index, 0));
  if (seat < 0) return;
  Claims claims(*visit.work(), seat);
  visit.work()->run(claims);
}

void run_alone(SharedWork& work) {
  Claims claims(work, 0);
  work.run(claims);
}

void run_on_pool(SharedWork& work, const Pool& pool) {
  const std::optional<Ticket> ticket = post(work, Audience::kTicket);
  if (!ticket) return run_alone(work);
  void* const data = std::bit_cast<void*>(std::uintptr_t{*ticket});
  pool.run(pool.context, work.division().threads, help_as_job, data);
  help_as_job(data, 0);  // the pool may only have queued them
  withdraw(*ticket);
}

void run_on_team(SharedWork& work, int team) {
  // The time of the host's code tells nothing of the cores, since it may wait for anything.
  const bool is_governed = !work.calls_host();
  const Division& division = work.division();
  gather_team(team, is_governed ? division.threads : 1);
  if (is_governed && !has_spare_core()) return run_alone(work);
  const Clock::time_point start = Clock::now();
  if (is_governed && !governor.allows_help(start)) return run_alone(work);

  Claims claims(work, work.take_seat(0));
  const std::optional<Ticket> ticket =
      post(work, is_governed ? Audience::kTeam : Audience::kWholeTeam);
  if (!ticket) return work.run(claims);
  if (!is_governed || governor.is_worth_waking(division.work, start))
    wake_helpers(division.threads - 1, is_governed);
  const Clock::time_point own_start = Clock::now();
  work.run(claims);
  const Duration alone = (Clock::now() - own_start) * division.shares / claims.count();
  withdraw(*ticket);
  const Clock::time_point end = Clock::now();
  if (is_governed) governor.record(alone - (end - start), end);
}

}  // namespace

void run_shared(SharedWork& work, int team) {
  const NoCancellation uninterrupted;
  const Pool pool = current_pool();
  pool.run != nullptr ? run_on_pool(work, pool) : run_on_team(work, team);
}

}  // namespace tblob::core
