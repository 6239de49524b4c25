// What a caller asks of a take or a put, and the shapes that follow from it.
#pragma once

#include <optional>

#include "program/program.hpp"

namespace tblob::core {

/// What becomes of an index that is out of range.
enum class IndexMode : std::uint8_t { kRaise, kClip, kWrap };

/// In the order of their flags, from TB_INDEX_ADD on.
inline constexpr std::array<tb_op, 4> kPutCombiners{TB_OP_ADD, TB_OP_MULTIPLY, TB_OP_MINIMUM,
                                                    TB_OP_MAXIMUM};

struct Indexing {
  std::optional<int> axis{};  ///< With neither this nor a name, the table is flattened.
  Names name{};
  /// The indices have the table's rank and broadcast with its other axes, as in take_along_axis.
  /// Otherwise all their axes stand in place of the table's one.
  bool is_along = false;
  IndexMode mode = IndexMode::kRaise;
  tb_op combiner = kOverwrite;  ///< For a put.

  /// Nothing if the table is flattened. Throws if it has no such axis.
  std::optional<int> axis_in(const Layout& table) const;

  bool operator==(const Indexing&) const = default;
};

/// The narrowest of the dtypes that kernels take as positions which holds this one.
inline DType position_dtype(Int128 largest) {
  if (largest <= UINT8_MAX) return DType::kUInt8;
  return largest <= UINT32_MAX ? DType::kUInt32 : DType::kUInt64;
}

/// Row-major. Throws if the two do not fit together.
Layout taken_layout(const Layout& table, const Layout& indices, int axis, bool is_along);

/// A test that some elements must pass before anything is written. It looks at one number, which
/// the call finds.
struct Check {
  enum class Kind : std::uint8_t {
    kIndex,  ///< The number is an index that is out of range, if any is.
    kBin,    ///< Likewise, and it must not be negative.
    kEdges,  ///< The first place at which a histogram's edges fall, or -1.
    kOrder,  ///< The same for the table of a search.
  };

  Kind kind;
  int axis = 0;
  std::int64_t extent = 0;
  bool is_counted = false;      ///< A kCount meets a bad bin wherever this would fail.
  DType dtype = DType::kInt64;  ///< Of the number: int64 or uint64.

  /// Throws if the number shows a fault.
  void require(const Constant& number) const;
};

}  // namespace tblob::core
