// The table of reductions and scans, and what a caller asks of one.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "program/domain.hpp"
#include "program/promotion.hpp"

namespace tblob::core {

/// In one expression, with its takes, packs and unpacks. Each is one or two operands of the steps
/// that read it, and those have a limit.
inline constexpr int kMaxReductions = 32;

struct ReductionInfo {
  std::string_view name;
  tb_op combiner;  ///< The operation that combines two elements.
  bool takes_dtype = false;
  bool takes_correction = false;
  bool is_scan = false;  ///< It takes include_initial, and not keepdims.
};

/// By tb_reduction.
inline constexpr std::array<ReductionInfo, TB_REDUCE_CUMULATIVE_PROD + 1> kReductions{{
    {"sum", TB_OP_ADD, true},
    {"prod", TB_OP_MULTIPLY, true},
    {"mean", TB_OP_ADD, true},
    {"var", TB_OP_ADD, true, true},
    {"std", TB_OP_ADD, true, true},
    {"min", TB_OP_MINIMUM},
    {"max", TB_OP_MAXIMUM},
    {"argmin", TB_OP_MINIMUM},
    {"argmax", TB_OP_MAXIMUM},
    {"any", TB_OP_MAXIMUM},
    {"all", TB_OP_MINIMUM},
    {"count_nonzero", TB_OP_ADD},
    {"cumulative_sum", TB_OP_ADD, true, false, true},
    {"cumulative_prod", TB_OP_MULTIPLY, true, false, true},
}};

inline std::optional<tb_reduction> find_reduction(std::string_view name) {
  for (tb_reduction kind = 0; kind < std::ssize(kReductions); ++kind) {
    if (kReductions[kind].name == name) return kind;
  }
  return std::nullopt;
}

/// See tb_reduce_options.
struct Reduction {
  tb_reduction kind = TB_REDUCE_SUM;
  bool has_axes = false;  ///< Else it takes all axes, and the two lists are empty.
  Axes axes{};
  Names names{};
  bool keepdims = false;
  bool include_initial = false;
  double correction = 0;
  std::optional<DType> dtype{};

  const ReductionInfo& info() const { return kReductions[kind]; }
  /// Throws if the kind is unknown, or does not take something that is set.
  void validate() const;
  /// The axes of an argument with this layout that it runs along. Throws if it names others.
  AxisSet axes_in(const Layout& layout) const;

  bool operator==(const Reduction&) const = default;
};

}  // namespace tblob::core
