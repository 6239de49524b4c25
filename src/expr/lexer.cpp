#include "expr/lexer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "expr/literals.hpp"
#include "program/quoting.hpp"

namespace tblob::core {
namespace {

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
    const std::optional<Number> number = read_number(token_.text);
    if (!number) fail_at(token_, "expected a number, found " + quoted(token_.text));
    token_.number = *number;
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
    const bool is_pair = std::ranges::find(kPairs, rest.substr(0, 2)) != kPairs.end();
    token_.text = rest.substr(0, rest.starts_with("...") ? 3 : is_pair ? 2 : 1);
  }
  position_ += token_.text.size();
}

bool Lexer::is_at_assignment() const {
  if (token_.kind != Token::Kind::kName) return false;
  Lexer ahead = *this;
  ahead.advance();
  return ahead.token_.text == "=";
}

bool Lexer::is_at_targets() const {
  for (Lexer ahead = *this; ahead.token_.kind == Token::Kind::kName;) {
    ahead.advance();
    const bool has_comma = ahead.accept(",");
    if (ahead.token_.text == "=") return true;
    if (!has_comma) break;
  }
  return false;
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
