// The functions of text that move elements, and their arguments that are not expressions.
#pragma once

#include <functional>

#include "expr/lexer.hpp"
#include "program/movement.hpp"

namespace tblob::core {

std::optional<Movement::Kind> find_movement(std::string_view function);

/// Starts after the last expression, and reads up to and including the closing parenthesis.
/// `read_value()` reads the constant of a pad.
Movement parse_movement(Lexer& lexer, std::string_view function,
                        const std::function<void()>& read_value);

}  // namespace tblob::core
