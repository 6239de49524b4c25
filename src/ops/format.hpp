#pragma once

#include <string>

#include "tensor/tensor.hpp"

namespace tblob::core {

/// The values in nested brackets, with the middle of each axis left out if there are many.
std::string format_values(const Tensor& tensor);

}  // namespace tblob::core
