// The arguments of a function that are not expressions, as in `sum(x, axis=(0, 2), keepdims=True)`.
// Each parser starts after the last expression, and reads up to and including the closing
// parenthesis.
#pragma once

#include "expr/lexer.hpp"
#include "program/four_bits.hpp"
#include "program/indexing.hpp"
#include "program/reduction.hpp"

namespace tblob::core {

Reduction parse_reduction(Lexer& lexer, tb_reduction kind);
/// For take and take_along_axis.
Indexing parse_indexing(Lexer& lexer, std::string_view function);
DType parse_bit_cast(Lexer& lexer);

struct Packing {
  FourBits format;
  bool saturate;
};
/// For pack and unpack.
Packing parse_packing(Lexer& lexer, std::string_view function);

/// Reads only True or False.
bool parse_truth(Lexer& lexer);

}  // namespace tblob::core
