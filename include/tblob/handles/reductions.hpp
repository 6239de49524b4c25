/// @file
/// Reductions and scans on Tensor.
#pragma once

#include <optional>
#include <string>

#include "tblob/handles/kernels.hpp"

namespace tblob {

/// What a reduction takes beside its input: see #tb_reduce_options.
struct ReduceOptions {
  std::optional<Axes> axes{};    ///< By position. With neither these nor names, it takes all.
  Names names{};                 ///< The axes by name.
  bool keepdims = false;         ///< The reduced axes stay, with extent 1.
  double correction = 0;         ///< For var and std.
  std::optional<DType> dtype{};  ///< The dtype to compute in.
  bool include_initial = false;  ///< For scans.
  Tensor where{};                ///< Which elements count. No tensor means all.
  Tensor initial{};              ///< One more element, if it is a tensor.
};

namespace detail {

/// Returns `call(options)`, for the same options in C.
template <class Call>
auto with_c_options(const ReduceOptions& how, Call call) {
  const std::string names = to_string(how.names);
  const tb_dtype dtype = how.dtype ? static_cast<tb_dtype>(*how.dtype) : TB_DTYPE_AUTO;
  const tb_reduce_options given{sizeof(given),
                                how.axes ? how.axes->data() : nullptr,
                                names.empty() ? nullptr : names.c_str(),
                                &dtype,
                                how.correction,
                                how.axes ? length_of(*how.axes) : 0,
                                how.keepdims ? 1 : 0,
                                how.include_initial ? 1 : 0,
                                0,
                                how.where.get(),
                                how.initial.get(),
                                0};
  return call(&given);
}

}  // namespace detail

/// See tb_reduce().
inline void reduce(Reduction reduction, const Tensor& dst, const Tensor& x,
                   const ReduceOptions& how = {}, const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  detail::with_c_options(how, [&](const tb_reduce_options* c_how) {
    detail::check(tb_reduce(reduction, dst.get(), x.get(), c_how, &given));
  });
}

/// See tb_reduce_new().
inline Tensor reduce_new(Reduction reduction, const Tensor& x, const ReduceOptions& how = {},
                         const Options& options = {}) {
  return detail::with_c_options(how, [&](const tb_reduce_options* c_how) {
    return detail::ask_new(options, tb_reduce_new, reduction, x.get(), c_how);
  });
}

}  // namespace tblob
