#include "program/functions.hpp"

#include <numeric>

namespace tblob::core {
namespace {

using Sort = FunctionInfo::Sort;
using Type = Parameter::Type;

// clang-format off
constexpr std::array<FunctionInfo, 11> kFunctionTable{{
    {"top_k", Sort::kOther, top_k, 1, {{{"k"}, {"axis", Type::kAxis}, {"mode", Type::kChoice}}}, {"largest", "smallest"}, {"values", "indices"}},
    {"searchsorted", Sort::kOther, search_sorted, 1, {{{"v"}, {"side", Type::kChoice}, {"sorter"}}}, {"left", "right"}},
    {"bincount", Sort::kOther, bincount, 0, {{{"weights"}, {"minlength"}}}},
    {"histogram", Sort::kOther, histogram, 0, {{{"bins"}, {"range", Type::kValues}, {"weights"}, {"density", Type::kTruth}}}, {}, {"counts", "edges"}},
    {"resample", Sort::kOther, resample, 2, {{{"size", Type::kValues}, {"axis", Type::kAxes}, {"method", Type::kChoice}, {"antialias", Type::kTruth}}}, {"linear", "nearest", "cubic"}},
    {"split", Sort::kView, split, 1, {{{"indices_or_sections", Type::kSections}, {"axis", Type::kAxis}}}},
    {"diagonal", Sort::kView, diagonal, 0, {{{"offset"}, {"axis1"}, {"axis2"}}}},
    {"nan_to_num", Sort::kElementwise, nan_to_num, 0, {{{"nan"}, {"posinf"}, {"neginf"}}}},
    {"isclose", Sort::kElementwise, is_close, 1, {{{"b"}, {"rtol"}, {"atol"}, {"equal_nan", Type::kTruth}}}},
    {"fmod", Sort::kElementwise, truncated_remainder, 1, {{{"x2"}}}},
    {"round", Sort::kElementwise, round_to_decimals, 0, {{{"decimals"}}}},
}};
// clang-format on

}  // namespace

std::span<const FunctionInfo> all_functions() { return kFunctionTable; }

const FunctionInfo* find_function(std::string_view name) {
  const auto* const found = std::ranges::find(kFunctionTable, name, &FunctionInfo::name);
  return found != kFunctionTable.end() ? found : nullptr;
}

Arguments::Arguments(Builder& builder, const Function& how, std::span<const Term> terms)
    : builder_(builder), how_(how), terms_(terms) {}

std::span<const Term> Arguments::all(int parameter) const {
  return terms_.subspan(std::accumulate(how_.values.begin(), how_.values.begin() + parameter, 1),
                        how_.values[parameter]);
}

std::int64_t Arguments::integer(int parameter, std::int64_t otherwise) const {
  return builder_.integer_in(get(parameter, otherwise).term(),
                             how_.info->parameters[parameter].keyword);
}

std::int64_t Function::result_count() const {
  if (info->build == split) return has_list ? std::ssize(sections) + 1 : sections[0];
  return info->results[0].empty() ? 1 : 2;
}

Axes Function::axes_in(const Layout& layout) const {
  Axes all;
  for (const int axis : axes) all.push_back(detail::resolve_axis(axis, layout.ndim()));
  for (int i = 0; i < names.size(); ++i) all.push_back(layout.axis(names[i]));
  detail::axis_set(all, layout.ndim());  // refuses a repeated one
  return all;
}

int Function::axis_in(const Layout& layout, int otherwise) const {
  const Axes given = axes_in(layout);
  return given.empty() ? detail::resolve_axis(otherwise, layout.ndim()) : given[0];
}

}  // namespace tblob::core
