#include "program/spelling.hpp"

#include <charconv>
#include <vector>

#include "program/functions.hpp"
#include "program/quoting.hpp"

namespace tblob::core {
namespace {

using Alias = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr Alias kFunctions[]{
    {"absolute", "abs"}, {"amax", "max"}, {"amin", "min"}, {"arccos", "acos"}, {"arccosh", "acosh"},
    {"arcsin", "asin"}, {"arcsinh", "asinh"}, {"arctan", "atan"}, {"arctan2", "atan2"},
    {"arctanh", "atanh"}, {"bitwise_not", "bitwise_invert"}, {"conjugate", "conj"},
    {"cumprod", "cumulative_prod"}, {"cumsum", "cumulative_sum"}, {"fix", "trunc"},
    {"invert", "bitwise_invert"}, {"left_shift", "bitwise_left_shift"}, {"mod", "remainder"},
    {"power", "pow"}, {"right_shift", "bitwise_right_shift"}, {"rint", "round"},
    {"true_divide", "divide"}};

constexpr bool kHasLong64 = sizeof(long) == 8;
constexpr Alias kDTypeNames[]{
    {"bool_", "bool"}, {"?", "bool"}, {"b1", "bool"},
    {"byte", "int8"}, {"b", "int8"}, {"i1", "int8"},
    {"ubyte", "uint8"}, {"B", "uint8"}, {"u1", "uint8"},
    {"short", "int16"}, {"h", "int16"}, {"i2", "int16"},
    {"ushort", "uint16"}, {"H", "uint16"}, {"u2", "uint16"},
    {"intc", "int32"}, {"i", "int32"}, {"i4", "int32"},
    {"uintc", "uint32"}, {"I", "uint32"}, {"u4", "uint32"},
    {"int", "int64"}, {"int_", "int64"}, {"intp", "int64"}, {"longlong", "int64"},
    {"n", "int64"}, {"p", "int64"}, {"q", "int64"}, {"i8", "int64"},
    {"uint", "uint64"}, {"uintp", "uint64"}, {"ulonglong", "uint64"},
    {"N", "uint64"}, {"P", "uint64"}, {"Q", "uint64"}, {"u8", "uint64"},
    {"long", kHasLong64 ? "int64" : "int32"}, {"l", kHasLong64 ? "int64" : "int32"},
    {"ulong", kHasLong64 ? "uint64" : "uint32"}, {"L", kHasLong64 ? "uint64" : "uint32"},
    {"half", "float16"}, {"e", "float16"}, {"f2", "float16"},
    {"single", "float32"}, {"f", "float32"}, {"f4", "float32"},
    {"float", "float64"}, {"double", "float64"}, {"d", "float64"}, {"f8", "float64"},
    {"csingle", "complex64"}, {"F", "complex64"}, {"c8", "complex64"},
    {"complex", "complex128"}, {"cdouble", "complex128"}, {"D", "complex128"}, {"c16", "complex128"}};
// clang-format on

std::string_view resolved(std::span<const Alias> aliases, std::string_view name) {
  const auto alias = std::find_if(aliases.begin(), aliases.end(),
                                  [&](const Alias& row) { return row.first == name; });
  return alias != aliases.end() ? alias->second : name;
}

/// Takes a number of at most `most` off the end; 0 if there is none.
unsigned take_last_number(std::string_view& text, unsigned most) {
  const std::size_t start = text.find_last_not_of("0123456789") + 1;
  unsigned number = 0;
  std::from_chars(text.data() + start, text.data() + text.size(), number);
  text = text.substr(0, start);
  return number <= most ? number : 0;
}

/// The dtype that is only carried, whose to_string() is this.
std::optional<DType> carried_dtype(std::string_view name) {
  std::string_view stem = name;
  auto lanes = static_cast<std::uint16_t>(take_last_number(stem, UINT16_MAX));
  const bool has_lanes = stem.ends_with('x') && !stem.ends_with("complex");
  stem = has_lanes ? stem.substr(0, stem.size() - 1) : name;
  if (!has_lanes) lanes = 1;
  // The formats of 8 bits and fewer have them after "float", and the others at the end.
  const bool is_small = stem.starts_with("float") && stem.size() > 6 && stem[6] == '_';
  const auto bits =
      static_cast<std::uint8_t>(is_small ? stem[5] - '0' : take_last_number(stem, UINT8_MAX));
  for (std::uint8_t code = 0;
       code < detail::kCarriedCodes && bits * lanes > 0 && bits * lanes % 8 == 0; ++code) {
    if (const DLDataType type{code, bits, lanes}; detail::type_name(type) == name)
      return dtype_from_dlpack(type);
  }
  return std::nullopt;
}

}  // namespace

std::string_view own_name(std::string_view name) { return resolved(kFunctions, name); }

std::optional<DType> dtype_called(std::string_view name) {
  if (const std::optional<DType> dtype = find_dtype(name)) return dtype;
  static_assert(std::endian::native == std::endian::little);
  const bool has_byte_order = name.size() <= 4 && name.find_first_of("<=|") == 0;
  if (const auto dtype = find_dtype(resolved(kDTypeNames, name.substr(has_byte_order ? 1 : 0))))
    return dtype;
  return carried_dtype(name);
}

std::string function_suggestion(std::string_view name, bool in_text) {
  std::vector<std::string_view> names;
  names.reserve(kOps.size());
  for (const OpInfo& op : kOps) names.push_back(op.name);
  for (const auto& [alias, own] : kFunctions) {
    if (in_text || find_op(own)) names.push_back(alias);
  }
  if (in_text) {
    for (const ReductionInfo& reduction : kReductions) names.push_back(reduction.name);
    for (const FunctionInfo& function : all_functions()) names.push_back(function.name);
    for (const auto& dtype : detail::kDTypes) names.push_back(dtype.name);
    names.insert(
        names.end(),
        {"take",          "take_along_axis", "put",     "permute_dims", "reshape",
         "broadcast_to",  "expand_dims",     "squeeze", "flip",         "sliding_window_view",
         "concat",        "stack",           "pad",     "roll",         "tile",
         "repeat",        "arange",          "bitcast", "pack",         "unpack",
         "float8_e8m0fnu"});
  }
  return suggestion(name, names);
}

}  // namespace tblob::core
