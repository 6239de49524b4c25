// The module's functions: creation, copies, operations and expressions.
#include <map>

#include "binding.hpp"

namespace tblob::python {
namespace {

/// Parsing takes longer than a small run. The GIL guards the cache.
Expr parse_cached(const std::string& text, const nb::kwargs& inputs) {
  constexpr std::size_t kMostCached = 256;
  static std::map<std::vector<std::string>, Expr> cache;
  std::vector<std::string> key{text};
  for (const auto& input : inputs) key.push_back(nb::cast<std::string>(input.first));
  if (const auto found = cache.find(key); found != cache.end()) return found->second;
  std::vector<const char*> names;
  for (const std::string& part : key) {
    if (part.find('\0') != std::string::npos)
      detail::fail(TB_ERROR_SYNTAX, "the expression or a name holds a NUL");
    if (&part != key.data()) names.push_back(part.c_str());
  }
  if (cache.size() == kMostCached) cache.clear();
  return cache.emplace(key, Expr(text, names)).first->second;
}

std::vector<Tensor> outputs_of(nb::handle out) {
  return nb::isinstance<nb::tuple>(out) ? tensors_of(out) : std::vector{require_tensor(out)};
}

nb::object evaluate(const std::string& text, nb::handle out, bool saturate, int threads,
                    const nb::kwargs& named) {
  const Expr expr = parse_cached(text, named);
  const std::vector<Tensor> inputs = tensors_of(named.values());
  std::vector<Tensor> outputs = out.is_none() ? std::vector<Tensor>() : outputs_of(out);
  {
    const Unlocked unlocked(inputs, outputs.empty() ? nullptr : outputs.data());
    if (out.is_none()) {
      outputs = expr.run_new(inputs, {saturate, threads});
    } else {
      expr.run(outputs, inputs, {saturate, threads});
    }
  }
  if (!out.is_none()) return nb::borrow(out);
  return outputs.size() == 1 ? nb::cast(outputs[0]) : nb::tuple(nb::cast(outputs));
}

void bind_operation(nb::module_& module, tb_op op) {
  const char* name = detail::ask<const char*>(tb_op_name, op);
  std::int32_t least = 0;
  const auto most = detail::ask<std::int32_t>(tb_op_arity, op, &least);
  std::string signature = detail::concat("def ", name, "(");
  for (int i = 0; i < most; ++i)
    signature += detail::concat("x", i + 1, ": _Operand", i < least ? ", " : " = ..., ");
  signature +=
      "/, *, out: _Operand | None = None, saturate: bool = False, threads: int = 0) -> Tensor";
  const auto run = [=](const nb::args& inputs, nb::handle out, bool saturate, int threads) {
    if (inputs.size() < static_cast<std::size_t>(least) ||
        inputs.size() > static_cast<std::size_t>(most)) {
      nb::raise_type_error("%s() cannot take %d inputs", name, static_cast<int>(inputs.size()));
    }
    const Tensor output = out.is_none() ? Tensor() : require_tensor(out);
    return run_op(op, tensors_of(inputs), out.is_none() ? nullptr : &output, {saturate, threads});
  };
  module.def(name, run, "inputs"_a, "out"_a = nb::none(), "saturate"_a = false, "threads"_a = 0,
             nb::sig(signature.c_str()),
             "An elementwise operation, into `out` or into a new tensor.");
}

void bind_creation(nb::module_& module) {
  module.def(
      "from_dlpack",
      [](const Operand& x, std::optional<bool> copy) {
        return copy.value_or(false) ? x.tensor.clone() : x.tensor;
      },
      "x"_a, nb::kw_only(), "copy"_a = nb::none(),
      "A Tensor that shares the memory of any DLPack producer.");
  module.def(
      "empty",
      [](const Shape& shape, nb::handle dtype, const std::string& order) {
        return Tensor::empty(shape, to_dtype(dtype), to_order(order));
      },
      "shape"_a, "dtype"_a = "float32", "order"_a = "C");
  module.def(
      "zeros",
      [](const Shape& shape, nb::handle dtype, const std::string& order) {
        return Tensor::zeros(shape, to_dtype(dtype), to_order(order));
      },
      "shape"_a, "dtype"_a = "float32", "order"_a = "C");
  module.def(
      "full",
      [](const Shape& shape, const Operand& value, nb::handle dtype, const std::string& order) {
        Tensor result =
            Tensor::empty(shape, to_dtype(dtype, value.tensor.dtype()), to_order(order));
        copy(result, value.tensor);
        return result;
      },
      "shape"_a, "value"_a, "dtype"_a = nb::none(), "order"_a = "C");
  module.def(
      "arange",
      [](std::int64_t start, std::optional<std::int64_t> stop, std::int64_t step,
         nb::handle dtype) {
        return Tensor::arange<std::int64_t>(stop ? start : 0, stop.value_or(start), step,
                                            to_dtype(dtype, DType::kInt64));
      },
      "start"_a, "stop"_a = nb::none(), "step"_a = 1, "dtype"_a = nb::none());
  module.def(
      "arange",
      [](double start, std::optional<double> stop, double step, nb::handle dtype) {
        return Tensor::arange(stop ? start : 0, stop.value_or(start), step,
                              to_dtype(dtype, DType::kFloat64));
      },
      "start"_a, "stop"_a = nb::none(), "step"_a = 1, "dtype"_a = nb::none());
  for (const bool adds_axis : {false, true}) {
    module.def(
        adds_axis ? "stack" : "concat",
        [=](const nb::typed<nb::iterable, Operand>& objects, int axis) {
          return join(objects, axis, adds_axis);
        },
        "tensors"_a, "axis"_a = 0);
  }
}

}  // namespace

Tensor run_op(tb_op op, const Operands& inputs, const Tensor* out, const Options& options) {
  const Unlocked unlocked(inputs, out);
  if (out == nullptr) return apply_new(op, inputs, options);
  apply(op, *out, inputs, options);
  return *out;
}

void bind_functions(nb::module_& module) {
  bind_creation(module);
  for (tb_op op = 0; op < tb_op_count(); ++op) bind_operation(module, op);
  module.def(
      "copy",
      [](const Operand& dst, const Operand& src, bool saturate, int threads) {
        const Unlocked unlocked({dst.tensor});
        copy(dst.tensor, src.tensor, {saturate, threads});
      },
      "dst"_a, "src"_a, nb::kw_only(), "saturate"_a = false, "threads"_a = 0,
      "Copies src into dst, broadcasting and casting it.");
  module.def("evaluate", evaluate, nb::arg(), nb::kw_only(), "out"_a = nb::none(),
             "saturate"_a = false, "threads"_a = 0, "inputs"_a,
             nb::sig("def evaluate(text: str, /, *, out: _Operand | tuple[_Operand, ...] | None = "
                     "None, saturate: bool = False, "
                     "threads: int = 0, **inputs: _Operand) -> Any"),
             "Computes an expression over the named inputs in one pass. Returns `out`, a Tensor, "
             "or a tuple for several outputs.");
  module.def(
      "explain",
      [](const std::string& text, nb::handle out, const nb::kwargs& named) {
        return parse_cached(text, named).explain(outputs_of(out), tensors_of(named.values()));
      },
      nb::arg(), nb::kw_only(), "out"_a, "inputs"_a,
      nb::sig("def explain(text: str, /, *, out: _Operand | tuple[_Operand, ...], **inputs: "
              "_Operand) -> str"),
      "The plan that evaluate() would follow.");
  module.def(
      "set_num_threads", [](int count) { detail::check(tb_set_num_threads(count)); }, "count"_a,
      "0 restores the default.");
  module.def("get_num_threads", tb_get_num_threads);
  module.def(
      "set_reuse_limit", [](std::int64_t bytes) { detail::check(tb_set_reuse_limit(bytes)); },
      "bytes"_a,
      "Sets how many bytes of freed tensors are kept for new ones. It starts at 512 MiB, and 0 "
      "turns reuse off.");
  module.def("isa", tb_isa, "The instruction set in use.");
  module.attr("__version__") = tb_version();
}

}  // namespace tblob::python
