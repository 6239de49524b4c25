// Copies, elementwise operations and reductions. On a Variable, the last two record a node.
#include "binding.hpp"
#include "fuse/dispatch.hpp"

namespace tblob::python {
namespace {

void refuse_options(nb::handle out, bool saturate, int threads) {
  if (!out.is_none() || saturate || threads != 0) {
    raise(PyExc_TypeError,
          "an operation on a Variable takes no out, saturate or threads: give them to the Graph");
  }
}

/// The real or imaginary part as a view, if it can be one. It is read-only, since a caller who took
/// it for a copy would change the tensor.
Tensor view_of_part(tb_op op, const Tensor& x) {
  const DLDataType dtype = dtype_to_dlpack(x.dtype());
  if (x.ndim() == 0 || x.ndim() == TB_MAX_NDIM || !is_computable(x.dtype()) ||
      (op == TB_OP_IMAG && dtype.code != kDLComplex))
    return {};
  Tensor part = read_only_view(x);
  if (dtype.code == kDLComplex) {
    const DType real = x.dtype() == DType::kComplex64 ? DType::kFloat32 : DType::kFloat64;
    part = part.expand_dims(-1).reinterpret(real).select(-1, op == TB_OP_IMAG ? 1 : 0);
  }
  return x.names().empty() ? part : part.with_names(x.names());
}

nb::object apply_to_any(tb_op op, std::span<PyObject* const> inputs, nb::handle out, bool saturate,
                        int threads) {
  if (std::ranges::any_of(inputs, inside<Variable>)) {
    refuse_options(out, saturate, threads);
    nb::list items;
    for (PyObject* const input : inputs) items.append(nb::handle(input));
    return record(op, items);
  }
  if (out.is_none() && (op == TB_OP_REAL || op == TB_OP_IMAG) && inputs.size() == 1) {
    if (Tensor part = view_of_part(op, require_tensor(inputs[0])); part.get() != nullptr)
      return box(std::move(part));
  }
  if (out.is_none() && !saturate && threads == 0 &&
      std::ranges::any_of(inputs, fuse::is_stand_in)) {
    if (nb::object recorded = fuse::record_own(op, inputs)) return recorded;
  }
  const Options options = result_options(saturate, threads);
  switch (inputs.size()) {
    case 1: return apply_to_tensors(op, {input_of(inputs[0])}, out, options);
    case 2: return apply_to_tensors(op, {input_of(inputs[0]), input_of(inputs[1])}, out, options);
    default:
      return apply_to_tensors(op, {input_of(inputs[0]), input_of(inputs[1]), input_of(inputs[2])},
                              out, options);
  }
}

/// The state of a module that stands behind one function. With a module as its `self`, a compiled
/// function is named and pickled as a plain one.
struct Operation {
  PyMethodDef method;
  tb_op op;
  std::int32_t inputs;
};

PyObject* call_operation(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                         PyObject* keywords) {
  return from_slot([&] {
    const auto& [method, op, inputs] = *static_cast<const Operation*>(PyModule_GetState(self));
    if (count != inputs) {
      raise(PyExc_TypeError, method.ml_name, "() takes ", inputs, " and not ", count,
            " inputs; an output goes by out=");
    }
    nb::handle out = Py_None;
    bool saturate = false;
    int threads = 0;
    for (Py_ssize_t i = 0; keywords != nullptr && i < Py_SIZE(keywords); ++i) {
      const std::string keyword = text_of(PyTuple_GET_ITEM(keywords, i));
      const nb::handle value = arguments[count + i];
      if (keyword == "out") {
        out = value;
      } else if (keyword == "saturate") {
        saturate = read<bool>(value);
      } else if (keyword == "threads") {
        threads = read<int>(value);
      } else {
        raise(PyExc_TypeError, method.ml_name, "() got an unexpected keyword argument '", keyword,
              "'");
      }
    }
    return apply_to_any(op, std::span(arguments, count), out, saturate, threads);
  });
}

/// The public function of an operation. One written in Python would double the time of a small
/// call.
nb::object make_operation(nb::handle name, nb::handle doc) {
  static PyModuleDef definition{PyModuleDef_HEAD_INIT,
                                "tblob",
                                nullptr,
                                sizeof(Operation),
                                nullptr,
                                nullptr,
                                nullptr,
                                nullptr,
                                nullptr};
  const nb::object holder = checked(PyModule_Create(&definition));
  holder.attr("texts") = nb::make_tuple(name, doc);
  const char* const spelled = nb::borrow<nb::str>(name).c_str();
  auto* const operation = new (PyModule_GetState(holder.ptr()))
      Operation{{spelled, as_method(call_operation), METH_FASTCALL | METH_KEYWORDS,
                 nb::borrow<nb::str>(doc).c_str()},
                detail::ask<tb_op>(tb_op_from_name, spelled),
                0};
  detail::ask<std::int32_t>(tb_op_arity, operation->op, &operation->inputs);
  return checked(PyCFunction_NewEx(&operation->method, holder.ptr(), nb::str("tblob").ptr()));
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
    return box(x.reduce(Reduction{kind}, how));
  } else {
    Options options = result_options(saturate, threads);
    options.keep_order = kind == TB_REDUCE_CUMULATIVE_SUM || kind == TB_REDUCE_CUMULATIVE_PROD;
    return write_result(
        out, x.count(), [&](const Tensor& dst) { reduce(Reduction{kind}, dst, x, how, options); },
        [&] { return reduce_new(Reduction{kind}, x, how, options); });
  }
}

}  // namespace

nb::object apply_to_tensors(tb_op op, const Operands& inputs, nb::handle out,
                            const Options& options) {
  return write_result(
      out, elements_of(inputs), [&](const Tensor& dst) { apply(Op{op}, dst, inputs, options); },
      [&] { return apply_new(Op{op}, inputs, options); });
}

nb::object record(tb_op op, nb::handle inputs) {
  const VariableLock lock;
  return box(Variable::apply(Op{op}, variables_of(inputs)));
}

void bind_kernels(nb::module_& module) {
  define(
      module, "find_op",
      +[](const std::string& name) { return detail::ask<tb_op>(tb_op_from_name, name.c_str()); });
  define(
      module, "op_names", +[] {
        nb::list names;
        for (tb_op op = 0; op < tb_op_count(); ++op)
          names.append(detail::ask<const char*>(tb_op_name, op));
        return nb::tuple(names);
      });
  define(module, "make_operation", make_operation);
  define(
      module, "apply",
      +[](tb_op op, nb::handle inputs, nb::handle out, bool saturate, int threads) {
        return apply_to_any(op, items_of(inputs), out, saturate, threads);
      });
  define(module, "reduce", reduce_any<Tensor>);
  define(module, "reduce", reduce_any<Variable>);
  define(
      module, "copy", +[](const Tensor& dst, const Tensor& src, bool saturate, int threads) {
        const Unlocked unlocked(dst.count());
        copy(dst, src, {saturate, threads});
      });
}

}  // namespace tblob::python
