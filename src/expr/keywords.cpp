#include "expr/keywords.hpp"

#include <cmath>

#include "program/quoting.hpp"
#include "program/spelling.hpp"

namespace tblob::core {
namespace {

std::string_view unquoted(const Token& token) {
  return token.kind == Token::Kind::kString ? token.text.substr(1, token.text.size() - 2)
                                            : token.text;
}

/// Takes a sign, and leaves the lexer at the number after it.
int sign_of_number(Lexer& lexer, Kinds kinds, std::string_view what) {
  const bool is_negative = !lexer.accept("+") && lexer.accept("-");
  const Token& token = lexer.peek();
  if (token.kind != Token::Kind::kNumber || (token.number.kind & kinds) == 0 ||
      token.number.integer > INT32_MAX || std::isinf(token.number.re))
    lexer.expected(what);
  return is_negative ? -1 : 1;
}

double parse_real(Lexer& lexer) {
  const int sign = sign_of_number(lexer, kRealNumbers, "a finite real number");
  const Number number = lexer.take().number;
  return sign * (number.re + static_cast<double>(number.integer));
}

DType parse_dtype(Lexer& lexer) {
  const std::optional<DType> dtype = dtype_called(unquoted(lexer.peek()));
  if (!dtype) lexer.expected("a dtype");
  lexer.take();
  return *dtype;
}

}  // namespace

void for_each_argument(Lexer& lexer, const Parameters& parameters,
                       const std::function<void(std::string_view keyword)>& read) {
  const auto& [function, known, is_first_required, by_position] = parameters;
  bool has_keywords = false;
  Keywords seen;
  const auto has = [](const Keywords& list, std::string_view name) {
    return std::find(list.begin(), list.end(), name) != list.end();
  };
  while (lexer.accept(",") && lexer.peek().text != ")") {
    std::string_view name = known[std::min(seen.size(), known.size() - 1)];
    if (lexer.is_at_assignment()) {
      const Token keyword = lexer.take();
      lexer.take();
      has_keywords = true;
      name = keyword.text == "ddof" ? "correction" : keyword.text;
      if (has(seen, name)) Lexer::fail_at(keyword, detail::concat(name, " is given twice"));
      if (!has(known, name)) {
        Lexer::fail_at(keyword, detail::concat(function, " takes no argument ",
                                               quoted(keyword.text), suggestion(name, known)));
      }
    } else if (function == "min" || function == "max") {
      // Python's max(x, 0) is not NumPy's, so neither is guessed.
      lexer.expected(
          detail::concat("a keyword such as axis= (for two operands, use ", function, "imum)"));
    } else if (has_keywords || seen.size() >= by_position) {
      lexer.expected("a keyword");
    }
    seen.push_back(name);
    read(name);
  }
  if (is_first_required && !has(seen, known[0]))
    lexer.expected(detail::concat("a comma and the ", known[0]));
  if (!lexer.accept(")")) lexer.expected("a comma or \")\"");
}

std::size_t parse_choice(Lexer& lexer, std::span<const std::string_view> choices) {
  const auto place = std::ranges::find(choices, unquoted(lexer.peek()));
  if (place == choices.end()) lexer.expected(detail::concat("one of ", choices));
  lexer.take();
  return place - choices.begin();
}

void parse_axis(Lexer& lexer, Axes& axes, Names& names) {
  if (lexer.peek().kind == Token::Kind::kString) return names.push_back(unquoted(lexer.take()));
  const int sign = sign_of_number(lexer, kIntegers, "an axis, as an integer or a name in quotes");
  if (axes.size() == TB_MAX_NDIM) lexer.expected("at most 64 axes");
  axes.push_back(sign * static_cast<int>(lexer.take().number.integer));
}

void parse_axes(Lexer& lexer, Axes& axes, Names& names) {
  if (lexer.peek().kind != Token::Kind::kString)
    return for_each_item(lexer, [&] { parse_axis(lexer, axes, names); });
  names = unquoted(lexer.take());
}

void for_each_item(Lexer& lexer, const std::function<void()>& read) {
  const std::string_view closing = lexer.accept("(") ? ")" : lexer.accept("[") ? "]" : "";
  if (closing.empty()) return read();
  while (!lexer.accept(closing)) {
    read();
    if (!lexer.accept(",") && lexer.peek().text != closing)
      lexer.expected(detail::concat("a comma or \"", closing, "\""));
  }
}

bool parse_truth(Lexer& lexer) {
  if (lexer.accept("True")) return true;
  if (!lexer.accept("False")) lexer.expected("True or False");
  return false;
}

Reduction parse_reduction(Lexer& lexer, tb_reduction kind) {
  Reduction reduction{kind};
  const ReductionInfo& info = reduction.info();
  Keywords known{"axis", info.is_scan ? "include_initial" : "keepdims"};
  if (info.takes_correction) known.push_back("correction");
  if (info.takes_dtype) known.push_back("dtype");
  for_each_argument(lexer, {info.name, known}, [&](std::string_view name) {
    if (name == "axis" && (reduction.has_axes = !lexer.accept("None")))
      parse_axes(lexer, reduction.axes, reduction.names);
    if (name == "keepdims") reduction.keepdims = parse_truth(lexer);
    if (name == "include_initial") reduction.include_initial = parse_truth(lexer);
    if (name == "correction") reduction.correction = parse_real(lexer);
    if (name == "dtype" && !lexer.accept("None")) reduction.dtype = parse_dtype(lexer);
  });
  return reduction;
}

Indexing parse_indexing(Lexer& lexer, std::string_view function) {
  constexpr std::array<std::string_view, 3> kModes{"raise", "clip", "wrap"};
  Indexing how{.is_along = function.ends_with("axis")};
  if (how.is_along) how.axis = -1;
  for_each_argument(lexer, {function, {"axis", "mode"}}, [&](std::string_view name) {
    if (name == "mode") {
      how.mode = static_cast<IndexMode>(parse_choice(lexer, kModes));
    } else if (lexer.accept("None")) {
      how = {.mode = how.mode};
    } else {
      Axes axes;
      parse_axis(lexer, axes, how.name);
      if (!axes.empty()) how.axis = axes[0];
    }
  });
  return how;
}

DType parse_bit_cast(Lexer& lexer) {
  DType dtype{};
  for_each_argument(lexer, {"bitcast", {"dtype"}, true},
                    [&](std::string_view /*name*/) { dtype = parse_dtype(lexer); });
  return dtype;
}

Packing parse_packing(Lexer& lexer, std::string_view function) {
  Packing packing{};
  Keywords known{"dtype"};
  if (function == "pack") known.push_back("saturate");
  for_each_argument(lexer, {function, known, true}, [&](std::string_view name) {
    if (name == "dtype") packing.format = static_cast<FourBits>(parse_choice(lexer, kFourBitNames));
    if (name == "saturate") packing.saturate = parse_truth(lexer);
  });
  return packing;
}

}  // namespace tblob::core
