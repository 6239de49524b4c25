/// @file
/// Selecting, counting and resampling, and a few more functions of NumPy, on Tensor and Variable.
///
/// Each is the function of text that has its name. With a variable among its operands it records a
/// node, and else it runs at once. Write it in an Expr to fuse it with the formula around it.
#pragma once

#include <map>

#include "tblob/handles/math.hpp"
#include "tblob/handles/movements.hpp"

namespace tblob {
namespace detail {

/// The text calls its inputs x0, x1 and so on.
template <class... T>
std::vector<ResultOf<T...>> evaluate(const std::string& text, const T&... inputs) {
  if constexpr (kHasVariable<T...>) {
    return Variable::record(parse_numbered(text, sizeof...(T)), {to_operand<Variable>(inputs)...});
  } else {
    // Only the same expression finds its prepared calls again.
    constexpr std::size_t kMostKept = 64;
    thread_local std::map<std::string, Expr> parsed;
    if (parsed.size() == kMostKept) parsed.clear();
    auto known = parsed.find(text);
    if (known == parsed.end())
      known = parsed.emplace(text, parse_numbered(text, sizeof...(T))).first;
    return known->second.run_new(std::vector{to_operand<Tensor>(inputs)...});
  }
}

inline const char* truth(bool value) { return value ? "True" : "False"; }

}  // namespace detail

/// The result of top_k().
template <class T>
struct TopK {
  T values;   ///< Best first.
  T indices;  ///< int64.
};
/// Which elements top_k() takes.
enum class Best : std::uint8_t { kLargest, kSmallest };

/// The `k` best elements along an axis. Equal ones go by index, and NaN counts as the largest.
template <detail::AreOperands X>
TopK<detail::ResultOf<X>> top_k(const X& x, std::int64_t k, int axis = -1,
                                Best mode = Best::kLargest) {
  const auto both = detail::evaluate(
      detail::concat("top_k(x0, x1, ", axis, mode == Best::kLargest ? ")" : ", 'smallest')"), x, k);
  return {both[0], both[1]};
}

/// Where searchsorted() puts an element among the entries that equal it.
enum class Side : std::uint8_t { kLeft, kRight };

/// The int64 place of each element of `x` in a sorted vector.
template <detail::AreOperands Table, class X>
auto searchsorted(const Table& table, const X& x, Side side = Side::kLeft) {
  return detail::evaluate(
      side == Side::kLeft ? "searchsorted(x0, x1)" : "searchsorted(x0, x1, 'right')", table, x)[0];
}

/// How often each integer below `length` is in `x`. Any other fails with #TB_ERROR_INDEX.
template <detail::AreOperands X>
auto bincount(const X& x, std::int64_t length) {
  return detail::evaluate("bincount(x0, minlength=x1)", x, length)[0];
}
/// Likewise, the float64 sums of their weights.
template <detail::AreOperands X, class Weights>
auto bincount(const X& x, const Weights& weights, std::int64_t length) {
  return detail::evaluate("bincount(x0, x1, x2)", x, weights, length)[0];
}

/// The result of histogram().
template <class T>
struct Histogram {
  T counts;  ///< int64, or the sums of the weights.
  T edges;   ///< One more than the counts.
};

/// NumPy's, for bins of one width from `low` to `high`, and with or without weights.
template <detail::AreOperands X, class... Weights>
requires(sizeof...(Weights) <= 1) Histogram<detail::ResultOf<X, Weights...>> histogram(
    const X& x, std::int64_t bins, double low, double high, const Weights&... weights) {
  const auto both = detail::evaluate(
      sizeof...(Weights) > 0 ? "histogram(x0, x1, (x2, x3), x4)" : "histogram(x0, x1, (x2, x3))", x,
      bins, low, high, weights...);
  return {both[0], both[1]};
}
/// Likewise, for the bins between some rising edges.
template <detail::AreOperands X, detail::AreOperands Edges, class... Weights>
requires(sizeof...(Weights) <= 1) Histogram<detail::ResultOf<X, Edges, Weights...>> histogram(
    const X& x, const Edges& edges, const Weights&... weights) {
  const auto both = detail::evaluate(
      sizeof...(Weights) > 0 ? "histogram(x0, x1, weights=x2)" : "histogram(x0, x1)", x, edges,
      weights...);
  return {both[0], both[1]};
}

/// The filter of resample().
enum class Interpolation : std::uint8_t { kNearest, kLinear, kCubic };

/// `x` with these sizes along these axes, as unrounded float32, or as float64 from float64.
template <detail::AreOperands X>
auto resample(const X& x, const Shape& sizes, const Axes& axes,
              Interpolation method = Interpolation::kLinear, bool antialias = true) {
  constexpr std::array kMethods{"nearest", "linear", "cubic"};
  return detail::evaluate(detail::concat("resample(x0, ", sizes, ", ", axes, ", ",
                                         kMethods.at(static_cast<std::size_t>(method)), ", ",
                                         detail::truth(antialias), ")"),
                          x)[0];
}

/// The remainder with the sign of `a`.
template <class A, class B>
requires detail::AreOperands<A, B>
auto fmod(const A& a, const B& b) { return detail::evaluate("fmod(x0, x1)", a, b)[0]; }

/// Rounds to so many decimal places, which may be negative.
template <detail::AreOperands X>
auto round(const X& x, int decimals) {
  return detail::evaluate("round(x0, x1)", x, decimals)[0];
}

/// `x` with `nan` in place of NaN, and the ends of its dtype in place of the infinities.
template <detail::AreOperands X>
auto nan_to_num(const X& x, double nan = 0) {
  return detail::evaluate("nan_to_num(x0, x1)", x, nan)[0];
}

/// Whether `abs(a - b) <= atol + rtol * abs(b)`.
template <class A, class B>
requires detail::AreOperands<A, B>
auto isclose(const A& a, const B& b, double rtol = 1e-5, double atol = 1e-8,
             bool equal_nan = false) {
  return detail::evaluate(detail::concat("isclose(x0, x1, x2, x3, ", detail::truth(equal_nan), ")"),
                          a, b, rtol, atol)[0];
}

/// Views of the parts between some indices along an axis.
template <detail::AreOperands X>
std::vector<X> split_at(const X& x, const Index& indices, int axis = 0) {
  std::vector<X> parts;
  for (std::size_t i = 0; i <= indices.size(); ++i)
    parts.push_back(
        x.slice(axis, i > 0 ? indices[i - 1] : 0, i < indices.size() ? indices[i] : INT64_MAX));
  return parts;
}
/// Views of so many equal parts along an axis.
template <detail::AreOperands X>
std::vector<X> split(const X& x, std::int64_t count, int axis = 0) {
  const Shape shape = x.shape();
  const std::int64_t extent =
      shape[detail::to_size(detail::resolve_axis(axis, detail::length_of(shape)))];
  if (count < 1 || extent % count != 0)
    detail::fail(TB_ERROR_SHAPE, "extent ", extent, " does not split into ", count, " equal parts");
  Index indices;
  for (std::int64_t part = 1; part < count; ++part) indices.push_back(extent / count * part);
  return split_at(x, indices, axis);
}

/// The view that diagonal(const Layout&, std::int64_t, int, int) describes.
inline Tensor diagonal(const Tensor& x, std::int64_t offset = 0, int axis1 = 0, int axis2 = 1) {
  const Blob whole = x.blob();
  const Layout view = diagonal(Layout{whole.shape(), whole.strides()}, offset, axis1, axis2);
  return Tensor::wrap(whole.view(view), [x] {});
}
/// Records that.
inline Variable diagonal(const Variable& x, std::int64_t offset = 0, int axis1 = 0, int axis2 = 1) {
  return detail::evaluate("diagonal(x0, x1, x2, x3)", x, offset, axis1, axis2)[0];
}

}  // namespace tblob
