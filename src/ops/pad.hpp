#pragma once

#include "call/run.hpp"

namespace tblob::core {

/// See tb_pad().
struct Padding {
  Shape before;
  Shape after;
  tb_pad_mode mode;
  const Tensor* value;  ///< Null for zeros.
};

/// Writes to `output`, or to a new tensor if that is null, and returns what it wrote to.
Tensor pad(const Tensor* output, const Tensor& input, const Padding& padding,
           const Options& options);

}  // namespace tblob::core
