#include "expr/lexer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "platform/float_mode.hpp"
#include "program/spelling.hpp"

namespace tblob::core {
namespace {

// Not <cctype>, which follows the host's locale.
bool is_digit(char c) { return c >= '0' && c <= '9'; }
char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_word(char c) {
  return is_digit(c) || c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
}

/// The bytes of the name's character that the text starts with, or 0. Beyond ASCII that is any
/// well-formed character outside the common blocks of spaces, punctuation and signs.
std::size_t name_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return is_word(text[0]) ? 1 : 0;
  if (length < 2 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const char c : text.substr(1, length - 1)) {
    if ((c & 0xC0) != 0x80) return 0;
    code = code << 6 | (c & 0x3F);
  }
  constexpr std::pair<char32_t, char32_t> kNoLetters[]{
      {0x0, 0xA9},      {0xAB, 0xB4},     {0xB6, 0xB6},    {0xB8, 0xB9},
      {0xBB, 0xBF},     {0xD7, 0xD7},     {0xF7, 0xF7},    {0x2000, 0x200B},
      {0x200E, 0x203E}, {0x2190, 0x2BFF}, {0x3000, 0x3004}};
  for (const auto& [first, last] : kNoLetters) {
    if (code >= first && code <= last) return 0;
  }
  return length;
}

std::size_t name_length(std::string_view text) {
  std::size_t length = 0;
  for (std::size_t more = 1; length < text.size() && more > 0; length += more)
    more = name_character(text.substr(length));
  return length;
}

int base_of(std::string_view text) {
  if (text.size() < 2 || text[0] != '0') return 10;
  const char letter = to_lower(text[1]);
  if (letter == 'x') return 16;
  if (letter == 'o') return 8;
  return letter == 'b' ? 2 : 10;
}

/// Takes in any letters too, so that "1abc" is one bad number.
std::size_t number_length(std::string_view text) {
  std::size_t length = 0;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool exponent_sign =
        (c == '+' || c == '-') && to_lower(text[length - 1]) == 'e' && base_of(text) == 10;
    if (!is_word(c) && c != '.' && !exponent_sign) break;
  }
  return length;
}

/// In lower case and without underscores, which Python allows only between digits.
std::optional<std::string> plain_digits(std::string_view text) {
  const auto continues = [&](char c) {
    return base_of(text) == 10 ? is_digit(c) : is_word(c) && c != '_';
  };
  std::string digits;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '_') {
      digits += to_lower(text[i]);
    } else if (i + 1 == text.size() || !continues(text[i - 1]) || !continues(text[i + 1])) {
      return std::nullopt;
    }
  }
  return digits;
}

/// Whether a decimal that double cannot hold is too large, and not too small.
bool overflows(std::string_view digits) {
  const std::string_view mantissa = digits.substr(0, digits.find('e'));
  const auto point = static_cast<double>(std::min(mantissa.find('.'), mantissa.size()));
  double exponent = 0;
  for (const char c : digits.substr(mantissa.size()))
    exponent = is_digit(c) ? std::min(exponent * 10 + (c - '0'), 1e9) : 0;
  if (digits.find('-') != std::string_view::npos) exponent = -exponent;
  return point - static_cast<double>(mantissa.find_first_not_of("0.")) + exponent > 0;
}

std::optional<Number> read_real(std::string_view digits) {
  const DefaultFloatMode mode;
  const bool imaginary = digits.back() == 'j';
  if (imaginary) digits.remove_suffix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (end != digits.data() + digits.size()) return std::nullopt;
  if (error == std::errc::result_out_of_range)
    value = overflows(digits) ? std::numeric_limits<double>::infinity() : 0;
  return imaginary ? Number{kComplexKind, 0, 0, value} : Number::of_real(value);
}

