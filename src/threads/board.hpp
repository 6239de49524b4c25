// Where callers post their work, for other threads to join. The board outlives all work, so a
// thread that comes too late touches nothing that is gone. It has no lock, which a fork could leave
// held.
#pragma once

#include <optional>

#include "threads/shares.hpp"

namespace tblob::core {

/// Names one posting of some work.
using Ticket = std::uint32_t;
/// A bit for each of the board's places.
using Postings = std::uint64_t;

/// Who may join: the team, the team even if it has no cores to spare, or the holders of the ticket.
enum class Audience : std::uint8_t { kTeam, kWholeTeam, kTicket };

/// Nothing if the board is full. So many callers need no help.
std::optional<Ticket> post(SharedWork& work, Audience audience);
/// Lets no more threads join, and waits for those that have.
void withdraw(Ticket ticket);

/// Those that have a seat for a thread of the team.
Postings open_postings(bool has_a_core);
int count_callers();

/// While it lives, the work stays posted.
class Visit {
 public:
  explicit Visit(Ticket ticket);
  /// To one of some open postings, for a thread of the team.
  Visit(Postings open, int helper);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  /// Null if it came too late.
  SharedWork* work() const { return work_; }
  /// -1 if it came too late, or found all taken.
  int take_seat(int preferred) const;

 private:
  void enter(std::uint32_t mask, std::uint32_t wanted);

  int place_;
  SharedWork* work_ = nullptr;
};

}  // namespace tblob::core
