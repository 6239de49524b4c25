// What a caller asks of a take or a put, and the shapes that follow from it.
#pragma once

#include <optional>

#include "program/number.hpp"
#include "tblob/layout.hpp"

namespace tblob::core {

/// What becomes of an index that is out of range.
enum class IndexMode : std::uint8_t { kRaise, kClip, kWrap };

struct Indexing {
  std::optional<int> axis{};  ///< With neither this nor a name, the table is flattened.
  Names name{};
  /// The indices have the table's rank and broadcast with its other axes, as in take_along_axis.
  /// Otherwise all their axes stand in place of the table's one.
  bool is_along = false;
  IndexMode mode = IndexMode::kRaise;

  /// Nothing if the table is flattened. Throws if it has no such axis.
  std::optional<int> axis_in(const Layout& table) const;

  bool operator==(const Indexing&) const = default;
};

/// Row-major. Throws if the two do not fit together.
Layout taken_layout(const Layout& table, const Layout& indices, int axis, bool is_along);

/// A test that some indices must pass before anything is written.
struct IndexCheck {
  int axis;
  std::int64_t extent;
  DType dtype;  ///< Of the index that is tested: int64 or uint64.

  /// Throws if the index is out of range.
  void require(const Constant& index) const;
};

}  // namespace tblob::core
