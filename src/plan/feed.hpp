// Keeps intermediates to the size of a slab. For each slab of a job's domain, this works out which
// box of each intermediate the job reads, then which part of the jobs that write it must run, and
// so on back to the call's inputs:
//
//   t = tanh(x[1:] - x[:-1])          for the slab 100:200 of y,
//   y = t[1:] - t[:-1]          ->    t is needed at 100:201
//
// Each slab computes its own margin, so slabs never wait for each other.
#pragma once

#include <vector>

#include "passes/jobs.hpp"
#include "program/views.hpp"

namespace tblob::core {

/// Empty unless `start < end`.
struct Interval {
  std::int64_t start = 0;
  std::int64_t end = 0;
  AxisSet moved_by = 0;  ///< The axes of the slab on which it depends.

  std::int64_t length() const { return std::max<std::int64_t>(end - start, 0); }
};

class Feed {
 public:
  /// An interval for each axis of the slab, and for each axis of each fed value and of each part of
  /// one that a job writes.
  using Parts = std::vector<Interval>;

  /// An intermediate that is made for each slab.
  struct FedValue {
    int holder;
    const Intermediate* whole;
    int first;  ///< Its intervals in Parts start here.
  };

  /// An operand that lies in a fed value.
  struct Use {
    int operand;
    int value;
    Coordinates coordinates;
  };

  struct Member {
    const Job* job;
    std::vector<Use> uses{};  ///< The first is its output, unless it is the job that is fed.
    int first = 0;            ///< In Parts.
    Axes intervals{};  ///< For each axis of its domain, that in Parts; -1 if its extent is 1.

    const Use* use_of(int operand) const;
  };

  /// Feeds some operands of job number `sink`, and what their writers read in turn, as far as
  /// `may_feed` says so for a holder and the jobs allow it.
  Feed(const Jobs& jobs, int sink, std::span<const int> operands,
       const std::vector<bool>& may_feed);

  /// The job that is fed is first, and the others follow against the order in which they run.
  const std::vector<Member>& members() const { return members_; }
  const std::vector<FedValue>& values() const { return values_; }

  Parts parts(const Box& slab) const;
  static Box box_of(const Parts& parts, const FedValue& value);
  /// The part of its domain; nothing if it has no work.
  std::optional<Box> box_of(const Parts& parts, const Member& member) const;

 private:
  std::vector<Member> members_;
  std::vector<FedValue> values_;
  int intervals_ = 0;
};

}  // namespace tblob::core
