#include "expr/expr.hpp"

#include "kernels/machine.hpp"

namespace tblob::core {

Expr::Id Expr::add(const Node& node) {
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
  Node node{Kind::kOp, op, static_cast<std::int32_t>(inputs.size())};
  std::copy(inputs.begin(), inputs.end(), node.inputs.begin());
  return add(node);
}

void Expr::check_output_count(std::int64_t count) const {
  if (count != output_count())
    fail(TB_ERROR_ARGUMENT, "the expression's output count is ", outputs_.size(), ", not ", count);
}

Values Expr::build(Builder& builder, Tensors inputs) const {
  if (std::ssize(inputs) != inputs_)
    fail(TB_ERROR_ARGUMENT, "the expression's input count is ", inputs_, ", not ", inputs.size());
  const Values bound = bind_inputs(builder, inputs);
  SmallVector<Value, 32> values;
  for (const Node& node : nodes_) {
    Values arguments;
    for (int i = 0; i < node.count; ++i) arguments.push_back(values[node.inputs[i]]);
    switch (node.kind) {
      case Kind::kInput: values.push_back(bound[node.which]); break;
      case Kind::kNumber: values.push_back(builder.number(numbers_[node.which])); break;
      case Kind::kCast:
        values.push_back(builder.cast(arguments[0], static_cast<DType>(node.which)));
        break;
      case Kind::kOp: values.push_back(builder.apply(node.which, arguments)); break;
    }
  }
  Values results;
  for (const Id output : outputs_) results.push_back(values[output]);
  return results;
}

void Expr::run(Tensors outputs, Tensors inputs, const Options& options) const {
  check_output_count(std::ssize(outputs));
  Builder builder(*machine().kernels);
  core::run(builder, build(builder, inputs), outputs, inputs, options);
}

std::vector<Tensor> Expr::run_new(Tensors inputs, const Options& options) const {
  for (const Tensor* input : inputs) require_host(*input);
  Builder builder(*machine().kernels);
  const Values results = build(builder, inputs);
  const Layout layout = result_layout(inputs);
  std::vector<Tensor> tensors;
  tensors.reserve(results.size());
  TensorList outputs;
  for (const Value result : results)
    outputs.push_back(&tensors.emplace_back(Tensor::allocate(layout, builder.dtype(result))));
  core::run(builder, results, outputs, inputs, options);
  return tensors;
}

SmallVector<DType, 4> Expr::result_dtypes(Tensors inputs) const {
  Builder builder(*machine().kernels);
  SmallVector<DType, 4> dtypes;
  for (const Value result : build(builder, inputs)) dtypes.push_back(builder.dtype(result));
  return dtypes;
}

std::string Expr::explain(Tensors outputs, Tensors inputs, const Options& options) const {
  check_output_count(std::ssize(outputs));
  Builder builder(*machine().kernels);
  return core::explain(builder, build(builder, inputs), outputs, inputs, options);
}

}  // namespace tblob::core
