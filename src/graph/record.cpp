#include "graph/record.hpp"

#include "lower/lower.hpp"

namespace tblob::core {
namespace {

/// What has only numbers is computed at once, and stays weak as it does in text.
std::optional<Number> number_from(const Operation& operation,
                                  std::span<Variable* const> arguments) {
  if (operation.is_shaped() || !std::ranges::all_of(arguments, &Variable::is_weak))
    return std::nullopt;
  Builder builder(evaluate_constants);
  Terms terms;
  for (const Variable* argument : arguments)
    terms.push_back(builder.number(number_in(argument->constant().value())));
  const Term result = operation.build(builder, terms, true);
  return result.is_weak() ? std::optional(builder.pin(result)) : std::nullopt;
}

VariableReference another_reference(Variable* variable) {
  variable->retain();
  return VariableReference(variable);
}

}  // namespace

std::vector<VariableReference> record(const Expr& expr, std::span<Variable* const> inputs,
                                      MakeVariable make) {
  expr.check_input_count(std::ssize(inputs));
  const std::vector<bool> needed = expr.find_needed();
  std::vector<VariableReference> made(expr.size());
  for (int id = 0; id < expr.size(); ++id) {
    if (!needed[id]) continue;
    Operation operation = expr.nodes()[id].operation;
    Variable::List arguments;
    for (const Expr::Id input : expr.nodes()[id].inputs) arguments.push_back(made[input].get());
    if (operation.saturation == Expr::Saturation::kByOption) operation.saturation = {};
    if (operation.kind == Operation::Kind::kInput) {
      made[id] = another_reference(inputs[operation.which]);
    } else if (const std::optional<Number> number = number_from(operation, arguments)) {
      made[id].reset(make(Operator::of(scalar_of(*number)), {}));
    } else {
      made[id].reset(make({operation}, arguments));
    }
  }
  std::vector<VariableReference> outputs;
  for (const Expr::Id output : expr.outputs())
    outputs.push_back(another_reference(made[output].get()));
  return outputs;
}

}  // namespace tblob::core
