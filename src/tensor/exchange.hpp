// Tensors to and from DLPack's structs.
#pragma once

#include <dlpack/dlpack.h>

#include "tensor/tensor.hpp"

namespace tblob::core {

Tensor import_dltensor(const DLTensor& source, std::uint64_t flags, Storage storage);

/// Points into `tensor`.
DLTensor export_dltensor(const Tensor& tensor);

DLManagedTensorVersioned* export_versioned(const Tensor& tensor);
DLManagedTensor* export_legacy(const Tensor& tensor);

/// The tensor behind one of these exports; null for anybody else's struct.
const Tensor* exported_tensor(const DLManagedTensorVersioned& managed);
const Tensor* exported_tensor(const DLManagedTensor& managed);

}  // namespace tblob::core
