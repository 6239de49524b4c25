#include "expr/expr.hpp"

namespace tblob::core {

Expr::Id Expr::add(Operation operation, const Ids& inputs) {
  const Operation::Details* const details = operation.details.get();
  const Number* const number = std::get_if<Number>(details);
  std::pair key(std::vector<std::int32_t>(inputs.begin(), inputs.end()),
                number != nullptr ? number->key() : 0);
  key.first.insert(
      key.first.end(),
      {static_cast<std::int32_t>(operation.kind), static_cast<std::int32_t>(operation.saturation),
       number != nullptr ? static_cast<std::int32_t>(number->kind) : operation.which});
  for (auto [alike, end] = known_.equal_range(key); alike != end; ++alike) {
    if (details == nullptr || *details == *nodes_[alike->second].operation.details)
      return alike->second;
  }
  if (operation.is_shaped()) set_shaped();
  limited_count_ += operation.is_limited() ? 1 : 0;
  nodes_.push_back({std::move(operation), inputs});
  return known_.emplace(std::move(key), size() - 1)->second;
}

Expr::Id Expr::input(int index) {
  inputs_ = std::max(inputs_, index + 1);
  return add({Kind::kInput, index}, {});
}

Expr::Id Expr::as_output(Id value) {
  Ids views;
  Id seen = value;
  for (; nodes_[seen].operation.is_view(); seen = nodes_[seen].inputs[0]) views.push_back(seen);
  Node last = nodes_[seen];
  if ((last.operation.kind != Kind::kCast && last.operation.kind != Kind::kPack) ||
      last.operation.saturation != Saturation::kNever)
    return value;
  last.operation.saturation = Saturation::kByOption;
  for (value = add(last.operation, last.inputs); !views.empty(); views.pop_back())
    value = add(nodes_[views.back()].operation, {value});
  return value;
}

std::vector<bool> Expr::find_needed() const {
  std::vector<bool> needed(nodes_.size());
  for (const Id output : outputs_) needed[output] = true;
  for (Id id = size() - 1; id >= 0; --id) {
    for (const Id input : nodes_[id].inputs) needed[input] = needed[input] || needed[id];
  }
  return needed;
}

void Expr::check_output_count(std::int64_t count) const {
  if (count != output_count())
    fail(TB_ERROR_ARGUMENT, "the expression's output count is ", outputs_.size(), ", not ", count);
}

void Expr::check_input_count(std::int64_t count) const {
  if (count != inputs_)
    fail(TB_ERROR_ARGUMENT, "the expression's input count is ", inputs_, ", not ", count);
}

Layout Expr::broadcast_layout(Layouts inputs, std::size_t result) const {
  check_input_count(std::ssize(inputs));
  Layout all = tblob::result_layout(inputs);
  const auto agrees = [&](const Layout* input) {
    return !input->is_named() || input->names == all.names;
  };
  if (std::all_of(inputs.begin(), inputs.end(), agrees)) return all;
  std::vector<Layout> layouts;
  layouts.reserve(nodes_.size());
  for (const Node& node : nodes_) {
    SmallVector<const Layout*, kMaxOpInputs> arguments;
    if (node.operation.kind == Kind::kInput) arguments.push_back(inputs[node.operation.which]);
    for (const Id input : node.inputs) arguments.push_back(&layouts[input]);
    layouts.push_back(tblob::result_layout(arguments));
  }
  // A result that lacks some axes gets them from the others, and last from unused inputs.
  SmallVector<const Layout*, 8> sources{&layouts[outputs_[result]]};
  for (const Id output : outputs_) sources.push_back(&layouts[output]);
  sources.append(inputs);
  return tblob::result_layout(sources);
}

Terms Expr::build(Builder& builder, std::span<const Term> inputs) const {
  check_input_count(std::ssize(inputs));
  const std::vector<bool> needed = find_needed();
  SmallVector<Term, 32> values;
  for (const auto& [operation, ids] : nodes_) {
    // With the caller's option, `uint8(300)` must give 255. The plain cast that as_output() has
    // left behind would refuse that.
    const bool saturates = operation.saturation == Saturation::kAlways || !needed[values.size()] ||
                           (operation.saturation == Saturation::kByOption && builder.saturates());
    Terms arguments;
    for (const Id input : ids) arguments.push_back(values[input]);
    values.push_back(operation.kind == Kind::kInput
                         ? inputs[operation.which]
                         : operation.build(builder, arguments, saturates));
  }
  Terms results;
  for (const Id output : outputs_) results.push_back(values[output]);
  return results;
}

void Expr::run(Tensors outputs, Tensors inputs, const Options& options) const {
  check_output_count(std::ssize(outputs));
  core::run(*this, outputs, inputs, options);
}

std::vector<Tensor> Expr::run_new(Tensors inputs, const Options& options) const {
  std::vector<Tensor> results;
  results.reserve(outputs_.size());
  core::run_new(*this, inputs, options, [&](const Layout& layout, DType dtype) -> const Tensor& {
    return results.emplace_back(Tensor::allocate(layout, dtype));
  });
  return results;
}

std::string Expr::explain(Tensors outputs, Tensors inputs, const Options& options) const {
  check_output_count(std::ssize(outputs));
  return core::explain(*this, outputs, inputs, options);
}

}  // namespace tblob::core
