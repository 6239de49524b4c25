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

std::optional<std::size_t> ArgumentReader::next(Lexer& lexer) {
  const auto& [function, known, required, by_position] = parameters_;
  if (!lexer.accept(",") || lexer.peek().text == ")") {
    if (const std::size_t missing = std::countr_one(seen_); missing < required)
      lexer.expected(detail::concat("a comma and the ", known[missing]));
    if (!lexer.accept(")")) lexer.expected("a comma or \")\"");
    return std::nullopt;
  }
  std::size_t place = std::popcount(seen_);
  if (lexer.is_at_assignment()) {
    const Token keyword = lexer.take();
    lexer.take();
    has_keywords_ = true;
    const std::string_view name = keyword.text == "ddof" ? "correction" : keyword.text;
    place = std::ranges::find(known, name) - known.begin();
    if (place == known.size()) {
      Lexer::fail_at(keyword, detail::concat(function, " takes no argument ", quoted(keyword.text),
                                             suggestion(name, known)));
    }
    if ((seen_ >> place & 1) != 0) Lexer::fail_at(keyword, detail::concat(name, " is given twice"));
  } else if (function == "min" || function == "max") {
    // Python's max(x, 0) is not NumPy's, so neither is guessed.
    lexer.expected(
        detail::concat("a keyword such as axis= (for two operands, use ", function, "imum)"));
  } else if (has_keywords_ || place >= by_position) {
    lexer.expected("a keyword");
  }
  seen_ |= 1U << place;
  return place;
}

void for_each_argument(Lexer& lexer, const Parameters& parameters,
                       const std::function<void(std::string_view keyword)>& read) {
  ArgumentReader reader(parameters);
  while (const std::optional<std::size_t> place = reader.next(lexer)) read(reader.keyword(*place));
}

std::int64_t parse_integer(Lexer& lexer) {
  const bool is_negative = !lexer.accept("+") && lexer.accept("-");
  const Token& token = lexer.peek();
  if (token.kind != Token::Kind::kNumber || token.number.kind != kSignedKind ||
      token.number.integer > Int128{INT64_MAX} + (is_negative ? 1 : 0))
    lexer.expected("an integer of 64 bits");
  const Int128 size = lexer.take().number.integer;
  return static_cast<std::int64_t>(is_negative ? -size : size);
}

Shape parse_integers(Lexer& lexer) {
  Shape numbers;
  for_each_item(lexer, [&] { numbers.push_back(parse_integer(lexer)); });
  return numbers;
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

std::string_view open_list(Lexer& lexer) {
  return lexer.accept("(") ? ")" : lexer.accept("[") ? "]" : "";
}

void for_each_item(Lexer& lexer, const std::function<void()>& read) {
  const std::string_view closing = open_list(lexer);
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

Parameters parameters_of(const ReductionInfo& reduction) {
  constexpr std::array kKeywords{"keepdims", "where",      "initial",
                                 "dtype",    "correction", "include_initial"};
  Parameters parameters{reduction.name, {"axis"}};
  for (std::size_t bit = 0; bit < kKeywords.size(); ++bit) {
    if ((reduction.arguments >> bit & 1) != 0) parameters.known.push_back(kKeywords[bit]);
  }
  return parameters;
}

void parse_reduction_argument(Lexer& lexer, std::string_view keyword, Reduction& reduction) {
  if (keyword == "axis" && (reduction.has_axes = !lexer.accept("None")))
    parse_axes(lexer, reduction.axes, reduction.names);
  if (keyword == "keepdims") reduction.keepdims = parse_truth(lexer);
  if (keyword == "include_initial") reduction.include_initial = parse_truth(lexer);
  if (keyword == "correction") reduction.correction = parse_real(lexer);
  if (keyword == "dtype" && !lexer.accept("None")) reduction.dtype = parse_dtype(lexer);
}

Indexing parse_indexing(Lexer& lexer, std::string_view function) {
  constexpr std::array<std::string_view, 3> kModes{"raise", "clip", "wrap"};
  Indexing how{.is_along = function.ends_with("axis")};
  if (how.is_along) how.axis = -1;
  Keywords known{"axis", "mode"};
  if (function.starts_with("put")) known.push_back("combine");
  for_each_argument(lexer, {function, known}, [&](std::string_view name) {
    if (name == "mode") {
      how.mode = static_cast<IndexMode>(parse_choice(lexer, kModes));
    } else if (name == "combine") {
      Keywords choices;
      for (const tb_op op : kPutCombiners) choices.push_back(kOps[op].name);
      if (!lexer.accept("None")) how.combiner = kPutCombiners[parse_choice(lexer, choices)];
    } else if (lexer.accept("None")) {
      how.axis.reset();
      how.is_along = false;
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
  for_each_argument(lexer, {"bitcast", {"dtype"}, 1},
                    [&](std::string_view /*name*/) { dtype = parse_dtype(lexer); });
  return dtype;
}

Packing parse_packing(Lexer& lexer, std::string_view function) {
  Packing packing{};
  Keywords known{"dtype"};
  if (function == "pack") known.push_back("saturate");
  for_each_argument(lexer, {function, known, 1}, [&](std::string_view name) {
    if (name == "dtype") packing.format = static_cast<FourBits>(parse_choice(lexer, kFourBitNames));
    if (name == "saturate") packing.saturate = parse_truth(lexer);
  });
  return packing;
}

}  // namespace tblob::core
