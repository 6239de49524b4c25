/// @file
/// Fused formulas, given as text.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tblob/handles/kernels.hpp"

namespace tblob {

/// A parsed expression. Copies share it.
class Expr {
 public:
  /// See tb_expr_parse().
  Expr(const std::string& text, const std::vector<const char*>& names)
      : handle_(detail::ask<tb_expr*>(tb_expr_parse, detail::c_text(text, TB_ERROR_SYNTAX),
                                      names.data(), detail::length_of(names)),
                tb_expr_release) {}

  /// The handle, which stays this object's.
  const tb_expr* get() const { return handle_.get(); }

  /// See tb_expr_run().
  void run(const Operands& dsts, const Operands& inputs, const Options& options = {}) const {
    const tb_options given = detail::to_c(options);
    detail::check(
        tb_expr_run(get(), dsts.data(), dsts.size(), inputs.data(), inputs.size(), &given));
  }
  /// See tb_expr_run_new().
  std::vector<Tensor> run_new(const Operands& inputs, const Options& options = {}) const {
    const tb_options given = detail::to_c(options);
    return detail::ask_tensors(output_count(), tb_expr_run_new, get(), inputs.data(), inputs.size(),
                               &given);
  }
  /// See tb_expr_result_dtypes().
  std::vector<DType> result_dtypes(const Operands& inputs) const {
    std::vector<tb_dtype> flags(detail::to_size(output_count()));
    detail::check(tb_expr_result_dtypes(get(), inputs.data(), inputs.size(), flags.data(),
                                        detail::length_of(flags)));
    std::vector<DType> dtypes(flags.size());
    std::transform(flags.begin(), flags.end(), dtypes.begin(),
                   [](tb_dtype flag) { return static_cast<DType>(flag); });
    return dtypes;
  }
  /// See tb_expr_result_shape().
  Shape result_shape(const Operands& inputs, int output = 0) const {
    Shape extents(TB_MAX_NDIM, 0);
    extents.resize(detail::to_size(detail::ask<std::int32_t>(tb_expr_result_shape, get(),
                                                             inputs.data(), inputs.size(), output,
                                                             extents.data(), TB_MAX_NDIM)));
    return extents;
  }
  /// See tb_expr_explain().
  std::string explain(const Operands& dsts, const Operands& inputs,
                      const Options& options = {}) const {
    const tb_options given = detail::to_c(options);
    return detail::ask_text(tb_expr_explain, get(), dsts.data(), dsts.size(), inputs.data(),
                            inputs.size(), &given);
  }

 private:
  std::int32_t output_count() const {
    return detail::ask<std::int32_t>(tb_expr_output_count, get());
  }

  std::shared_ptr<tb_expr> handle_;
};

}  // namespace tblob
