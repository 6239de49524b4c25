#include "expressions.hpp"

#include "expr/parser.hpp"

using namespace tblob;
using namespace tblob::capi;

namespace {

Operands described(const tb_expr* expr, const tb_tensor* const* inputs, int32_t count) {
  return {"input", inputs, count, expr != nullptr ? &expr->names : nullptr};
}

/// Reads no further than it takes to know that the text is too long.
std::string_view formula_of(const char* text) {
  return {text, strnlen(&deref(text, "the text"), core::kMaxExpressionLength + 1)};
}

}  // namespace

tb_status tb_expr_parse(const char* text, const char* const* names, int32_t count, tb_expr** out) {
  return give_owned(__func__, {}, out, [&] {
    core::SmallVector<std::string_view, 8> inputs;
    for (const char* name : array_of(names, count, "the names", core::kMaxInputs, TB_ERROR_SYNTAX))
      inputs.push_back(text_of(name, "a name"));
    return new tb_expr{core::parse(formula_of(text), inputs), {inputs.begin(), inputs.end()}};
  });
}

tb_status tb_expr_find_inputs(const char* text, char* buffer, int64_t capacity, int64_t* length) {
  return give_text(__func__, {}, buffer, capacity, length, [&] {
    std::string list;
    for (const std::string_view name : core::find_inputs(formula_of(text)))
      list += detail::concat(list.empty() ? "" : ",", name);
    return list;
  });
}

void tb_expr_release(tb_expr* expr) { delete expr; }

tb_status tb_expr_output_count(const tb_expr* expr, int32_t* out) {
  return give(__func__, {}, out, [&] { return expr_of(expr).output_count(); });
}

tb_status tb_expr_run(const tb_expr* expr, tb_tensor* const* dsts, int32_t dst_count,
                      const tb_tensor* const* inputs, int32_t count, const tb_options* options) {
  return guard(__func__, {{"dst", dsts, dst_count}, described(expr, inputs, count)}, [&] {
    expr_of(expr).run(tensors_of(dsts, dst_count, "dsts"), tensors_of(inputs, count, "the inputs"),
                      options_of(options));
  });
}

tb_status tb_expr_run_new(const tb_expr* expr, const tb_tensor* const* inputs, int32_t count,
                          const tb_options* options, tb_tensor** outs, int32_t out_count) {
  return give_tensors(__func__, {described(expr, inputs, count)}, outs, out_count,
                      expr != nullptr ? expr->parsed.output_count() : 1, [&] {
                        expr_of(expr).check_output_count(out_count);
                        return expr->parsed.run_new(tensors_of(inputs, count, "the inputs"),
                                                    options_of(options));
                      });
}

tb_status tb_expr_result_dtypes(const tb_expr* expr, const tb_tensor* const* inputs, int32_t count,
                                tb_dtype* outs, int32_t out_count) {
  return guard(__func__, {described(expr, inputs, count)}, [&] {
    expr_of(expr).check_output_count(out_count);
    tb_dtype* next = &deref(outs, "outs");
    for (const DType dtype :
         core::Application(expr->parsed, tensors_of(inputs, count, "the inputs")).result_dtypes())
      *next++ = static_cast<tb_dtype>(dtype);
  });
}

tb_status tb_expr_result_shape(const tb_expr* expr, const tb_tensor* const* inputs, int32_t count,
                               int32_t output, int64_t* shape, int32_t capacity, int32_t* ndim) {
  return give(__func__, {described(expr, inputs, count)}, ndim, [&] {
    if (output < 0 || output >= expr_of(expr).output_count())
      fail(TB_ERROR_INDEX, "the expression has no output number ", output);
    const core::TensorList tensors = tensors_of(inputs, count, "the inputs");
    const Layout result = core::Application(expr->parsed, tensors).result_layout(output);
    store_per_axis(result.shape, shape, capacity);
    return result.ndim();
  });
}

tb_status tb_expr_explain(const tb_expr* expr, tb_tensor* const* dsts, int32_t dst_count,
                          const tb_tensor* const* inputs, int32_t count, const tb_options* options,
                          char* buffer, int64_t capacity, int64_t* length) {
  return give_text(__func__, {{"dst", dsts, dst_count}, described(expr, inputs, count)}, buffer,
                   capacity, length, [&] {
                     return expr_of(expr).explain(tensors_of(dsts, dst_count, "dsts"),
                                                  tensors_of(inputs, count, "the inputs"),
                                                  options_of(options));
                   });
}
