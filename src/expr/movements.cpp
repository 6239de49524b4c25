#include "expr/movements.hpp"

#include "expr/keywords.hpp"

namespace tblob::core {
namespace {

using MovementKind = Movement::Kind;

struct MovementFunction {
  std::string_view name;
  MovementKind kind;
  std::array<std::string_view, 3> keywords;  ///< In the order in which they may come by position.
  bool requires_first = true;
};

constexpr std::array<MovementFunction, 16> kMovementFunctions{{
    {"permute_dims", MovementKind::kPermute, {"axes"}},
    {"transpose", MovementKind::kPermute, {"axes"}, false},
    {"reshape", MovementKind::kReshape, {"shape"}},
    {"broadcast_to", MovementKind::kBroadcastTo, {"shape"}},
    {"expand_dims", MovementKind::kExpandDims, {"axis"}, false},
    {"squeeze", MovementKind::kSqueeze, {"axis"}, false},
    {"flip", MovementKind::kFlip, {"axis"}, false},
    {"sliding_window_view", MovementKind::kWindows, {"window_shape", "axis"}},
    {"as_strided", MovementKind::kStrided, {"shape", "strides", "offset"}},
    {"concat", MovementKind::kConcat, {"axis"}, false},
    {"concatenate", MovementKind::kConcat, {"axis"}, false},
    {"stack", MovementKind::kStack, {"axis"}, false},
    {"pad", MovementKind::kPad, {"pad_width", "mode", "constant_values"}},
    {"roll", MovementKind::kRoll, {"shift", "axis"}},
    {"tile", MovementKind::kTile, {"repetitions"}},
    {"repeat", MovementKind::kRepeat, {"repeats", "axis"}},
}};

/// One number for all, a pair for all axes, or a pair for each.
void parse_widths(Lexer& lexer, Movement& pad) {
  const auto add_pair = [&](const Shape& pair) {
    if (pair.empty() || pair.size() > 2) lexer.expected("widths as a number or as pairs");
    pad.numbers.append(Shape{pair[0], pair.back()});
  };
  Shape loose;
  for_each_item(lexer, [&] {
    const bool is_pair = lexer.peek().text == "(" || lexer.peek().text == "[";
    is_pair&& loose.empty() ? add_pair(parse_integers(lexer))
                            : loose.push_back(parse_integer(lexer));
  });
  if (!loose.empty() && !pad.numbers.empty()) lexer.expected("widths as a number or as pairs");
  if (!loose.empty()) add_pair(loose);
  pad.has_axes = pad.numbers.size() != 2;
}

}  // namespace

std::optional<MovementKind> find_movement(std::string_view function) {
  if (function == "arange") return MovementKind::kArange;
  const auto* const found =
      std::ranges::find(kMovementFunctions, function, &MovementFunction::name);
  return found != kMovementFunctions.end() ? std::optional(found->kind) : std::nullopt;
}

Movement parse_movement(Lexer& lexer, std::string_view function,
                        const std::function<void()>& read_value) {
  if (function == "arange") {
    Shape bounds{parse_integer(lexer)};
    while (bounds.size() < 3 && lexer.accept(",")) bounds.push_back(parse_integer(lexer));
    if (!lexer.accept(")")) lexer.expected("\")\"");
    if (bounds.size() == 1) bounds.insert(0, 0);
    bounds.resize(3, 1);
    return {.kind = MovementKind::kArange, .numbers = bounds};
  }
  const auto& [name, kind, keywords, requires_first] =
      *std::ranges::find(kMovementFunctions, function, &MovementFunction::name);
  const bool needs_axis = kind == MovementKind::kStack || kind == MovementKind::kExpandDims;
  const bool takes_one_axis =
      needs_axis || kind == MovementKind::kConcat || kind == MovementKind::kRepeat;
  Movement how{.kind = kind, .has_axes = needs_axis || kind == MovementKind::kConcat};
  Keywords known;
  for (const std::string_view keyword : keywords) {
    if (!keyword.empty()) known.push_back(keyword);
  }
  Strides strides;
  std::int64_t offset = 0;
  const auto read = [&](std::string_view keyword) {
    if (keyword == "constant_values") return read_value();
    if (keyword == "pad_width") return parse_widths(lexer, how);
    if (keyword == "mode") {
      how.mode = static_cast<tb_pad_mode>(parse_choice(lexer, kPadModes));
    } else if (keyword == "strides") {
      strides = parse_integers(lexer);
    } else if (keyword == "offset") {
      offset = parse_integer(lexer);
    } else if (keyword == "repeats") {
      how.numbers = {parse_integer(lexer)};
    } else if (!keyword.starts_with("ax")) {
      how.numbers = parse_integers(lexer);
    } else if ((how.has_axes = needs_axis || !lexer.accept("None"))) {
      takes_one_axis ? parse_axis(lexer, how.axes, how.names)
                     : parse_axes(lexer, how.axes, how.names);
    }
  };
  for_each_argument(lexer, {name, known, requires_first ? 1U : 0U, known.size()}, read);
  if (kind == MovementKind::kStrided) {
    if (strides.size() != how.numbers.size())
      detail::fail(TB_ERROR_SYNTAX, "the strides ", strides, " do not fit the shape ", how.numbers);
    how.numbers.insert(0, offset);
    how.numbers.append(strides);
  }
  if (!how.names.empty() && (needs_axis || !how.axes.empty()))
    detail::fail(TB_ERROR_SYNTAX, name, " cannot take these axes by name");
  if (takes_one_axis && how.has_axes && how.axes.empty() && how.names.empty()) how.axes = {0};
  return how;
}

}  // namespace tblob::core
