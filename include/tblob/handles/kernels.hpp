/// @file
/// Copies, elementwise operations and joins on Tensor.
#pragma once

#include <vector>

#include "tblob/handles/operands.hpp"

namespace tblob {

/// How to run a kernel: see #tb_options.
struct Options {
  bool saturate = false;    ///< The cast to the output clamps where it would wrap or overflow.
  int threads = 0;          ///< The most threads to use; 0 means the default.
  bool same_kind = false;   ///< That cast is refused if it goes to a lower kind, as in NumPy.
  bool keep_order = false;  ///< A new result has the memory order that its inputs share.
  const tb_pool* pool = nullptr;  ///< Whose threads to use: see Pool.
};

namespace detail {

inline tb_options to_c(const Options& options) {
  return {sizeof(tb_options),        options.saturate ? 1 : 0,   options.threads, nullptr,
          options.same_kind ? 1 : 0, options.keep_order ? 1 : 0, options.pool};
}

/// Calls a C function whose last arguments are the options and a new tensor.
template <class Function, class... Arguments>
Tensor ask_new(const Options& options, Function function, Arguments... arguments) {
  const tb_options given = to_c(options);
  return Tensor::adopt(ask<tb_tensor*>(function, arguments..., &given));
}

/// Calls a C function whose last arguments are an array for `count` new tensors, and that count.
template <class Function, class... Arguments>
std::vector<Tensor> ask_tensors(std::int32_t count, Function function, Arguments... arguments) {
  std::vector<tb_tensor*> handles(to_size(count));
  std::vector<Tensor> tensors(handles.size());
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
inline void apply(Op op, const Tensor& dst, const Operands& inputs, const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  detail::check(tb_apply(op, dst.get(), inputs.data(), inputs.size(), &given));
}

/// See tb_apply_new().
inline Tensor apply_new(Op op, const Operands& inputs, const Options& options = {}) {
  return detail::ask_new(options, tb_apply_new, op, inputs.data(), inputs.size());
}

/// See tb_result_dtype().
inline DType result_dtype(Op op, const Operands& inputs) {
  return static_cast<DType>(
      detail::ask<tb_dtype>(tb_result_dtype, op, inputs.data(), inputs.size()));
}

/// See tb_concat().
inline Tensor concat(const Operands& inputs, int axis = 0, const Options& options = {}) {
  return detail::ask_new(options, tb_concat, inputs.data(), inputs.size(), axis);
}

/// See tb_stack().
inline Tensor stack(const Operands& inputs, int axis = 0, const Options& options = {}) {
  return detail::ask_new(options, tb_stack, inputs.data(), inputs.size(), axis);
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

}  // namespace tblob
