/// @file
/// The reductions that Tensor and Variable have as methods, and the axes that those take.
#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <utility>

#include "tblob/handles/constants.hpp"
#include "tblob/layout.hpp"

namespace tblob {

struct ReduceOptions;

namespace detail {

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

}  // namespace detail

/// The type of #kAllAxes.
struct AllAxes {
  /// Explicit, so that `{}` never means all axes.
  explicit AllAxes() = default;
};
/// Every axis, for a reduction that has further arguments.
inline constexpr AllAxes kAllAxes{};

/// The axes of a reduction: `1`, `{0, -1}`, a vector, `"HW"` or #kAllAxes. An empty list is none.
class ReducedAxes {
 public:
  /// All of them.
  ReducedAxes(AllAxes /*all*/) {}
  /// One.
  template <detail::Integer T>
  ReducedAxes(T axis)
      : axes_(std::in_range<int>(axis) ? Axes{static_cast<int>(axis)} : Axes(std::vector{axis})) {}
  /// A list in braces.
  ReducedAxes(std::initializer_list<int> axes) : axes_(axes) {}
  /// Axes, a vector or a span.
  template <std::convertible_to<Axes> List>
  ReducedAxes(const List& axes) : axes_(axes) {}
  /// By name.
  template <std::convertible_to<Names> Text>
  ReducedAxes(const Text& names) : axes_(Axes()), names_(names) {}

  /// A ReduceOptions with these axes. With #kAllAxes it keeps any that it has.
  template <class How>
  How in(How how) const {
    if (axes_) {
      how.axes = axes_;
      how.names = names_;
    }
    return how;
  }

 private:
  std::optional<Axes> axes_;
  Names names_;
};

// Each function's name, its constant, and the axes that it takes by default.
#define TBLOB_REDUCTIONS(X)                     \
  X(sum, SUM, kAllAxes)                         \
  X(prod, PROD, kAllAxes)                       \
  X(mean, MEAN, kAllAxes)                       \
  X(var, VAR, kAllAxes)                         \
  X(stddev, STD, kAllAxes)                      \
  X(min, MIN, kAllAxes)                         \
  X(max, MAX, kAllAxes)                         \
  X(argmin, ARGMIN, kAllAxes)                   \
  X(argmax, ARGMAX, kAllAxes)                   \
  X(any, ANY, kAllAxes)                         \
  X(all, ALL, kAllAxes)                         \
  X(count_nonzero, COUNT_NONZERO, kAllAxes)     \
  X(cumulative_sum, CUMULATIVE_SUM, kAllAxes)   \
  X(cumulative_prod, CUMULATIVE_PROD, kAllAxes) \
  X(nansum, NANSUM, kAllAxes)                   \
  X(nanmean, NANMEAN, kAllAxes)                 \
  X(nanvar, NANVAR, kAllAxes)                   \
  X(nanstd, NANSTD, kAllAxes)                   \
  X(nanmin, NANMIN, kAllAxes)                   \
  X(nanmax, NANMAX, kAllAxes)                   \
  X(logsumexp, LOGSUMEXP, kAllAxes)             \
  X(softmax, SOFTMAX, -1)                       \
  X(log_softmax, LOG_SOFTMAX, -1)

/// @cond
// `How` is a parameter only because ReduceOptions, which holds tensors, is not yet complete.
#define TBLOB_METHOD(name, kind, usual)                                     \
  template <class How = ReduceOptions>                                      \
  Self name(const ReducedAxes& axes = (usual), const How& how = {}) const { \
    return reduce_new(TB_REDUCE_##kind, self(), axes.in(how));              \
  }
/// @endcond

/// The reductions and scans of Tensor and Variable, as in `x.mean(1, {.keepdims = true})`. Each is
/// a function too, as in `sum(x)`.
template <class Self>
class Reducible {
 public:
  TBLOB_REDUCTIONS(TBLOB_METHOD)

  /// As cumulative_sum(), but without an axis it flattens first, as NumPy's does.
  template <class How = ReduceOptions>
  Self cumsum(const ReducedAxes& axes = kAllAxes, const How& how = {}) const {
    return scan_or_flatten(TB_REDUCE_CUMULATIVE_SUM, axes.in(how));
  }
  /// As cumulative_prod(), but without an axis it flattens first.
  template <class How = ReduceOptions>
  Self cumprod(const ReducedAxes& axes = kAllAxes, const How& how = {}) const {
    return scan_or_flatten(TB_REDUCE_CUMULATIVE_PROD, axes.in(how));
  }

 private:
  const Self& self() const { return static_cast<const Self&>(*this); }

  template <class How>
  Self scan_or_flatten(Reduction kind, const How& how) const {
    if (how.axes || !how.names.empty()) return reduce_new(kind, self(), how);
    if constexpr (requires { self().is_contiguous(); }) {
      return reduce_new(kind, self().reshape({-1}, Order::kC, TB_COPY_IF_NEEDED), how);
    } else {
      return reduce_new(kind, self().reshape({-1}), how);
    }
  }
};

#undef TBLOB_METHOD

}  // namespace tblob
