#include "tensor/tensor.hpp"

#include <cstring>

namespace tblob::core {

Tensor Tensor::allocate(const Layout& layout, DType dtype, std::int64_t alignment) {
  constexpr const char* kSize = "the tensor's size in bytes";
  // The slowest axis gives the size with the last row's padding, which a pitched tensor owns too.
  std::int64_t elements = layout.count();
  for (int axis = 0; axis < layout.ndim() && elements > 0; ++axis) {
    elements = std::max(elements,
                        detail::checked_multiply(layout.shape[axis], layout.strides[axis], kSize));
  }
  Storage storage =
      allocate_storage(detail::checked_multiply(elements, itemsize(dtype), kSize), alignment);
  Blob blob(storage.get(), layout, dtype, Device{kDLCPU, 0});
  return {std::move(blob), std::move(storage)};
}

Tensor Tensor::weak_scalar(DType dtype, const void* value) {
  Tensor scalar = allocate({}, dtype);
  std::memcpy(scalar.data(), value, itemsize(dtype));
  scalar.read_only_ = true;
  scalar.weak_ = true;
  return scalar;
}

}  // namespace tblob::core
