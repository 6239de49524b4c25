/// @file
/// The types of the C constants. In C all are integers; here one cannot stand for another.
#pragma once

#include <concepts>
#include <cstdint>

#include "tblob/tblob.h"

namespace tblob {

/// An elementwise operation, such as #TB_OP_ADD. Cast a #tb_op to get one.
using Op = tb_op_values;
/// A reduction or a scan, such as #TB_REDUCE_SUM.
using Reduction = tb_reduction_values;
/// When a call may copy, such as #TB_COPY_IF_NEEDED.
using CopyMode = tb_copy_mode_values;
/// What fills a border, such as #TB_PAD_EDGE.
using PadMode = tb_pad_mode_values;

/// Any number of an enum's bits. The constants of other enums are not taken.
template <class Bit>
class Flags {
 public:
  /// None.
  constexpr Flags() = default;
  /// One, or the integer that `|` makes of several.
  template <class T>
  requires std::integral<T> || std::same_as<T, Bit>
  constexpr Flags(T bits) : bits_(static_cast<std::uint32_t>(bits)) {}

  /// As C takes them.
  constexpr operator std::uint32_t() const { return bits_; }

 private:
  std::uint32_t bits_ = 0;
};

/// Such as `TB_INDEX_ALONG_AXIS | TB_INDEX_CLIP`.
using IndexFlags = Flags<tb_index_flag_values>;
/// Such as #TB_NEED_WRITABLE.
using Needs = Flags<tb_need_values>;

}  // namespace tblob
