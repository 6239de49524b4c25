/// @file
/// The exception of the C++ API.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "tblob/tblob.h"

/// The C++ API.
namespace tblob {

/// What every C++ call throws on bad input: a status of the C ABI and a message.
class Error : public std::runtime_error {
 public:
  /// An error with this status and message.
  Error(tb_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  /// The status that the C ABI returns for the same fault.
  tb_status status() const noexcept { return status_; }

 private:
  tb_status status_;
};

namespace detail {

/// Appends a string, a number, a list as "(a, b)", or anything that has a `to_string`.
template <class T>
void append_text(std::string& text, const T& part) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    text += std::string_view(part);
  } else if constexpr (std::is_integral_v<T>) {
    text += std::to_string(part);
  } else if constexpr (requires { to_string(part); }) {
    text += to_string(part);
  } else {
    std::string_view separator;
    text += '(';
    for (const auto& item : part) {
      text += separator;
      append_text(text, item);
      separator = ", ";
    }
    text += ')';
  }
}

/// Literals of all lengths are passed as one type, so that messages share their functions.
template <class Part>
using Passed = std::conditional_t<std::is_array_v<Part>, const char*, const Part&>;

template <class... Parts>
std::string text_of_parts(Parts... parts) {
  std::string text;
  (append_text(text, parts), ...);
  return text;
}

template <class... Parts>
std::string concat(const Parts&... parts) {
  return text_of_parts<Passed<Parts>...>(parts...);
}

/// Out of line, so that a check costs its caller no more than a branch.
template <class... Parts>
#if __has_cpp_attribute(gnu::cold)
[[gnu::cold, gnu::noinline]]
#endif
[[noreturn]] void
throw_error(tb_status status, Parts... parts) {
  throw Error(status, text_of_parts<Parts...>(parts...));
}

template <class... Parts>
#if __has_cpp_attribute(gnu::always_inline)
[[gnu::always_inline]]
#endif
[[noreturn]] inline void
fail(tb_status status, const Parts&... parts) {
  throw_error<Passed<Parts>...>(status, parts...);
}

/// Stores the product modulo 2^64, and tells whether that is not the true one.
constexpr bool multiply_overflows(std::int64_t a, std::int64_t b, std::int64_t& product) {
  constexpr std::uint64_t kHalf = std::uint64_t{1} << 31;
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  product = static_cast<std::int64_t>(x * y);
  // Factors of 32 bits, as nearly all are, need no division.
  if (((x + kHalf) | (y + kHalf)) >> 32 == 0) [[likely]]
    return false;
  return a == -1 ? b == INT64_MIN : a != 0 && product / a != b;
}

/// Likewise for a sum.
constexpr bool add_overflows(std::int64_t a, std::int64_t b, std::int64_t& sum) {
  sum = static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  return ((a ^ sum) & (b ^ sum)) < 0;
}

inline std::int64_t checked_multiply(std::int64_t a, std::int64_t b, const char* what) {
  std::int64_t result = 0;
  if (multiply_overflows(a, b, result)) fail(TB_ERROR_OVERFLOW, what, " overflows 64 bits");
  return result;
}

inline std::int64_t checked_add(std::int64_t a, std::int64_t b, const char* what) {
  std::int64_t result = 0;
  if (add_overflows(a, b, result)) fail(TB_ERROR_OVERFLOW, what, " overflows 64 bits");
  return result;
}

}  // namespace detail
}  // namespace tblob
