// DLPack's capsules, and the buffer protocol.
#include "binding.hpp"

namespace tblob::python {
namespace {

template <class Managed>
struct Capsule;
template <>
struct Capsule<DLManagedTensorVersioned> {
  static constexpr const char* kName = "dltensor_versioned";
  static constexpr const char* kUsed = "used_dltensor_versioned";
};
template <>
struct Capsule<DLManagedTensor> {
  static constexpr const char* kName = "dltensor";
  static constexpr const char* kUsed = "used_dltensor";
};

template <class Managed>
Managed* unused_in(PyObject* capsule) {
  const char* name = Capsule<Managed>::kName;
  return PyCapsule_IsValid(capsule, name) != 0
             ? static_cast<Managed*>(PyCapsule_GetPointer(capsule, name))
             : nullptr;
}

template <class Managed>
Tensor consume(nb::handle capsule, tb_status (*import)(Managed*, tb_tensor**)) {
  auto* managed = unused_in<Managed>(capsule.ptr());
  if (managed == nullptr) return {};
  Tensor tensor = Tensor::adopt(detail::ask<tb_tensor*>(import, managed));
  PyCapsule_SetName(capsule.ptr(), Capsule<Managed>::kUsed);
  return tensor;
}

template <class Managed>
nb::object wrap(Managed* managed) {
  PyObject* capsule = PyCapsule_New(managed, Capsule<Managed>::kName, [](PyObject* self) {
    const nb::error_scope pending;  // the deleter may run Python code
    if (auto* unused = unused_in<Managed>(self)) unused->deleter(unused);
  });
  if (capsule == nullptr) {
    managed->deleter(managed);
    nb::raise_python_error();
  }
  return nb::steal(capsule);
}

const char* buffer_format(DType dtype) {
  constexpr std::array<const char*, detail::kDTypes.size()> kFormats{
      "f", "d", "e", "B",     "i",     "b",     "q",  "?", "h",
      "H", "I", "Q", nullptr, nullptr, nullptr, "Zf", "Zd"};
  return is_computable(dtype) ? kFormats[static_cast<std::size_t>(dtype)] : nullptr;
}

void fill_buffer(const Tensor& tensor, Py_buffer& view, int flags) {
  const auto asks = [&](int request) { return (flags & request) == request; };
  const Blob blob = tensor.blob();
  const bool c_order = blob.is_contiguous();
  const bool f_order = blob.is_contiguous(Order::kF);
  if (!blob.device().is_host())
    throw std::runtime_error(detail::concat("the CPU cannot read memory on ", blob.device()));
  if (asks(PyBUF_WRITABLE) && tensor.is_read_only())
    throw std::runtime_error("the tensor is read-only");
  if (asks(PyBUF_FORMAT) && buffer_format(blob.dtype()) == nullptr) {
    throw std::runtime_error(detail::concat("the buffer protocol has no ", blob.dtype(),
                                            "; use DLPack, or view() it as an integer"));
  }
  if (((!asks(PyBUF_STRIDES) || asks(PyBUF_C_CONTIGUOUS)) && !c_order) ||
      (asks(PyBUF_F_CONTIGUOUS) && !f_order) ||
      (asks(PyBUF_ANY_CONTIGUOUS) && !c_order && !f_order)) {
    throw std::runtime_error("the tensor is not contiguous");
  }
  const Strides strides = blob.byte_strides();
  auto numbers =
      std::make_unique<std::vector<Py_ssize_t>>(blob.shape().begin(), blob.shape().end());
  numbers->insert(numbers->end(), strides.begin(), strides.end());
  view.buf = blob.data();
  view.len = blob.nbytes();
  view.itemsize = blob.itemsize();
  view.readonly = tensor.is_read_only() ? 1 : 0;
  view.ndim = asks(PyBUF_ND) ? blob.ndim() : 1;
  view.format = asks(PyBUF_FORMAT) ? const_cast<char*>(buffer_format(blob.dtype())) : nullptr;
  view.shape = asks(PyBUF_ND) ? numbers->data() : nullptr;
  view.strides = asks(PyBUF_STRIDES) ? numbers->data() + blob.ndim() : nullptr;
  view.suboffsets = nullptr;
  view.internal = numbers.release();
}

}  // namespace

Tensor import_dlpack(nb::handle producer) {
  nb::object capsule;
  try {
    capsule = producer.attr("__dlpack__")(
        "max_version"_a = nb::make_tuple(DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
    capsule = producer.attr("__dlpack__")();  // a producer from before DLPack 1.0
  }
  Tensor tensor = consume(capsule, tb_from_dlpack);
  if (tensor.get() == nullptr) tensor = consume(capsule, tb_from_dlpack_legacy);
  if (tensor.get() == nullptr)
    throw nb::buffer_error("__dlpack__ did not return an unused DLPack capsule");
  return tensor;
}

nb::object export_dlpack(const Tensor& tensor, std::optional<std::int64_t> stream,
                         std::optional<std::vector<int>> max_version,
                         std::optional<std::vector<int>> device, std::optional<bool> copy) {
  const tb_info info = tensor.info();
  if (device && *device != std::vector{info.device_type, info.device_id})
    throw nb::buffer_error("tblob cannot move a tensor to another device");
  // A device tensor is ready on the default stream, on which it was asked for, and on no other.
  const std::int64_t default_stream = info.device_type == kDLROCM ? 0 : 1;
  if (stream && *stream != -1 && (info.device_type == kDLCPU || *stream != default_stream)) {
    throw nb::buffer_error("tblob cannot order a tensor on that stream");
  }
  const bool copies = copy.value_or(false);
  try {
    const Tensor exported = copies ? tensor.clone() : tensor;
    if (!max_version || max_version->empty() || max_version->front() < DLPACK_MAJOR_VERSION) {
      return wrap(detail::ask<DLManagedTensor*>(tb_to_dlpack_legacy, exported.get()));
    }
    DLManagedTensorVersioned* managed = exported.to_dlpack();
    if (copies) managed->flags |= DLPACK_FLAG_BITMASK_IS_COPIED;
    return wrap(managed);
  } catch (const Error& error) {
    if (error.status() == TB_ERROR_MEMORY) throw;
    throw nb::buffer_error(error.what());
  }
}

int get_buffer(PyObject* self, Py_buffer* view, int flags) {
  view->obj = nullptr;
  try {
    fill_buffer(nb::cast<Tensor>(nb::handle(self)), *view, flags);
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_BufferError, error.what());
    return -1;
  }
  view->obj = nb::borrow(self).release().ptr();
  return 0;
}

void release_buffer(PyObject* /*self*/, Py_buffer* view) {
  delete static_cast<std::vector<Py_ssize_t>*>(view->internal);
}

}  // namespace tblob::python
