// Runs work in shares, on the calling thread and whichever others come in time.
#pragma once

#include "threads/shares.hpp"

namespace tblob::core {

/// Returns when all shares are done. `team` is what available_threads() gave.
void run_shared(SharedWork& work, int team);

/// Calls `work(claims)` on up to Division::threads threads. Each goes through its claims, and does
/// not throw. See SharedWork for `calls_host`.
template <class Work>
void run_in_shares(const Division& division, int team, bool calls_host, Work work) {
  if (division.threads == 1) {
    Claims only;
    return work(only);
  }
  const auto divided = [&]() __attribute__((noinline)) {  // a small call does without this frame
    SharedWork shared(
        division, calls_host, [](void* own, Claims& claims) { (*static_cast<Work*>(own))(claims); },
        &work);
    run_shared(shared, team);
  };
  divided();
}

/// The same for work that needs no set-up on a thread: it calls `work(share)` for each.
template <class Work>
void for_each_share(const Division& division, int team, Work work) {
  run_in_shares(division, team, false, [&](Claims& claims) {
    for (; claims; claims.next()) work(claims.share());
  });
}

}  // namespace tblob::core
