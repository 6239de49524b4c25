// Parsed expressions and compiled graphs.
#include "binding.hpp"

namespace tblob::python {
namespace {

Expr parse(const std::string& text, nb::handle names) {
  std::vector<std::string> kept;
  for (const nb::handle name : names) kept.push_back(text_of(name));
  std::vector<const char*> pointers(kept.size());
  std::transform(kept.begin(), kept.end(), pointers.begin(),
                 [](const std::string& name) { return detail::c_text(name, TB_ERROR_SYNTAX); });
  return {text, pointers};
}

std::vector<Tensor> outputs_of(nb::handle out) {
  if (!nb::isinstance<nb::tuple>(out)) return {require_output(out)};
  std::vector<Tensor> outputs;
  for (const nb::handle one : out) outputs.push_back(require_output(one));
  return outputs;
}

/// Returns `out`, a new Tensor, or a tuple of them. `elements` is a least count for Unlocked.
template <class Program>
nb::object run(const Program& program, nb::handle operands, std::int64_t elements, nb::handle out,
               bool saturate, int threads) {
  const std::vector<Tensor> inputs = tensors_of(operands);
  std::vector<Tensor> outputs = out.is_none() ? std::vector<Tensor>() : outputs_of(out);
  for (const Tensor& output : outputs) elements = std::max(elements, output.count());
  {
    const Unlocked unlocked(std::max(elements, elements_of(inputs)));
    if (out.is_none()) {
      outputs = program.run_new(inputs, {saturate, threads});
    } else {
      program.run(outputs, inputs, result_options(saturate, threads));
    }
  }
  if (!out.is_none()) return nb::borrow(out);
  if (outputs.size() == 1) return box_result(outputs[0]);
  nb::list results;
  for (const Tensor& output : outputs) results.append(box_result(output));
  return nb::tuple(results);
}

}  // namespace

void bind_programs(nb::module_& module) {
  const nb::class_<Expr> expr(module, "Expr");
  define(module, "parse", parse);
  define(
      module, "find_inputs", +[](const std::string& text) {
        return detail::ask_text(tb_expr_find_inputs, detail::c_text(text, TB_ERROR_SYNTAX));
      });
  define(module, "run", run<Expr>);
  define(
      module, "explain",
      +[](const Expr& parsed, nb::handle inputs, nb::handle out, bool saturate, int threads) {
        return parsed.explain(outputs_of(out), tensors_of(inputs),
                              result_options(saturate, threads));
      });

  define(
      module, "record", +[](const Expr& parsed, nb::handle inputs) {
        const VariableLock lock;
        nb::list outputs;
        for (Variable& output : Variable::record(parsed, variables_of(inputs)))
          outputs.append(box(std::move(output)));
        return outputs;
      });

  const nb::class_<Graph> graph(module, "Graph");
  define(
      module, "compile", +[](nb::handle inputs, nb::handle outputs) {
        const VariableLock lock;
        return Graph(variables_of(inputs), variables_of(outputs));
      });
  define(module, "run", run<Graph>);
  define(
      module, "list_graph", +[](const Graph& compiled, bool as_dot) {
        return as_dot ? compiled.format_dot() : compiled.format();
      });
}

}  // namespace tblob::python
