// Finds how to divide the elements that a job writes, so that the views which it needs can be
// pushed further. `reshape(x.T, -1) * 2` is computed in rows, and `concat((a, b)) * 2` in two
// pieces.
#pragma once

#include "platform/platform.hpp"
#include "program/domain.hpp"
#include "program/shapes.hpp"
#include "program/views.hpp"

namespace tblob::core {

/// Where an argument's element lies for each of an elementwise result's, as a view of the argument.
Layout alignment_of(const Layout& argument, const Layout& result);

/// A kConcat, seen through a view.
class SeenJoin {
 public:
  SeenJoin(const Program& program, Shapes& shapes, Value join, const Layout& view);

  /// The argument that holds all of the view, and the same view of that.
  std::optional<std::pair<Value, Layout>> in_one_piece() const;
  /// Between the pieces, or first into rows.
  std::optional<Split> find_split() const;

 private:
  const Instruction& join_;
  const Shape& shape_;
  std::array<const Layout*, 2> pieces_;
  const Layout& view_;
};

class SplitFinder {
 public:
  /// `costs` has one for each value: see passes/costs.hpp.
  SplitFinder(const Program& program, Shapes& shapes, std::span<const int> costs);

  /// For a view of an elementwise value. It proposes a cut at a join of elementwise values only
  /// along `long_axes`, where a copy of the join would take longer than two jobs.
  std::optional<Split> find(Value value, const Layout& view, AxisSet long_axes, bool may_cut);

 private:
  struct Facts {
    bool moves = false;       ///< It or something that it reads is a view or a join.
    bool has_levels = false;  ///< Likewise.
    /// It reads levels that lie under no join. Each piece would need those, so they would be
    /// stored.
    bool shares_levels = false;
    int readers = 0;
    /// It is costly and has several readers, so it will likely be stored, and then split by itself.
    bool is_kept = false;
  };

  using Queue = std::deque<std::pair<Value, Layout>>;

  bool matters(Value value, const Layout& view, bool is_root = false) const;
  /// Looks at the first that waits, and adds its arguments.
  std::optional<Split> look_into(Queue& waiting) const;

  const Program& program_;
  Shapes& shapes_;
  std::vector<Facts> facts_;
  // Of one search.
  AxisSet long_axes_ = 0;
  bool may_cut_ = false;
};

}  // namespace tblob::core
