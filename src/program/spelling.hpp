// The names by which callers know operations, reductions and dtypes: their own, and NumPy's.
#pragma once

#include <string>

#include "program/op_table.hpp"

namespace tblob::core {

/// The name in the tables of the operation or reduction that NumPy calls this; else the name
/// itself.
std::string_view own_name(std::string_view name);

/// A dtype of any kind by its own name, or a computable one by NumPy's name or type string.
std::optional<DType> dtype_called(std::string_view name);

/// A suggestion() among operations, and with `in_text` also reductions and dtypes.
std::string function_suggestion(std::string_view name, bool in_text);

}  // namespace tblob::core
