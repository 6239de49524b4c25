#include "expr/expr.hpp"

namespace tblob::core {

Expr::Id Expr::add(const Subexpression& node) {
  const auto [known, is_new] = known_nodes_.try_emplace(node, size());
  if (is_new) nodes_.push_back(node);
  return known->second;
}

Expr::Id Expr::number(const Number& number) {
  const Constant bits = number.to_constant();
  const auto [known, is_new] =
      known_numbers_.try_emplace({bits.dtype, bits.bytes}, numbers_.size());
  if (is_new) numbers_.push_back(number);
  return add({Kind::kNumber, known->second});
}

Expr::Id Expr::apply(tb_op op, std::span<const Id> inputs) {
  Subexpression node{Kind::kOp, op, static_cast<std::int32_t>(inputs.size())};
  std::copy(inputs.begin(), inputs.end(), node.inputs.begin());
  return add(node);
}

Expr::Id Expr::reduce(const Reduction& reduction, Id value) {
  set_reduces();
  const int before = size();
  const Id id = add({Kind::kReduction, intern(reductions_, reduction), 1, {value}});
  reduction_count_ += size() - before;
  return id;
}

void Expr::check_output_count(std::int64_t count) const {
  if (count != output_count())
    fail(TB_ERROR_ARGUMENT, "the expression's output count is ", outputs_.size(), ", not ", count);
}

Terms Expr::build(Builder& builder, std::span<const Term> inputs) const {
  if (std::ssize(inputs) != inputs_)
    fail(TB_ERROR_ARGUMENT, "the expression's input count is ", inputs_, ", not ", inputs.size());
  SmallVector<Term, 32> values;
  for (const Subexpression& node : nodes_) {
    Terms arguments;
    for (int i = 0; i < node.count; ++i) arguments.push_back(values[node.inputs[i]]);
    switch (node.kind) {
      case Kind::kInput: values.push_back(inputs[node.which]); break;
      case Kind::kNumber: values.push_back(builder.number(numbers_[node.which])); break;
      case Kind::kCast:
        values.push_back(builder.cast(arguments[0], static_cast<DType>(node.which)));
        break;
      case Kind::kReduction:
        values.push_back(builder.reduce(reductions_[node.which], arguments[0]));
        break;
      case Kind::kOp: values.push_back(builder.apply(node.which, arguments)); break;
    }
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
