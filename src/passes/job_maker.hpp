// Makes one job of a program, if the axes of its values fit one domain.
#pragma once

#include <optional>

#include "passes/arrangements.hpp"
#include "passes/jobs.hpp"

namespace tblob::core {

/// A tensor, or a part of one, that a job reads or writes.
struct Placed {
  Layout layout;
  int holder;
  std::int64_t offset = 0;  ///< In elements.
  /// For the table of a take: the extent of the taken axis, which has extent 1 in `layout`.
  std::int64_t entries = 0;
  /// For a value that an earlier job has stored: what it had before that.
  std::optional<Arrangement> arrangement{};
};
using PlacedList = std::span<const Placed>;

inline detail::SmallVector<const Layout*, 8> layouts_of(PlacedList placed) {
  detail::SmallVector<const Layout*, 8> layouts;
  for (const Placed& one : placed) layouts.push_back(&one.layout);
  return layouts;
}

inline std::vector<Arrangement> arrangements_of(PlacedList placed) {
  std::vector<Arrangement> all;
  for (const Placed& one : placed)
    all.push_back(one.arrangement ? *one.arrangement : Arrangement::of(one.layout));
  return all;
}

/// What combining no elements gives. A minimum or maximum of none is that of `all` or `any`.
Constant of_nothing(tb_op op, DType dtype);

/// The table of each take is an input of its own.
std::optional<Job> make_job(const Program& program, PlacedList outputs, PlacedList inputs);

}  // namespace tblob::core
