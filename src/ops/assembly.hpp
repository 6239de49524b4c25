// A result that is put together from several copies.
#pragma once

#include <vector>

#include "call/pieces.hpp"
#include "call/run.hpp"

namespace tblob::core {

/// Nothing is written to a caller's tensor until none of the copies can fail.
class Assembly {
 public:
  /// `output` is the caller's, or null for a new tensor of `dtype`. `result` is row-major.
  Assembly(const Tensor* output, const Layout& result, DType dtype, const Options& options);

  /// Its axes are in the result's order, and have no names.
  const Tensor& target() const { return target_; }
  bool is_new() const { return is_new_; }
  /// The input without names, or a copy if it may share memory with the target.
  Tensor apart(const Tensor& input) const;

  /// Into a part of the target's layout, from an input that is apart.
  void copy(const Layout& part, const Tensor& input) { pieces_.push_back({part, input, false}); }
  /// From a part that earlier copies have written.
  void copy_within(const Layout& part, const Layout& from) {
    pieces_.push_back({part, target_.view(from), true});
  }
  /// Does the copies. Returns the target, with the result's names.
  Tensor finish();

 private:
  Options options_;
  bool is_new_;
  Tensor result_;
  Tensor target_;
  std::vector<Piece> pieces_;
};

}  // namespace tblob::core
