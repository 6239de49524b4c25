// The arguments of a reduction after its first, as in `sum(x, axis=(0, 2), keepdims=True)`.
#pragma once

#include "expr/lexer.hpp"
#include "program/reduction.hpp"

namespace tblob::core {

/// Reads up to and including the closing parenthesis.
Reduction parse_keywords(Lexer& lexer, tb_reduction kind);

bool parse_truth(Lexer& lexer);

}  // namespace tblob::core
