// The arguments of a function that are not expressions, as in `sum(x, axis=(0, 2), keepdims=True)`.
// Each parser starts after the last expression, and reads up to and including the closing
// parenthesis.
#pragma once

#include <functional>

#include "expr/lexer.hpp"
#include "program/four_bits.hpp"
#include "program/indexing.hpp"
#include "program/reduction.hpp"

namespace tblob::core {

using Keywords = detail::SmallVector<std::string_view, 8>;

struct Parameters {
  std::string_view function;
  Keywords known;
  std::size_t required = 0;     ///< So many of the first.
  std::size_t by_position = 1;  ///< So many of the first may come without their keywords.
};

class ArgumentReader {
 public:
  explicit ArgumentReader(Parameters parameters) : parameters_(std::move(parameters)) {}

  /// Goes on to the value of the next argument, and returns its place among the known keywords.
  /// Nothing after the closing parenthesis.
  std::optional<std::size_t> next(Lexer& lexer);
  std::string_view keyword(std::size_t place) const { return parameters_.known[place]; }

 private:
  Parameters parameters_;
  std::uint32_t seen_ = 0;  ///< A bit for each place.
  bool has_keywords_ = false;
};

/// Calls `read(keyword)` at the value of each argument.
void for_each_argument(Lexer& lexer, const Parameters& parameters,
                       const std::function<void(std::string_view keyword)>& read);

Parameters parameters_of(const ReductionInfo& reduction);
/// Reads the value of any but `where` and `initial`.
void parse_reduction_argument(Lexer& lexer, std::string_view keyword, Reduction& reduction);
/// For take, put, and the same along an axis.
Indexing parse_indexing(Lexer& lexer, std::string_view function);
DType parse_bit_cast(Lexer& lexer);

struct Packing {
  FourBits format;
  bool saturate;
};
/// For pack and unpack.
Packing parse_packing(Lexer& lexer, std::string_view function);

// These read only one value.
bool parse_truth(Lexer& lexer);
std::int64_t parse_integer(Lexer& lexer);
/// One, or a list of them.
Shape parse_integers(Lexer& lexer);
/// The place of a word, with or without quotes, among the choices.
std::size_t parse_choice(Lexer& lexer, std::span<const std::string_view> choices);
void parse_axis(Lexer& lexer, Axes& axes, Names& names);
void parse_axes(Lexer& lexer, Axes& axes, Names& names);
/// Takes the bracket that opens a tuple or a list, and returns the closing one; empty if there is
/// none.
std::string_view open_list(Lexer& lexer);
/// Calls `read()` at each item of a tuple or a list, or once if there is neither.
void for_each_item(Lexer& lexer, const std::function<void()>& read);

}  // namespace tblob::core
