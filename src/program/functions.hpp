// The table of the functions that are neither one operation, nor a reduction, nor a movement, and
// what a caller asks of one.
#pragma once

#include "platform/platform.hpp"
#include "program/symbol.hpp"

namespace tblob::core {

/// What follows a function's first input.
struct Parameter {
  enum class Type : std::uint8_t {
    kValue,
    kValues,  ///< One, or a tuple of them.
    // The rest are written as literals.
    kAxis,
    kAxes,
    kChoice,
    kTruth,
    kSections,  ///< An integer, or a list of them.
  };

  std::string_view keyword{};
  Type type = Type::kValue;
};

inline constexpr std::size_t kMostParameters = 4;

struct Function;

/// The values of a call.
class Arguments {
 public:
  Arguments(Builder& builder, const Function& how, std::span<const Term> terms);

  Symbol first() const { return {builder_, terms_[0]}; }
  /// Those of a parameter, by its place in the table; none if it was left out.
  std::span<const Term> all(int parameter) const;
  bool has(int parameter) const { return !all(parameter).empty(); }
  Symbol get(int parameter, const Symbol::Operand& otherwise = 0) const {
    return {builder_, has(parameter) ? all(parameter)[0] : otherwise};
  }
  /// Throws unless it is an integer that is no tensor.
  std::int64_t integer(int parameter, std::int64_t otherwise = 0) const;

 private:
  Builder& builder_;
  const Function& how_;
  std::span<const Term> terms_;
};

struct FunctionInfo {
  enum class Sort : std::uint8_t { kElementwise, kView, kOther };

  std::string_view name;
  Sort sort;
  Symbol (*build)(const Function& how, const Arguments& arguments);
  std::size_t required;  ///< How many of the parameters are.
  std::array<Parameter, kMostParameters> parameters;
  std::array<std::string_view, 3> choices{};  ///< The first is the default.
  std::array<std::string_view, 2> results{};  ///< Their names, if there are two.
};

/// Null if there is none of that name.
const FunctionInfo* find_function(std::string_view name);
std::span<const FunctionInfo> all_functions();

struct Function {
  const FunctionInfo* info;
  int result = 0;                                      ///< Which of several.
  std::array<std::uint8_t, kMostParameters> values{};  ///< How many each parameter has.
  Axes axes{};
  Names names{};
  std::size_t choice = 0;
  std::optional<bool> truth{};
  Shape sections{};
  bool has_list = false;  ///< The sections were a list, and not a count.

  std::int64_t result_count() const;
  /// Those that it names, counted from the first.
  Axes axes_in(const Layout& layout) const;
  int axis_in(const Layout& layout, int otherwise) const;

  bool operator==(const Function&) const = default;
};

// In selections.cpp.
Symbol top_k(const Function& how, const Arguments& arguments);
Symbol search_sorted(const Function& how, const Arguments& arguments);
/// For each of `x`, how many of the table's entries are less, or with `is_right` no greater.
Symbol count_below(const Symbol& table, const Symbol& x, bool is_right);

// In counts.cpp.
Symbol bincount(const Function& how, const Arguments& arguments);
Symbol histogram(const Function& how, const Arguments& arguments);

/// For a put that adds far more values than its vector has entries: it sums them by entry first,
/// which threads can share. Nothing for any other.
std::optional<Term> add_by_counting(const Indexing& how, const Symbol& table, const Symbol& indices,
                                    const Symbol& values, bool is_in_place);

// In resampling.cpp.
Symbol resample(const Function& how, const Arguments& arguments);
/// The dtypes that a kResample reads. Its result is float32 from all but the last.
inline constexpr std::array kResampledDTypes{DType::kUInt8,   DType::kUInt16,   DType::kInt16,
                                             DType::kFloat16, DType::kBFloat16, DType::kFloat32,
                                             DType::kFloat64};

// In compositions.cpp.
Symbol split(const Function& how, const Arguments& arguments);
Symbol diagonal(const Function& how, const Arguments& arguments);
Symbol nan_to_num(const Function& how, const Arguments& arguments);
Symbol is_close(const Function& how, const Arguments& arguments);
Symbol truncated_remainder(const Function& how, const Arguments& arguments);
Symbol round_to_decimals(const Function& how, const Arguments& arguments);

}  // namespace tblob::core
