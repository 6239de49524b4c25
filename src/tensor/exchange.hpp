// Tensors to and from DLPack's structs.
#pragma once

#include <dlpack/dlpack.h>

#include "tensor/tensor.hpp"

namespace tblob::core {

/// Throws if a caller's descriptor has elements at or below address 0, or past the last address.
const Blob& require_addressable(const Blob& blob);

Tensor import_dltensor(const DLTensor& source, std::uint64_t flags, Storage storage);

/// Points into `tensor`.
DLTensor export_dltensor(const Tensor& tensor);

DLManagedTensorVersioned* export_versioned(const Tensor& tensor);
DLManagedTensor* export_legacy(const Tensor& tensor);

}  // namespace tblob::core
