// Copies, elementwise operations and reductions. On a Variable, the last two record a node.
#include "binding.hpp"

namespace tblob::python {
namespace {

void refuse_options(nb::handle out, bool saturate, int threads) {
  if (!out.is_none() || saturate || threads != 0) {
    raise(PyExc_TypeError,
          "an operation on a Variable takes no out, saturate or threads: give them to the Graph");
  }
}

nb::object apply_to_any(tb_op op, nb::handle inputs, nb::handle out, bool saturate, int threads) {
  const auto items = nb::borrow<nb::tuple>(inputs);
  for (const nb::handle item : items) {
    if (inside<Variable>(item) == nullptr) continue;
    refuse_options(out, saturate, threads);
    return record(op, items);
  }
  return apply_to_tensors(op, tensors_of(items), out, result_options(saturate, threads));
}

template <Array T>
nb::object reduce_any(const T& x, tb_reduction kind, nb::handle axes, nb::handle dtype,
                      bool keepdims, double correction, bool include_initial, nb::handle out,
                      bool saturate, int threads) {
  ReduceOptions how{
      .keepdims = keepdims, .correction = correction, .include_initial = include_initial};
  if (!axes.is_none()) how.axes = read<Axes>(axes);
  if (!dtype.is_none()) how.dtype = read<DType>(dtype);
  if constexpr (std::is_same_v<T, Variable>) {
    refuse_options(out, saturate, threads);
    return box(x.reduce(kind, how));
  } else {
    const Options options = result_options(saturate, threads);
    return write_result(
        out, x.count(), [&](const Tensor& dst) { reduce(kind, dst, x, how, options); },
        [&] { return reduce_new(kind, x, how, options); });
  }
}

}  // namespace

nb::object apply_to_tensors(tb_op op, const Operands& inputs, nb::handle out,
                            const Options& options) {
  return write_result(
      out, elements_of(inputs), [&](const Tensor& dst) { apply(op, dst, inputs, options); },
      [&] { return apply_new(op, inputs, options); });
}

nb::object record(tb_op op, nb::handle inputs) {
  const VariableLock lock;
  return box(Variable::apply(op, variables_of(inputs)));
}

void bind_kernels(nb::module_& module) {
  define(
      module, "find_op",
      +[](const std::string& name) { return detail::ask<tb_op>(tb_op_from_name, name.c_str()); });
  define(module, "apply", apply_to_any);
  define(module, "reduce", reduce_any<Tensor>);
  define(module, "reduce", reduce_any<Variable>);
  define(
      module, "copy", +[](const Tensor& dst, const Tensor& src, bool saturate, int threads) {
        const Unlocked unlocked(dst.count());
        copy(dst, src, {saturate, threads});
      });
}

}  // namespace tblob::python
