#include "tensor/exchange.hpp"

#include "tensor/byte_range.hpp"

namespace tblob::core {
namespace {

/// The struct that a consumer gets, beside the tensor that keeps its pointers valid.
template <class Managed>
struct Export {
  Managed managed;
  Tensor tensor;
};

template <class Managed>
void delete_export(Managed* self) {
  if (self != nullptr) delete static_cast<Export<Managed>*>(self->manager_ctx);
}

template <class Managed>
Managed* make_export(const Tensor& tensor) {
  auto* owner = new Export<Managed>{{}, tensor};
  owner->managed.dl_tensor = export_dltensor(owner->tensor);
  owner->managed.manager_ctx = owner;
  owner->managed.deleter = delete_export<Managed>;
  return &owner->managed;
}

template <class Managed>
const Tensor* tensor_in(const Managed& managed) {
  if (managed.deleter != delete_export<Managed>) return nullptr;
  return &static_cast<const Export<Managed>*>(managed.manager_ctx)->tensor;
}

}  // namespace

const Tensor* exported_tensor(const DLManagedTensorVersioned& managed) {
  return tensor_in(managed);
}
const Tensor* exported_tensor(const DLManagedTensor& managed) { return tensor_in(managed); }

Tensor import_dltensor(const DLTensor& source, std::uint64_t flags, Storage storage) {
  if ((flags & DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED) != 0 && source.dtype.bits % 8 != 0) {
    fail(TB_ERROR_DTYPE, "padded ", detail::type_name(source.dtype), " is not supported");
  }
  Blob blob(source);
  require_addressable(blob);
  return {std::move(blob), std::move(storage), (flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0};
}

DLTensor export_dltensor(const Tensor& tensor) {
  DLTensor result = tensor.blob().dltensor();
  // Many consumers ignore the offset.
  if (tensor.blob().device().has_addresses()) {
    result.data = tensor.data();
    result.byte_offset = 0;
  }
  return result;
}

DLManagedTensorVersioned* export_versioned(const Tensor& tensor) {
  auto* managed = make_export<DLManagedTensorVersioned>(tensor);
  managed->version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  managed->flags = tensor.is_read_only() ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
  return managed;
}

DLManagedTensor* export_legacy(const Tensor& tensor) {
  if (tensor.is_read_only()) {
    fail(TB_ERROR_READ_ONLY, "the legacy DLPack struct cannot say that a tensor is read-only");
  }
  return make_export<DLManagedTensor>(tensor);
}

}  // namespace tblob::core
