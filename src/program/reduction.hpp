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

/// The arguments that a reduction takes beside its axes, as bits.
enum ReductionArgument : std::uint8_t {
  kKeepdims = 1,
  kWhere = 2,
  kInitial = 4,
  kDType = 8,
  kCorrection = 16,
  kIncludeInitial = 32,
  // What the rows below have in common.
  kOfAny = kKeepdims | kWhere,
  kOfSum = kOfAny | kInitial | kDType,
  kOfVar = kOfAny | kDType | kCorrection,
};

struct ReductionInfo {
  std::string_view name;
  tb_op combiner;  ///< The operation that combines two elements.
  int arguments;
  tb_reduction plain = -1;  ///< If it skips NaN: the reduction of the other elements.

  bool takes(ReductionArgument argument) const { return (arguments & argument) != 0; }
  bool is_scan() const { return takes(kIncludeInitial); }
  /// Whether the result has the input's shape.
  bool keeps_shape() const { return !takes(kKeepdims); }
};

/// By tb_reduction.
inline constexpr std::array<ReductionInfo, TB_REDUCE_LOG_SOFTMAX + 1> kReductions{{
    {"sum", TB_OP_ADD, kOfSum},
    {"prod", TB_OP_MULTIPLY, kOfSum},
    {"mean", TB_OP_ADD, kOfAny | kDType},
    {"var", TB_OP_ADD, kOfVar},
    {"std", TB_OP_ADD, kOfVar},
    {"min", TB_OP_MINIMUM, kOfAny | kInitial},
    {"max", TB_OP_MAXIMUM, kOfAny | kInitial},
    {"argmin", TB_OP_MINIMUM, kKeepdims},
    {"argmax", TB_OP_MAXIMUM, kKeepdims},
    {"any", TB_OP_MAXIMUM, kOfAny},
    {"all", TB_OP_MINIMUM, kOfAny},
    {"count_nonzero", TB_OP_ADD, kOfAny},
    {"cumulative_sum", TB_OP_ADD, kDType | kIncludeInitial},
    {"cumulative_prod", TB_OP_MULTIPLY, kDType | kIncludeInitial},
    {"nansum", TB_OP_ADD, kOfSum, TB_REDUCE_SUM},
    {"nanmean", TB_OP_ADD, kOfAny | kDType, TB_REDUCE_MEAN},
    {"nanvar", TB_OP_ADD, kOfVar, TB_REDUCE_VAR},
    {"nanstd", TB_OP_ADD, kOfVar, TB_REDUCE_STD},
    {"nanmin", TB_OP_MINIMUM, kOfAny | kInitial, TB_REDUCE_MIN},
    {"nanmax", TB_OP_MAXIMUM, kOfAny | kInitial, TB_REDUCE_MAX},
    {"logsumexp", TB_OP_ADD, kOfAny},
    {"softmax", TB_OP_ADD, kWhere},
    {"log_softmax", TB_OP_ADD, kWhere},
}};

/// Throws if a function could never get through so many elements. Below that, sizes in bytes cannot
/// overflow.
inline void require_reducible(const Layout& layout, std::string_view function) {
  if (layout.count() > std::int64_t{1} << 52)
    detail::fail(TB_ERROR_OVERFLOW, "shape ", layout.shape, " has too many elements for ",
                 function);
}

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
  // These two are values, which follow the input in this order.
  bool has_where = false;
  bool has_initial = false;

  const ReductionInfo& info() const { return kReductions[kind]; }
  /// Throws if the kind is unknown, or does not take something that is set.
  void validate() const;
  /// The axes of an argument with this layout that it runs along. Throws if it names others.
  AxisSet axes_in(const Layout& layout) const;

  bool operator==(const Reduction&) const = default;
};

}  // namespace tblob::core
