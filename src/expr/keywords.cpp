#include "expr/keywords.hpp"

#include <cmath>

#include "program/quoting.hpp"
#include "program/spelling.hpp"

namespace tblob::core {
namespace {

using Keywords = detail::SmallVector<std::string_view, 8>;

/// Calls `read(keyword)` at the value of each argument. The first of `known` may come by position,
/// and if it is `required` it must come.
template <class Read>
void for_each_argument(Lexer& lexer, std::string_view function, const Keywords& known,
                       bool is_first_required, Read read) {
  Keywords seen;
  const auto has = [](const Keywords& list, std::string_view name) {
    return std::find(list.begin(), list.end(), name) != list.end();
  };
  while (lexer.accept(",") && lexer.peek().text != ")") {
    std::string_view name = known[0];
    if (lexer.is_at_assignment()) {
      const Token keyword = lexer.take();
      lexer.take();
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
    } else if (!seen.empty()) {
      lexer.expected("a keyword");
    }
    seen.push_back(name);
    read(name);
  }
  if (is_first_required && !has(seen, known[0]))
    lexer.expected(detail::concat("a comma and the ", known[0]));
  if (!lexer.accept(")")) lexer.expected("a comma or \")\"");
}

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

/// The place of a word, with or without quotes, among the choices.
template <class Choice, std::size_t kCount>
Choice parse_choice(Lexer& lexer, const std::array<std::string_view, kCount>& choices) {
  const auto place = std::find(choices.begin(), choices.end(), unquoted(lexer.peek()));
  if (place == choices.end()) lexer.expected(detail::concat("one of ", choices));
  lexer.take();
  return static_cast<Choice>(place - choices.begin());
}

void parse_axis(Lexer& lexer, Axes& axes, Names& names) {
  if (lexer.peek().kind == Token::Kind::kString) return names.push_back(unquoted(lexer.take()));
  const int sign = sign_of_number(lexer, kIntegers, "an axis, as an integer or a name in quotes");
  if (axes.size() == TB_MAX_NDIM) lexer.expected("at most 64 axes");
  axes.push_back(sign * static_cast<int>(lexer.take().number.integer));
}

void parse_axes(Lexer& lexer, Reduction& reduction) {
  if (lexer.accept("None")) return;
  reduction.has_axes = true;
  if (lexer.peek().kind == Token::Kind::kString) {
    reduction.names = unquoted(lexer.take());
    return;
  }
  const std::string_view closing = lexer.accept("(") ? ")" : lexer.accept("[") ? "]" : "";
  if (closing.empty()) return parse_axis(lexer, reduction.axes, reduction.names);
  while (!lexer.accept(closing)) {
    parse_axis(lexer, reduction.axes, reduction.names);
    if (!lexer.accept(",") && lexer.peek().text != closing)
      lexer.expected(detail::concat("a comma or \"", closing, "\""));
  }
}

}  // namespace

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
  for_each_argument(lexer, info.name, known, false, [&](std::string_view name) {
    if (name == "axis") parse_axes(lexer, reduction);
    if (name == "keepdims") reduction.keepdims = parse_truth(lexer);
    if (name == "include_initial") reduction.include_initial = parse_truth(lexer);
    if (name == "correction") reduction.correction = parse_real(lexer);
    if (name == "dtype" && !lexer.accept("None")) reduction.dtype = parse_dtype(lexer);
  });
  return reduction;
}

Indexing parse_indexing(Lexer& lexer, std::string_view function) {
  constexpr std::array<std::string_view, 3> kModes{"raise", "clip", "wrap"};
  Indexing how{.is_along = function != "take"};
  if (how.is_along) how.axis = -1;
  for_each_argument(lexer, function, {"axis", "mode"}, false, [&](std::string_view name) {
    if (name == "mode") {
      how.mode = parse_choice<IndexMode>(lexer, kModes);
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
  for_each_argument(lexer, "bitcast", {"dtype"}, true,
                    [&](std::string_view /*name*/) { dtype = parse_dtype(lexer); });
  return dtype;
}

Packing parse_packing(Lexer& lexer, std::string_view function) {
  Packing packing{};
  Keywords known{"dtype"};
  if (function == "pack") known.push_back("saturate");
  for_each_argument(lexer, function, known, true, [&](std::string_view name) {
    if (name == "dtype") packing.format = parse_choice<FourBits>(lexer, kFourBitNames);
    if (name == "saturate") packing.saturate = parse_truth(lexer);
  });
  return packing;
}

}  // namespace tblob::core
