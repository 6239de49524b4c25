// The views that a Tensor has and a Variable lacks, for code that takes either.
#pragma once

#include "binding.hpp"

namespace tblob::python {

inline Layout layout_of(const Tensor& x) { return x.blob().layout(); }
inline Layout layout_of(const Variable& x) {
  return with_names(Layout::contiguous(x.shape()), x.names());
}

inline int rank_of(const Tensor& x) { return x.ndim(); }
inline int rank_of(const Variable& x) { return detail::length_of(x.shape()); }

inline Variable reshaped(const Variable& x, const Layout& layout) {
  return x.reshape(layout.shape, layout.names);
}

inline Tensor with_new_axis(const Tensor& x, int axis) { return x.expand_dims(axis); }
inline Variable with_new_axis(const Variable& x, int axis) {
  return reshaped(x, expand_dims(layout_of(x), axis));
}

}  // namespace tblob::python
