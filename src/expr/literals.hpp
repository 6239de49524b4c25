// Python's literals for numbers.
#pragma once

#include <optional>
#include <string_view>

#include "program/number.hpp"

namespace tblob::core {

// Not <cctype>, which follows the host's locale.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
constexpr bool is_word(char c) {
  return is_digit(c) || c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
}

/// Of the literal with which the text starts. It takes in any letters too, so that "1abc" is one
/// bad number.
std::size_t number_length(std::string_view text);

/// Nothing if the text is no literal.
std::optional<Number> read_number(std::string_view text);

}  // namespace tblob::core
