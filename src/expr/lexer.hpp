// Python's tokens, as far as expressions need them.
#pragma once

#include <cstddef>
#include <string_view>

#include "program/number.hpp"

namespace tblob::core {

struct Token {
  enum class Kind : std::uint8_t { kEnd, kName, kNumber, kString, kSymbol };

  Kind kind = Kind::kEnd;
  std::string_view text;
  std::size_t column = 1;
  Number number{};
  bool starts_line = false;
};

bool is_identifier(std::string_view text);

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  const Token& peek() const { return token_; }
  Token take() {
    const Token token = token_;
    advance();
    return token;
  }
  /// Takes the next token if it is this one.
  bool accept(std::string_view text) {
    if (token_.text != text) return false;
    advance();
    return true;
  }

  /// Whether the next tokens are a name and "=".
  bool is_at_assignment() const;
  /// Whether they are names with commas between them, and "=".
  bool is_at_targets() const;

  [[noreturn]] static void fail_at(const Token& token, const std::string& complaint);
  /// Fails at the next token, saying what should be there instead.
  [[noreturn]] void expected(std::string_view what) const;

 private:
  void advance();

  std::string_view text_;
  std::size_t position_ = 0;
  Token token_;
};

}  // namespace tblob::core
