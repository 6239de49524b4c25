#include "expr/keyword_calls.hpp"

#include "program/spelling.hpp"

namespace tblob::core {
namespace {

Parameters parameters_of(const FunctionInfo& function) {
  Parameters parameters{function.name, {}, function.required};
  for (const Parameter& parameter : function.parameters) {
    if (!parameter.keyword.empty()) parameters.known.push_back(parameter.keyword);
  }
  parameters.by_position = parameters.known.size();
  return parameters;
}

}  // namespace

bool KeywordCall::knows(std::string_view name) {
  return find_function(name) != nullptr || find_reduction(own_name(name));
}

KeywordCall::KeywordCall(const Token& name)
    : name_(name),
      function_{find_function(name.text)},
      reduction_{find_reduction(own_name(name.text)).value_or(TB_REDUCE_SUM)},
      reader_(function_.info != nullptr ? parameters_of(*function_.info)
                                        : parameters_of(reduction_.info())) {}

bool KeywordCall::find_argument(Lexer& lexer, bool has_none) {
  if (place_ < 0) {
    place_ = 0;
    return true;
  }
  if (has_next_item(lexer)) return true;
  while (const std::optional<std::size_t> parameter = reader_.next(lexer)) {
    if (function_.info != nullptr ? start_function_argument(lexer, *parameter, has_none)
                                  : start_reduction_argument(lexer, *parameter, has_none))
      return true;
  }
  return false;
}

bool KeywordCall::has_next_item(Lexer& lexer) {
  if (closing_.empty()) return false;
  if (lexer.accept(",") && lexer.peek().text != closing_) {
    if (values_[place_].size() == kMaxInputs / 2) lexer.expected("a shorter tuple");
    return true;
  }
  if (!lexer.accept(std::exchange(closing_, {}))) lexer.expected("a comma or the end of the tuple");
  return false;
}

bool KeywordCall::start_reduction_argument(Lexer& lexer, std::size_t parameter, bool has_none) {
  const std::string_view keyword = reader_.keyword(parameter);
  has_axis_ |= keyword == "axis";
  if (keyword != "where" && keyword != "initial") {
    parse_reduction_argument(lexer, keyword, reduction_);
    return false;
  }
  place_ = keyword == "where" ? 1 : 2;
  return !has_none || !lexer.accept("None");
}

bool KeywordCall::start_function_argument(Lexer& lexer, std::size_t parameter, bool has_none) {
  const FunctionInfo& info = *function_.info;
  switch (const Parameter::Type type = info.parameters[parameter].type; type) {
    case Parameter::Type::kAxis: parse_axis(lexer, function_.axes, function_.names); return false;
    case Parameter::Type::kAxes:
      parse_axes(lexer, function_.axes, function_.names);
      if (!function_.axes.empty() && !function_.names.empty())
        lexer.expected("axes that are all positions or all names");
      return false;
    case Parameter::Type::kChoice:
      function_.choice =
          parse_choice(lexer, std::span(info.choices).first(info.choices[2].empty() ? 2 : 3));
      return false;
    case Parameter::Type::kTruth: function_.truth = parse_truth(lexer); return false;
    case Parameter::Type::kSections:
      function_.has_list = lexer.peek().text == "(" || lexer.peek().text == "[";
      function_.sections = parse_integers(lexer);
      if (function_.result_count() < 1 || function_.result_count() > kMaxInputs)
        Lexer::fail_at(name_, concat("text splits into 1 to ", kMaxInputs, " parts"));
      return false;
    default:
      if (parameter >= info.required && has_none && lexer.accept("None")) return false;
      place_ = 1 + static_cast<int>(parameter);
      if (type == Parameter::Type::kValues) closing_ = open_list(lexer);
      return true;
  }
}

Expr::Ids KeywordCall::finish(Expr& expr) {
  Expr::Ids inputs;
  for (const Expr::Ids& own : values_) inputs.append(own);
  if (function_.info == nullptr) return {finish_reduction(expr, inputs)};
  if (name_.text == "round" && inputs.size() == 1) return {expr.apply(TB_OP_ROUND, inputs)};
  for (std::size_t i = 0; i < kMostParameters; ++i)
    function_.values[i] = static_cast<std::uint8_t>(values_[1 + i].size());
  Expr::Ids results;
  for (; function_.result < function_.result_count(); ++function_.result)
    results.push_back(expr.add(Operation::of(Expr::Kind::kFunction, function_), inputs));
  return results;
}

Expr::Id KeywordCall::finish_reduction(Expr& expr, Expr::Ids inputs) {
  reduction_.has_where = !values_[1].empty();
  reduction_.has_initial = !values_[2].empty();
  if (name_.text.ends_with("softmax") && !has_axis_) {
    reduction_.has_axes = true;
    reduction_.axes = {-1};
  }
  // Unlike the array API's, NumPy's scans flatten a tensor if they get no axis.
  if ((name_.text == "cumsum" || name_.text == "cumprod") && !reduction_.has_axes) {
    const Movement flatten{.kind = Movement::Kind::kReshape, .numbers = {-1}};
    inputs[0] = expr.add(Operation::of(Expr::Kind::kMovement, flatten), {inputs[0]});
  }
  return expr.add(Operation::of(Expr::Kind::kReduction, reduction_), inputs);
}

std::span<const std::string_view> KeywordCall::result_names() const {
  if (function_.info == nullptr || function_.info->results[0].empty()) return {};
  return function_.info->results;
}

}  // namespace tblob::core
