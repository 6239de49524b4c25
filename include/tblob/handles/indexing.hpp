/// @file
/// Indices, masks and padding on Tensor.
#pragma once

#include "tblob/handles/kernels.hpp"

namespace tblob {

/// What surrounds a tensor: see tb_pad().
struct Padding {
  Shape before;                    ///< A width for each axis.
  Shape after;                     ///< A width for each axis.
  PadMode mode = TB_PAD_CONSTANT;  ///< What fills the borders.
  Tensor value{};                  ///< For the constant mode. No tensor means 0.
};

namespace detail {

inline std::int32_t rank_of(const Padding& padding) {
  if (padding.before.size() != padding.after.size())
    fail(TB_ERROR_SHAPE, "the widths ", padding.before, " and ", padding.after, " differ in rank");
  return length_of(padding.before);
}

}  // namespace detail

/// See tb_take().
inline void take(const Tensor& dst, const Tensor& x, const Tensor& indices, int axis,
                 IndexFlags flags = {}, const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  detail::check(tb_take(dst.get(), x.get(), indices.get(), axis, flags, &given));
}

/// See tb_take_new().
inline Tensor take_new(const Tensor& x, const Tensor& indices, int axis, IndexFlags flags = {},
                       const Options& options = {}) {
  return detail::ask_new(options, tb_take_new, x.get(), indices.get(), axis, flags);
}

/// See tb_put().
inline void put(const Tensor& dst, const Tensor& indices, const Tensor& values, int axis,
                IndexFlags flags = {}, const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  detail::check(tb_put(dst.get(), indices.get(), values.get(), axis, flags, &given));
}

/// See tb_take_at().
inline Tensor take_at(const Tensor& x, const Operands& arrays, int axis = 0, IndexFlags flags = {},
                      const Options& options = {}) {
  return detail::ask_new(options, tb_take_at, x.get(), arrays.data(), arrays.size(), axis, flags);
}

/// See tb_put_at().
inline void put_at(const Tensor& dst, const Operands& arrays, const Tensor& values, int axis = 0,
                   IndexFlags flags = {}, const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  detail::check(
      tb_put_at(dst.get(), arrays.data(), arrays.size(), values.get(), axis, flags, &given));
}

/// See tb_compress().
inline Tensor compress(const Tensor& x, const Tensor& mask, int axis = 0,
                       const Options& options = {}) {
  return detail::ask_new(options, tb_compress, x.get(), mask.get(), axis);
}

/// See tb_nonzero().
inline Tensor nonzero(const Tensor& x, const Options& options = {}) {
  return detail::ask_new(options, tb_nonzero, x.get());
}

/// See tb_pad().
inline void pad(const Tensor& dst, const Tensor& x, const Padding& padding,
                const Options& options = {}) {
  const tb_options given = detail::to_c(options);
  detail::check(tb_pad(dst.get(), x.get(), padding.before.data(), padding.after.data(),
                       detail::rank_of(padding), padding.mode, padding.value.get(), &given));
}

/// See tb_pad_new().
inline Tensor pad_new(const Tensor& x, const Padding& padding, const Options& options = {}) {
  return detail::ask_new(options, tb_pad_new, x.get(), padding.before.data(), padding.after.data(),
                         detail::rank_of(padding), padding.mode, padding.value.get());
}

/// See tb_tile().
inline Tensor tile(const Tensor& x, const Shape& counts, const Options& options = {}) {
  return detail::ask_new(options, tb_tile, x.get(), counts.data(), detail::length_of(counts));
}

/// See tb_repeat().
inline Tensor repeat(const Tensor& x, const Tensor& counts, int axis, const Options& options = {}) {
  return detail::ask_new(options, tb_repeat, x.get(), counts.get(), axis);
}

/// See tb_roll().
inline Tensor roll(const Tensor& x, const Axes& axes, const Index& shifts,
                   const Options& options = {}) {
  detail::require_one_each(axes, shifts, "shifts");
  return detail::ask_new(options, tb_roll, x.get(), axes.data(), shifts.data(),
                         detail::length_of(axes));
}

}  // namespace tblob
