#include "ops/elementwise.hpp"

#include "kernels/machine.hpp"
#include "ops/shortcut.hpp"

namespace tblob::core {
namespace {

// Apart from apply(), so that the shortcut does not pay for this stack frame.
[[gnu::noinline]] void apply_planned(tb_op op, const Tensor& output, Tensors inputs,
                                     const Options& options) {
  Builder builder(*machine().kernels);
  run(builder, {builder.apply(op, bind_inputs(builder, inputs))}, TensorList{&output}, inputs,
      options);
}

}  // namespace

void apply(tb_op op, const Tensor& output, Tensors inputs, const Options& options) {
  if (!try_shortcut(op_info(op).op, output, inputs, options))
    apply_planned(op, output, inputs, options);
}

DType result_dtype(tb_op op, Tensors inputs) {
  if (const OpKernel direct = find_direct_kernel(op_info(op).op, inputs); direct.run != nullptr)
    return direct.result;
  Builder builder(*machine().kernels);
  return builder.dtype(builder.apply(op, bind_inputs(builder, inputs)));
}

Tensor apply_new(tb_op op, Tensors inputs, const Options& options) {
  for (const Tensor* input : inputs) require_host(*input);
  const DType dtype = result_dtype(op, inputs);
  Tensor output = Tensor::allocate(result_layout(inputs), dtype);
  apply(op, output, inputs, options);
  return output;
}

void map(const CallerKernel& kernel, const Tensor& output, Tensors inputs, const Options& options) {
  Builder builder(*machine().kernels);
  Values values = bind_inputs(builder, inputs);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = builder.cast(values[i], kernel.inputs[i]);
  run(builder, {builder.call(kernel.function, kernel.context, values, kernel.result)},
      TensorList{&output}, inputs, options);
}

}  // namespace tblob::core
