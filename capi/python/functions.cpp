// The module's functions that compute: copies, operations and expressions.
#include <map>

#include "binding.hpp"

namespace tblob::python {
namespace {

struct Parsed {
  Expr expr;
  std::string warning;  ///< Of inputs that the text does not use.
};

Parsed parse(const std::vector<std::string>& text_and_names) {
  const nb::tuple read(call_python("tblob._text", "read", text_and_names));
  const auto parts = nb::cast<std::vector<std::string>>(read[0]);
  std::vector<const char*> names;
  for (const std::string& name : std::span(parts).subspan(1))
    names.push_back(detail::c_text(name, TB_ERROR_SYNTAX));
  return {Expr(parts[0], names), nb::cast<std::string>(read[1])};
}

/// Parsing takes longer than a small run. The GIL guards the cache.
Expr parse_cached(const std::string& text, const nb::kwargs& inputs) {
  constexpr std::size_t kMostCached = 256;
  static std::map<std::vector<std::string>, Parsed> cache;
  std::vector<std::string> key{text};
  for (const auto& input : inputs) key.push_back(nb::cast<std::string>(input.first));
  auto found = cache.find(key);
  if (found == cache.end()) {
    Parsed parsed = parse(key);
    if (cache.size() >= kMostCached) cache.clear();
    found = cache.emplace(key, std::move(parsed)).first;
  }
  const auto [expr, warning] = found->second;
  if (!warning.empty()) warn(warning);
  return expr;
}

std::vector<Tensor> outputs_of(nb::handle out) {
  if (!nb::isinstance<nb::tuple>(out)) return {require_output(out)};
  std::vector<Tensor> outputs;
  for (const nb::handle one : out) outputs.push_back(require_output(one));
  return outputs;
}

nb::object evaluate(const std::string& text, nb::handle out, bool saturate, int threads,
                    const nb::kwargs& named) {
  const Expr expr = parse_cached(text, named);
  const std::vector<Tensor> inputs = tensors_of(named.values());
  std::vector<Tensor> outputs = out.is_none() ? std::vector<Tensor>() : outputs_of(out);
  {
    const Unlocked unlocked(elements_of(inputs, outputs.empty() ? nullptr : outputs.data()));
    if (out.is_none()) {
      outputs = expr.run_new(inputs, {saturate, threads});
    } else {
      expr.run(outputs, inputs, {saturate, threads});
    }
  }
  if (!out.is_none()) return nb::borrow(out);
  return outputs.size() == 1 ? nb::cast(outputs[0]) : nb::tuple(nb::cast(outputs));
}

std::string signature_of(const char* name, const std::string& parameters) {
  return detail::concat(
      "def ", name, "(", parameters,
      "*, out: _Operand | None = None, saturate: bool = False, threads: int = 0) -> Tensor");
}

nb::object run_into(tb_op op, const Operands& inputs, nb::handle out, const Options& options) {
  const Tensor output = out.is_none() ? Tensor() : require_output(out);
  return result_in(out, run_op(op, inputs, out.is_none() ? nullptr : &output, options));
}

/// `run` takes the inputs that `arguments` name, and then out, saturate and threads.
template <class Run, class... Arguments>
void bind(nb::module_& module, const char* name, const std::string& parameters, const Run& run,
          Arguments... arguments) {
  module.def(name, run, arguments..., "out"_a = nb::none(), "saturate"_a = false, "threads"_a = 0,
             nb::sig(signature_of(name, parameters).c_str()),
             "An elementwise operation, into `out` or into a new tensor.");
}

nb::object clip(const Operand& x, nb::handle low, nb::handle high, nb::handle out, bool saturate,
                int threads) {
  const Tensor lower = low.is_none() ? x.tensor : require_tensor(low);
  const Tensor upper = high.is_none() ? x.tensor : require_tensor(high);
  const Operands inputs{x.tensor, lower, upper};
  if (!low.is_none() && !high.is_none())
    return run_into(TB_OP_CLIP, inputs, out, {saturate, threads});
  static const std::array kOneSided{Expr("x", {"x", "a", "b"}),
                                    Expr("clip(x, min=a)", {"x", "a", "b"}),
                                    Expr("clip(x, max=b)", {"x", "a", "b"})};
  const Expr& expr = kOneSided[(low.is_none() ? 0 : 1) + (high.is_none() ? 0 : 2)];
  Tensor output = out.is_none() ? Tensor() : require_output(out);
  {
    const Unlocked unlocked(elements_of(inputs, out.is_none() ? nullptr : &output));
    if (output.get() == nullptr) {
      output = expr.run_new(inputs, {saturate, threads})[0];
    } else {
      expr.run({output}, inputs, {saturate, threads});
    }
  }
  return result_in(out, output);
}

void bind_operation(nb::module_& module, tb_op op) {
  const char* name = detail::ask<const char*>(tb_op_name, op);
  const auto with_one = [op](const Operand& x, const Operand& a, nb::handle out, bool saturate,
                             int threads) {
    return run_into(op, {x.tensor, a.tensor}, out, {saturate, threads});
  };
  const auto with_two = [op](const Operand& x, const Operand& a, const Operand& b, nb::handle out,
                             bool saturate, int threads) {
    return run_into(op, {x.tensor, a.tensor, b.tensor}, out, {saturate, threads});
  };
  switch (op) {
    case TB_OP_CLIP:
      return bind(module, name,
                  "x: _Operand, /, min: _Operand | None = None, max: _Operand | None = None, ",
                  clip, nb::arg(), "min"_a = nb::none(), "max"_a = nb::none(), nb::kw_only());
    case TB_OP_LEAKY_RELU:
      return bind(module, name, "x: _Operand, /, slope: _Operand = 0.01, ", with_one, nb::arg(),
                  "slope"_a = 0.01, nb::kw_only());
    case TB_OP_ELU:
      return bind(module, name, "x: _Operand, /, alpha: _Operand = 1.0, ", with_one, nb::arg(),
                  "alpha"_a = 1.0, nb::kw_only());
    case TB_OP_SOFTPLUS:
      return bind(module, name,
                  "x: _Operand, /, beta: _Operand = 1.0, threshold: _Operand = 20.0, ", with_two,
                  nb::arg(), "beta"_a = 1.0, "threshold"_a = 20.0, nb::kw_only());
    default: break;
  }
  std::int32_t least = 0;
  const auto count = detail::ask<std::int32_t>(tb_op_arity, op, &least);
  std::string parameters;
  for (int i = 0; i < count; ++i) parameters += detail::concat("x", i + 1, ": _Operand, ");
  const auto run = [=](const nb::args& inputs, nb::handle out, bool saturate, int threads) {
    if (inputs.size() != static_cast<std::size_t>(count))
      nb::raise_type_error("%s() cannot take %d inputs", name, static_cast<int>(inputs.size()));
    return run_into(op, tensors_of(inputs), out, {saturate, threads});
  };
  bind(module, name, parameters + "/, ", run, "inputs"_a);
}

}  // namespace

Tensor run_op(tb_op op, const Operands& inputs, const Tensor* out, const Options& options) {
  const Unlocked unlocked(elements_of(inputs, out));
  if (out == nullptr) return apply_new(op, inputs, options);
  apply(op, *out, inputs, options);
  return *out;
}

void bind_functions(nb::module_& module) {
  for (tb_op op = 0; op < tb_op_count(); ++op) bind_operation(module, op);
  module.def(
      "copy",
      [](nb::handle dst, const Operand& src, bool saturate, int threads) {
        const Tensor output = require_output(dst);
        const Unlocked unlocked(output.count());
        copy(output, src.tensor, {saturate, threads});
      },
      "dst"_a, "src"_a, nb::kw_only(), "saturate"_a = false, "threads"_a = 0,
      nb::sig("def copy(dst: _Operand, src: _Operand, *, saturate: bool = False, threads: int = 0) "
              "-> None"),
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
