/// @file
/// Joins, pads, rolls and indices on Variable. Each records the function of text that has its name.
#pragma once

#include "tblob/handles/indexing.hpp"
#include "tblob/handles/variable.hpp"

namespace tblob {
namespace detail {

/// The text calls its inputs x0, x1 and so on.
inline Expr parse_numbered(const std::string& text, std::size_t inputs) {
  std::vector<std::string> names(inputs);
  std::vector<const char*> pointers(inputs);
  for (std::size_t i = 0; i < inputs; ++i) pointers[i] = (names[i] = concat("x", i)).c_str();
  return {text, pointers};
}

template <class... Parts>
Variable record_text(const std::vector<Variable>& inputs, const Parts&... text) {
  return Variable::record(parse_numbered(concat(text...), inputs.size()), inputs)[0];
}

template <class List>
concept Variables = std::same_as<std::remove_cvref_t<ItemOf<List>>, Variable>;

template <Variables List>
Variable record_join(const char* function, List& list_of_inputs, int axis) {
  constexpr std::ptrdiff_t kMostInputs = 64;
  std::vector<Variable> inputs;
  std::ranges::copy(list_of_inputs, std::back_inserter(inputs));
  if (inputs.empty()) fail(TB_ERROR_ARGUMENT, "there are no variables to join");
  do {
    std::vector<Variable> joined;
    for (auto first = inputs.begin(); first != inputs.end();) {
      const std::vector<Variable> group(first, first + std::min(inputs.end() - first, kMostInputs));
      std::string list;
      for (std::size_t i = 0; i < group.size(); ++i, ++first) list += concat("x", i, ",");
      joined.push_back(record_text(group, function, "([", list, "], ", axis, ")"));
    }
    inputs = std::move(joined);
    function = "concat";
  } while (inputs.size() > 1);
  return inputs[0];
}

inline Variable record_indexing(const char* function, const std::vector<Variable>& inputs, int axis,
                                std::uint32_t flags) {
  const bool is_flat = (flags & TB_INDEX_FLAT) != 0;
  const char* const mode = (flags & TB_INDEX_WRAP) != 0 ? "wrap" : "raise";
  constexpr std::array kCombiners{"add", "multiply", "minimum", "maximum"};
  std::string combiner;
  for (std::size_t i = 0; i < kCombiners.size(); ++i)
    combiner +=
        (flags & std::uint32_t{TB_INDEX_ADD} << i) != 0 ? concat(", combine=", kCombiners[i]) : "";
  return record_text(inputs, function, (flags & TB_INDEX_ALONG_AXIS) != 0 ? "_along_axis" : "",
                     inputs.size() > 2 ? "(x0, x1, x2" : "(x0, x1",
                     ", axis=", is_flat ? "None" : concat(axis),
                     ", mode=", (flags & TB_INDEX_CLIP) != 0 ? "clip" : mode, combiner, ")");
}

}  // namespace detail

/// As tb_concat().
template <detail::Variables List>
Variable concat(List&& inputs, int axis = 0) {
  return detail::record_join("concat", inputs, axis);
}
/// As tb_concat().
template <std::same_as<Variable> V>
Variable concat(std::initializer_list<V> inputs, int axis = 0) {
  return detail::record_join("concat", inputs, axis);
}
/// As tb_stack().
template <detail::Variables List>
Variable stack(List&& inputs, int axis = 0) {
  return detail::record_join("stack", inputs, axis);
}
/// As tb_stack().
template <std::same_as<Variable> V>
Variable stack(std::initializer_list<V> inputs, int axis = 0) {
  return detail::record_join("stack", inputs, axis);
}

/// As tb_pad_new().
inline Variable pad_new(const Variable& x, const Padding& padding) {
  constexpr std::array kModes{"constant", "edge", "reflect", "symmetric", "wrap"};
  if (detail::rank_of(padding) != detail::length_of(x.shape()))
    detail::fail(TB_ERROR_SHAPE, "widths for ", padding.before.size(), " axes do not fit shape ",
                 x.shape());
  if (padding.mode < 0 || padding.mode >= std::ssize(kModes))
    detail::fail(TB_ERROR_ARGUMENT, "there is no pad mode number ", tb_pad_mode{padding.mode});
  std::string text = "pad(x0, [";
  for (std::size_t axis = 0; axis < padding.before.size(); ++axis)
    text += detail::concat("(", padding.before[axis], ", ", padding.after[axis], "),");
  text += detail::concat("], ", kModes[detail::to_size(padding.mode)]);
  return padding.value.get() != nullptr ? detail::record_text({x, padding.value}, text, ", x1)")
                                        : detail::record_text({x}, text, ")");
}

/// As tb_roll().
inline Variable roll(const Variable& x, const Axes& axes, const Index& shifts) {
  detail::require_one_each(axes, shifts, "shifts");
  return detail::record_text({x}, "roll(x0, ", shifts, ", ", axes, ")");
}

/// As tb_tile().
inline Variable tile(const Variable& x, const Shape& counts) {
  return detail::record_text({x}, "tile(x0, ", counts, ")");
}

/// As tb_repeat(), with one count for all entries.
inline Variable repeat(const Variable& x, std::int64_t count, int axis) {
  return detail::record_text({x}, "repeat(x0, ", count, ", ", axis, ")");
}

/// As tb_sliding_windows().
inline Variable sliding_windows(const Variable& x, const Axes& axes, const Shape& lengths) {
  return detail::record_text({x}, "sliding_window_view(x0, ", lengths, ", ", axes, ")");
}

/// As tb_take_new().
inline Variable take_new(const Variable& x, const Variable& indices, int axis,
                         IndexFlags flags = {}) {
  return detail::record_indexing("take", {x, indices}, axis, flags);
}

/// A copy of `x` after tb_put().
inline Variable put_new(const Variable& x, const Variable& indices, const Variable& values,
                        int axis, IndexFlags flags = {}) {
  return detail::record_indexing("put", {x, indices, values}, axis, flags);
}

}  // namespace tblob
