/// @file
/// Kernels and fused expressions on Tensor.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tblob/tensor.hpp"

namespace tblob {

/// How to run a kernel: see #tb_options.
struct Options {
  bool saturate = false;  ///< The cast to the output clamps where it would wrap or overflow.
  int threads = 0;        ///< The most threads to use; 0 means the default.
};

/// The operands of a call, from braces or a vector. It borrows them for that call alone.
class Operands {
 public:
  /// From a list in braces.
  Operands(std::initializer_list<Tensor> tensors) { add(tensors); }
  /// From a vector.
  Operands(const std::vector<Tensor>& tensors) { add(tensors); }

  /// The handles.
  tb_tensor* const* data() const { return handles_.data(); }
  /// How many there are.
  std::int32_t size() const { return detail::length_of(handles_); }

 private:
  template <class List>
  void add(const List& tensors) {
    for (const Tensor& tensor : tensors) handles_.push_back(tensor.get());
  }

  detail::SmallVector<tb_tensor*, 8> handles_;
};

namespace detail {

inline tb_options to_c(const Options& options) {
  return {sizeof(tb_options), options.saturate ? 1 : 0, options.threads, nullptr};
}

/// Calls a C function whose last arguments are an array for `count` new tensors, and that count.
template <class Function, class... Arguments>
std::vector<Tensor> ask_tensors(std::int32_t count, Function function, Arguments... arguments) {
  std::vector<tb_tensor*> handles(count);
  std::vector<Tensor> tensors(count);
  check(function(arguments..., handles.data(), count));
  std::transform(handles.begin(), handles.end(), tensors.begin(), Tensor::adopt);
  return tensors;
}

}  // namespace detail

/// See tb_copy().
inline void copy(const Tensor& dst, const Tensor& src, const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  detail::check(tb_copy(dst.get(), src.get(), &given));
}

/// See tb_apply().
inline void apply(tb_op op, const Tensor& dst, const Operands& inputs,
                  const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  detail::check(tb_apply(op, dst.get(), inputs.data(), inputs.size(), &given));
}

/// See tb_apply_new().
inline Tensor apply_new(tb_op op, const Operands& inputs, const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  return Tensor::adopt(
      detail::ask<tb_tensor*>(tb_apply_new, op, inputs.data(), inputs.size(), &given));
}

/// See tb_result_dtype().
inline DType result_dtype(tb_op op, const Operands& inputs) {
  return static_cast<DType>(
      detail::ask<tb_dtype>(tb_result_dtype, op, inputs.data(), inputs.size()));
}

/// See tb_concat().
inline Tensor concat(const Operands& inputs, int axis = 0, const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  return Tensor::adopt(
      detail::ask<tb_tensor*>(tb_concat, inputs.data(), inputs.size(), axis, &given));
}

/// See tb_stack().
inline Tensor stack(const Operands& inputs, int axis = 0, const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  return Tensor::adopt(
      detail::ask<tb_tensor*>(tb_stack, inputs.data(), inputs.size(), axis, &given));
}

/// See tb_concat_into().
inline void concat_into(const Tensor& dst, const Operands& inputs, int axis = 0,
                        const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  detail::check(tb_concat_into(dst.get(), inputs.data(), inputs.size(), axis, &given));
}

/// See tb_stack_into().
inline void stack_into(const Tensor& dst, const Operands& inputs, int axis = 0,
                       const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  detail::check(tb_stack_into(dst.get(), inputs.data(), inputs.size(), axis, &given));
}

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
    return detail::ask_tensors(detail::ask<std::int32_t>(tb_expr_output_count, get()),
                               tb_expr_run_new, get(), inputs.data(), inputs.size(), &given);
  }
  /// See tb_expr_result_dtypes().
  std::vector<DType> result_dtypes(const Operands& inputs) const {
    std::vector<tb_dtype> flags(detail::ask<std::int32_t>(tb_expr_output_count, get()));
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
    extents.resize(detail::ask<std::int32_t>(tb_expr_result_shape, get(), inputs.data(),
                                             inputs.size(), output, extents.data(), TB_MAX_NDIM));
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
  std::shared_ptr<tb_expr> handle_;
};

}  // namespace tblob
