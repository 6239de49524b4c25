#include "expr/literals.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdlib>

#include "platform/float_mode.hpp"

namespace tblob::core {
namespace {

int base_of(std::string_view text) {
  if (text.size() < 2 || text[0] != '0') return 10;
  const char letter = to_lower(text[1]);
  if (letter == 'x') return 16;
  if (letter == 'o') return 8;
  return letter == 'b' ? 2 : 10;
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

/// Such as "15e2" for "1.5e3". strtod reads a number without a point alike in every locale.
std::optional<std::string> without_point(std::string_view digits) {
  constexpr std::int64_t kPastEveryFloat = 999'999'999;
  const std::size_t mark = digits.find('e');
  std::string mantissa(digits.substr(0, mark));
  std::string_view power = mark == std::string_view::npos ? "0" : digits.substr(mark + 1);
  const int sign = power.starts_with('-') ? -1 : 1;
  if (sign < 0 || power.starts_with('+')) power.remove_prefix(1);
  const std::size_t point = std::min(mantissa.find('.'), mantissa.size());
  mantissa.erase(point, 1);
  for (const std::string_view part : {std::string_view(mantissa), power}) {
    if (part.empty() || !std::ranges::all_of(part, is_digit)) return std::nullopt;
  }
  std::int64_t exponent = 0;
  for (const char c : power) exponent = std::min(exponent * 10 + (c - '0'), kPastEveryFloat);
  const auto decimals = static_cast<std::int64_t>(mantissa.size() - point);
  return mantissa + 'e' + std::to_string(sign * exponent - decimals);
}

// Not by std::from_chars, which Apple's library lacks for floats.
std::optional<Number> read_real(std::string_view digits) {
  const bool imaginary = digits.back() == 'j';
  if (imaginary) digits.remove_suffix(1);
  const std::optional<std::string> text = without_point(digits);
  if (!text) return std::nullopt;
  const DefaultFloatMode mode;
  // On x86, strtod takes its rounding from the x87 unit, which that leaves as it is.
  std::fenv_t saved;
  std::feholdexcept(&saved);
  std::fesetround(FE_TONEAREST);
  const double value = std::strtod(text->c_str(), nullptr);
  std::fesetenv(&saved);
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

}  // namespace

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

std::optional<Number> read_number(std::string_view text) {
  const int base = base_of(text);
  const std::optional<std::string> digits = plain_digits(text);
  if (!digits) return std::nullopt;
  if (base == 10 && digits->find_first_of(".ej") != std::string::npos) return read_real(*digits);
  return read_integer(std::string_view(*digits).substr(base == 10 ? 0 : 2), base);
}

}  // namespace tblob::core
