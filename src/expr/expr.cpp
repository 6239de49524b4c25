#include "expr/expr.hpp"

namespace tblob::core {

Expr::Id Expr::add(const Subexpression& node) {
  const auto [known, is_new] = known_nodes_.try_emplace(node, size());
  if (is_new) nodes_.push_back(node);
  return known->second;
}

Expr::Id Expr::number(const Number& number) {
  const auto [known, is_new] =
      known_numbers_.try_emplace({number.kind, number.key()}, numbers_.size());
  if (is_new) numbers_.push_back(number);
  return add({Kind::kNumber, known->second});
}

Expr::Id Expr::as_output(Id value) {
  Subexpression node = nodes_[value];
  if ((node.kind != Kind::kCast && node.kind != Kind::kPack) ||
      node.saturation != Saturation::kNever)
    return value;
  node.saturation = Saturation::kByOption;
  return add(node);
}

Expr::Id Expr::apply(tb_op op, std::span<const Id> inputs) {
  Subexpression node{Kind::kOp, op, static_cast<std::int32_t>(inputs.size())};
  std::copy(inputs.begin(), inputs.end(), node.inputs.begin());
  return add(node);
}

Expr::Id Expr::add_shaped(const Subexpression& node) {
  set_shaped();
  const int before = size();
  const Id id = add(node);
  shaped_count_ += size() - before;
  return id;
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
  for (const Subexpression& node : nodes_) {
    SmallVector<const Layout*, kMaxOpInputs> arguments;
    if (node.kind == Kind::kInput) arguments.push_back(inputs[node.which]);
    for (int i = 0; i < node.count; ++i) arguments.push_back(&layouts[node.inputs[i]]);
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
  // A cast that only an output's own has replaced must not refuse what that would clamp.
  SmallVector<bool, 32> is_read(nodes_.size(), false);
  for (const Id output : outputs_) is_read[output] = true;
  for (const Subexpression& node : nodes_) {
    for (int i = 0; i < node.count; ++i) is_read[node.inputs[i]] = true;
  }
  SmallVector<Term, 32> values;
  for (const Subexpression& node : nodes_) {
    const bool saturates = node.saturation == Saturation::kAlways || !is_read[values.size()] ||
                           (node.saturation == Saturation::kByOption && builder.saturates());
    Terms arguments;
    for (int i = 0; i < node.count; ++i) arguments.push_back(values[node.inputs[i]]);
    values.push_back(node.kind == Kind::kInput ? inputs[node.which]
                                               : build_node(builder, node, arguments, saturates));
  }
  Terms results;
  for (const Id output : outputs_) results.push_back(values[output]);
  return results;
}

Term Expr::build_node(Builder& builder, const Subexpression& node, const Terms& arguments,
                      bool saturates) const {
  const std::int32_t which = node.which;
  switch (node.kind) {
    case Kind::kNumber: return builder.number(numbers_[which]);
    case Kind::kCast: return builder.cast(arguments[0], static_cast<DType>(which), saturates);
    case Kind::kBitCast: return builder.bit_cast(arguments[0], static_cast<DType>(which));
    case Kind::kBound: return builder.bound(which, arguments[0], arguments[1]);
    case Kind::kReduction: return builder.reduce(reductions_[which], arguments[0]);
    case Kind::kTake: return builder.take(indexings_[which], arguments[0], arguments[1]);
    case Kind::kPack: return builder.pack(arguments[0], static_cast<FourBits>(which), saturates);
    case Kind::kUnpack: return builder.unpack(arguments[0], static_cast<FourBits>(which));
    default: return builder.apply(which, arguments);
  }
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
