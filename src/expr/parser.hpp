#pragma once

#include <span>
#include <string_view>

#include "expr/expr.hpp"

namespace tblob::core {

inline constexpr std::size_t kMaxExpressionLength = 65536;
/// Parsing recurses, and the caller's stack may be small.
inline constexpr int kMaxNesting = 100;

/// One of Python's literals, with an optional sign.
Number parse_number(std::string_view text);

/// Parses Python's assignments and then an expression, in which `names`, at most kMaxInputs, are
/// the inputs.
Expr parse(std::string_view text, std::span<const std::string_view> names);

/// The names whose values the text reads before it assigns them, in order, each once. Constants
/// such as `pi` are among them, since an input may have their names.
std::vector<std::string_view> find_inputs(std::string_view text);

}  // namespace tblob::core
