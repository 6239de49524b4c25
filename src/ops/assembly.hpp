// A result that is put together from several copies.
#pragma once

#include <optional>

#include "call/copy_list.hpp"

namespace tblob::core {

/// Copies into a new tensor run at once. Those into a caller's wait until none of them can fail.
class Assembly {
 public:
  /// `output` is the caller's, or null for a new tensor of `dtype`. `result` is row-major.
  Assembly(const Tensor* output, const Layout& result, DType dtype, const Options& options);

  /// Its axes are in the result's order, and have no names.
  const Tensor& target() const { return target_; }
  bool is_new() const { return !waiting_; }
  /// The input without names, or a copy if it may share memory with the target.
  Tensor apart(const Tensor& input) const;

  /// Into a part of the target's layout.
  void copy(const Layout& part, const Tensor& input);
  /// Returns the target, with the result's names.
  Tensor finish();

 private:
  Options options_;
  Tensor result_;
  Tensor target_;
  std::optional<CopyList> waiting_;
};

inline Tensor unnamed(const Tensor& tensor) {
  return tensor.layout().is_named() ? tensor.view(with_names(tensor.layout(), {})) : tensor;
}

}  // namespace tblob::core
