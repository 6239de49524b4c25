// The names by which callers know operations, reductions and dtypes: their own, and NumPy's.
#pragma once

#include <span>
#include <string>

#include "program/op_table.hpp"

namespace tblob::core {

/// The name in the tables of the operation or reduction that NumPy calls this; else the name
/// itself.
std::string_view own_name(std::string_view name);

/// A dtype of any kind by its own name, or a computable one by NumPy's name or type string.
std::optional<DType> dtype_called(std::string_view name);

/// Such as `; did you mean "exp"?`, or nothing if no candidate is a likely slip away.
std::string suggestion(std::string_view name, std::span<const std::string_view> candidates);
/// The same among operations, and with `in_text` also reductions and dtypes.
std::string function_suggestion(std::string_view name, bool in_text);

/// At most so many bytes from the start of UTF-8 text, without half a character.
std::string_view whole_characters(std::string_view text, std::size_t most);
/// The start of a caller's text in quotes, for a message.
std::string quoted(std::string_view text);

}  // namespace tblob::core
