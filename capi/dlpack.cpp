#include "arguments.hpp"
#include "tensor/exchange.hpp"

using namespace tblob;
using namespace tblob::capi;

namespace {

template <class Managed>
tb_tensor* adopt_managed(Managed& owned, uint64_t flags) {
  const auto call_deleter = [](void* context) {
    auto* managed = static_cast<Managed*>(context);
    managed->deleter(managed);
  };
  const core::Tensor* const own = core::exported_tensor(owned);
  const auto import = [&](const core::Storage& storage) {
    core::Tensor tensor = core::import_dltensor(owned.dl_tensor, flags, storage);
    if (own != nullptr ? own->is_unflagged() : std::is_same_v<Managed, DLManagedTensor>)
      tensor.set_unflagged();
    return tensor;
  };
  if (own == nullptr)
    return adopt(owned.deleter != nullptr ? +call_deleter : nullptr, &owned, import);
  // Sharing the storage, and not the export, keeps round trips from growing a chain.
  auto* const handle = new tb_tensor([&] { return import(own->storage()); });
  owned.deleter(&owned);
  return handle;
}

}  // namespace

tb_status tb_from_dltensor(const DLTensor* borrowed, uint64_t dlpack_flags, tb_tensor** out) {
  return give_tensor(__func__, {}, out, [&] {
    return core::import_dltensor(deref(borrowed, "the DLTensor"), dlpack_flags, {});
  });
}

tb_status tb_to_dltensor(const tb_tensor* tensor, DLTensor* out) {
  return give(__func__, {{"tensor", tensor}}, out,
              [&] { return core::export_dltensor(deref(tensor)); });
}

tb_status tb_from_dlpack(DLManagedTensorVersioned* owned, tb_tensor** out) {
  return give_owned(__func__, {}, out, [&] {
    // Under another major version, only the version and the deleter are where they seem to be.
    const DLPackVersion version = deref(owned, "the managed tensor").version;
    if (version.major != DLPACK_MAJOR_VERSION) {
      fail(TB_ERROR_VERSION, "DLPack ", version.major, ".", version.minor, " is not version ",
           DLPACK_MAJOR_VERSION);
    }
    return adopt_managed(*owned, owned->flags);
  });
}

tb_status tb_to_dlpack(const tb_tensor* tensor, DLManagedTensorVersioned** out) {
  return give_owned(__func__, {{"tensor", tensor}}, out,
                    [&] { return core::export_versioned(deref(tensor)); });
}

tb_status tb_from_dlpack_legacy(DLManagedTensor* owned, tb_tensor** out) {
  return give_owned(__func__, {}, out,
                    [&] { return adopt_managed(deref(owned, "the managed tensor"), 0); });
}

tb_status tb_to_dlpack_legacy(const tb_tensor* tensor, DLManagedTensor** out) {
  return give_owned(__func__, {{"tensor", tensor}}, out,
                    [&] { return core::export_legacy(deref(tensor)); });
}

tb_status tb_dtype_from_dlpack(const DLDataType* type, tb_dtype* out) {
  return give(__func__, {}, out, [&] { return dtype_from_dlpack(deref(type, "the type")); });
}

tb_status tb_dtype_to_dlpack(tb_dtype dtype, DLDataType* out) {
  return give(__func__, {}, out, [&] { return dtype_to_dlpack(dtype_from_flag(dtype)); });
}
