#include "expr/lexer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <utility>

#include "platform/float_mode.hpp"

namespace tblob::core {
namespace {

// Not <cctype>, which follows the host's locale.
bool is_digit(char c) { return c >= '0' && c <= '9'; }
char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_word(char c) {
  return is_digit(c) || c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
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

Number read_number(const Token& token) {
  const int base = base_of(token.text);
  const std::optional<std::string> digits = plain_digits(token.text);
  if (digits && base == 10 && digits->find_first_of(".ej") != std::string::npos) {
    if (const std::optional<Number> real = read_real(*digits)) return *real;
  } else if (digits) {
    const char* const last = digits->data() + digits->size();
    std::uint64_t value = 0;
    const auto [end, error] =
        std::from_chars(digits->data() + (base == 10 ? 0 : 2), last, value, base);
    if (error == std::errc::result_out_of_range)
      Lexer::fail_at(token, "expected an integer of at most 64 bits");
    const bool looks_octal = base == 10 && digits->front() == '0' && value != 0;
    if (error == std::errc() && end == last && !looks_octal) return Number::of_integer(value);
  }
  Lexer::fail_at(token,
                 detail::concat("expected a number, found \"", token.text.substr(0, 40), "\""));
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), is_word);
}

void Lexer::advance() {
  const std::size_t start = std::exchange(
      position_, std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size()));
  const std::string_view rest = text_.substr(position_);
  token_ = {Token::Kind::kEnd, {}, position_ + 1};
  token_.starts_line = text_.substr(start, position_ - start).find('\n') != std::string_view::npos;
  if (rest.empty()) return;
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    token_.kind = Token::Kind::kNumber;
    token_.text = rest.substr(0, number_length(rest));
    token_.number = read_number(token_);
  } else if (is_word(rest[0])) {
    token_.kind = Token::Kind::kName;
    token_.text =
        rest.substr(0, std::find_if_not(rest.begin(), rest.end(), is_word) - rest.begin());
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
    found = first < ' ' || first > '~' ? detail::concat("byte ", first)
                                       : detail::concat("\"", token_.text.substr(0, 40), "\"");
  }
  fail_at(token_, detail::concat("expected ", what, ", found ", found));
}

}  // namespace tblob::core
