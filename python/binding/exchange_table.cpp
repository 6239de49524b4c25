// DLPack's C exchange table, through which libraries trade tensors without calling Python.
#include "binding.hpp"

namespace tblob::python {
namespace {

constexpr const char* kTableName = "dlpack_exchange_api";

const Tensor& tensor_at(void* object) {
  const Tensor* const tensor = inside<Tensor>(static_cast<PyObject*>(object));
  if (tensor == nullptr) raise(PyExc_TypeError, "tblob's exchange table takes only a tblob.Tensor");
  return *tensor;
}

/// The only function of the table that may be called without the interpreter.
int allocate(DLTensor* prototype, DLManagedTensorVersioned** out, void* context,
             void (*set_error)(void* context, const char* kind, const char* message)) {
  if (prototype->device.device_type != kDLCPU) {
    set_error(context, "ValueError", "tblob allocates only on the CPU");
    return -1;
  }
  tb_dtype dtype = 0;
  tb_tensor* tensor = nullptr;
  tb_status status = tb_dtype_from_dlpack(&prototype->dtype, &dtype);
  if (status == TB_OK)
    status = tb_empty(prototype->shape, prototype->ndim, dtype, TB_ORDER_C, &tensor);
  if (status == TB_OK) status = tb_to_dlpack(tensor, out);
  tb_release(tensor);
  if (status == TB_OK) return 0;
  set_error(context, status == TB_ERROR_MEMORY ? "MemoryError" : "ValueError", tb_last_error());
  return -1;
}

int give_managed(void* object, DLManagedTensorVersioned** out) {
  return from_slot([&] { *out = export_versioned(tensor_at(object)); });
}

/// The struct is ours even if this fails.
int take_managed(DLManagedTensorVersioned* managed, void** out) {
  tb_tensor* tensor = nullptr;
  const tb_status status = tb_from_dlpack(managed, &tensor);
  if (status == TB_OK) {
    *out = new_object(Tensor::adopt(tensor));
    return *out != nullptr ? 0 : -1;
  }
  if (managed != nullptr && managed->deleter != nullptr) managed->deleter(managed);
  PyErr_Format(PyExc_BufferError, "%s", tb_last_error());
  return -1;
}

int lend(void* object, DLTensor* out) {
  return from_slot([&] {
    if (tensor_at(object).is_read_only())
      raise(PyExc_BufferError, "a DLTensor cannot say that the tensor is read-only");
    *out = detail::ask<DLTensor>(tb_to_dltensor, tensor_at(object).get());
  });
}

/// A tensor on a device is ready on the default stream.
int current_stream(DLDeviceType /*device*/, std::int32_t /*id*/, void** out) {
  *out = nullptr;
  return 0;
}

/// Only the type's own table counts, since a subclass may keep its values elsewhere.
const DLPackExchangeAPI* table_of(PyTypeObject* type) {
  static const nb::handle kAttribute = interned("__dlpack_c_exchange_api__");
  PyObject* const capsule =
      type->tp_dict != nullptr ? PyDict_GetItem(type->tp_dict, kAttribute.ptr()) : nullptr;
  if (capsule == nullptr || PyCapsule_IsValid(capsule, kTableName) == 0) return nullptr;
  const auto* header =
      static_cast<const DLPackExchangeAPIHeader*>(PyCapsule_GetPointer(capsule, kTableName));
  while (header != nullptr && header->version.major != DLPACK_MAJOR_VERSION)
    header = header->prev_api;
  return reinterpret_cast<const DLPackExchangeAPI*>(header);
}

/// PyTorch's table skips the checks of its __dlpack__.
bool may_be_refused(nb::handle producer, DLDataType dtype) {
  static const nb::handle kRequiresGrad = interned("requires_grad");
  static const nb::handle kIsNeg = interned("is_neg");
  static const nb::handle kIsConj = interned("is_conj");
  const auto says = [&](nb::handle name) {
    PyObject* const answer =
        ParkAtExit::around([&] { return PyObject_CallMethodNoArgs(producer.ptr(), name.ptr()); });
    if (answer == nullptr && PyErr_ExceptionMatches(PyExc_AttributeError) != 0) {
      PyErr_Clear();
      return false;
    }
    return checked(answer).ptr() == Py_True;
  };
  const nb::object requires_grad = nb::getattr(producer, kRequiresGrad, nb::none());
  return !requires_grad.is_none() && (requires_grad.ptr() == Py_True || says(kIsNeg) ||
                                      (dtype.code == kDLComplex && says(kIsConj)));
}

}  // namespace

nb::object exchange_table() {
  static const DLPackExchangeAPI kTable{{{DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION}, nullptr},
                                        allocate,
                                        give_managed,
                                        take_managed,
                                        lend,
                                        current_stream};
  return nb::capsule(&kTable, kTableName);
}

// Whatever is unusual is left to __dlpack__, which waits for a device and words its own refusals.
Tensor import_through_table(nb::handle producer) {
  const DLPackExchangeAPI* const table = table_of(Py_TYPE(producer.ptr()));
  if (table == nullptr) return {};
  DLManagedTensorVersioned* managed = nullptr;
  if (table->managed_tensor_from_py_object_no_sync(producer.ptr(), &managed) != 0) {
    PyErr_Clear();
    return {};
  }
  const auto drop = [](DLManagedTensorVersioned* unused) {
    if (unused->deleter != nullptr) unused->deleter(unused);
  };
  std::unique_ptr<DLManagedTensorVersioned, decltype(drop)> owned(managed);
  if (managed->dl_tensor.device.device_type != kDLCPU ||
      (managed->flags & DLPACK_FLAG_BITMASK_IS_COPIED) != 0 ||
      may_be_refused(producer, managed->dl_tensor.dtype))
    return {};
  Tensor tensor = Tensor::from_dlpack(managed);
  std::ignore = owned.release();
  return tensor;
}

}  // namespace tblob::python