std::optional<Number> read_integer(std::string_view digits, int base) {
  if (digits.empty()) return std::nullopt;
  Int128 value = 0;
  int dropped = 0;  // digits, of which `value` keeps only whether any is not 0
  for (const char c : digits) {
    const int digit = is_digit(c) ? c - '0' : c - 'a' + 10;
    if (digit < 0 || digit >= base) return std::nullopt;
    if (dropped == 0 && value <= (kIntegerLimit - 1 - digit) / base) {
      value = value * base + digit;
    } else {
      ++dropped;
      value |= digit != 0 ? 1 : 0;
    }
  }
  if (base == 10 && digits.front() == '0' && value != 0) return std::nullopt;  // looks octal
  if (dropped == 0) return Number::of_integer(value);
  if (base == 10) return Number::of_huge(read_real(digits).value_or(Number()).re);
  const DefaultFloatMode mode;
  return Number::of_huge(
      std::scalbln(static_cast<double>(value), long{dropped} * std::countr_zero<unsigned>(base)));
}

Number read_number(const Token& token) {
  const int base = base_of(token.text);
  const std::optional<std::string> digits = plain_digits(token.text);
  if (digits && base == 10 && digits->find_first_of(".ej") != std::string::npos) {
    if (const std::optional<Number> real = read_real(*digits)) return *real;
  } else if (digits) {
    const std::string_view unprefixed = std::string_view(*digits).substr(base == 10 ? 0 : 2);
    if (const std::optional<Number> integer = read_integer(unprefixed, base)) return *integer;
  }
  Lexer::fail_at(token, "expected a number, found " + quoted(token.text));
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && name_length(text) == text.size();
}

void Lexer::advance() {
  const std::size_t start = std::exchange(
      position_, std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size()));
  const std::string_view rest = text_.substr(position_);
  const auto is_first_byte = [](char c) { return (c & 0xC0) != 0x80; };
  token_ = {Token::Kind::kEnd,
            {},
            token_.column + std::count_if(token_.text.begin(), token_.text.end(), is_first_byte) +
                position_ - start};
  token_.starts_line = text_.substr(start, position_ - start).find('\n') != std::string_view::npos;
  if (rest.empty()) return;
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    token_.kind = Token::Kind::kNumber;
    token_.text = rest.substr(0, number_length(rest));
    token_.number = read_number(token_);
  } else if (name_character(rest) > 0) {
    token_.kind = Token::Kind::kName;
    token_.text = rest.substr(0, name_length(rest));
  } else if ((rest[0] == '"' || rest[0] == '\'') &&
             rest.find(rest[0], 1) != std::string_view::npos) {
    token_.kind = Token::Kind::kString;
    token_.text = rest.substr(0, rest.find(rest[0], 1) + 1);
  } else {
    constexpr std::array<std::string_view, 8> kPairs{"**", "//", "<<", ">>",
                                                     "<=", ">=", "==", "!="};
    token_.kind = Token::Kind::kSymbol;
    token_.text = rest.substr(
        0, std::find(kPairs.begin(), kPairs.end(), rest.substr(0, 2)) != kPairs.end() ? 2 : 1);
  }
  position_ += token_.text.size();
}

bool Lexer::is_at_assignment() const {
  if (token_.kind != Token::Kind::kName) return false;
  Lexer ahead = *this;
  ahead.advance();
  return ahead.token_.text == "=";
}

void Lexer::fail_at(const Token& token, const std::string& complaint) {
  detail::fail(TB_ERROR_SYNTAX, "column ", token.column, ": ", complaint);
}

void Lexer::expected(std::string_view what) const {
  std::string found = "the end";
  if (token_.kind != Token::Kind::kEnd) {
    const auto first = static_cast<unsigned char>(token_.text[0]);
    const bool is_visible = token_.kind != Token::Kind::kSymbol || (first >= ' ' && first <= '~');
    found = is_visible ? quoted(token_.text)
                       : detail::concat("byte ", first, ", which is no operator or letter");
  }
  fail_at(token_, detail::concat("expected ", what, ", found ", found));
}

}  // namespace tblob::core
