// The buffer protocol, both ways.
#include "binding.hpp"

namespace tblob::python {
namespace {

const char* buffer_format(DType dtype) {
  // NumPy's int64 is a C long where that has 64 bits, and a long long is another type to it.
  constexpr bool kIsLong = sizeof(long) == 8;
  constexpr std::array<const char*, detail::kDTypes.size()> kFormats{"f",
                                                                     "d",
                                                                     "e",
                                                                     "B",
                                                                     "i",
                                                                     "b",
                                                                     kIsLong ? "l" : "q",
                                                                     "?",
                                                                     "h",
                                                                     "H",
                                                                     "I",
                                                                     kIsLong ? "L" : "Q",
                                                                     nullptr,
                                                                     nullptr,
                                                                     nullptr,
                                                                     "Zf",
                                                                     "Zd"};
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

/// The format gives the kind and the buffer the size, since that of a C long depends on the prefix.
DType dtype_of_buffer(const Py_buffer& view) {
  std::string_view format = view.format != nullptr ? view.format : "B";
  if (format.find_first_of("@=<") == 0) format.remove_prefix(1);
  constexpr std::pair<std::string_view, DLDataTypeCode> kKinds[]{
      {"bhilqn", kDLInt}, {"BHILQN", kDLUInt}, {"efd", kDLFloat}, {"?", kDLBool}};
  for (const auto& [letters, code] : kKinds) {
    if (format.size() == 1 && letters.find(format) != std::string_view::npos)
      return dtype_from_dlpack(
          {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * view.itemsize), 1});
  }
  if (format == "Zf") return DType::kComplex64;
  if (format == "Zd") return DType::kComplex128;
  detail::fail(TB_ERROR_DTYPE, "no dtype has the buffer format \"", format, "\"");
}

/// On any thread. Once the interpreter has ended, there is nothing to give back to.
void give_back(void* buffer) {
  const std::unique_ptr<Py_buffer> view(static_cast<Py_buffer*>(buffer));
  if (Py_IsInitialized() == 0) return;
  ParkAtExit::around([&] {
    const PyGILState_STATE state = PyGILState_Ensure();
    PyBuffer_Release(view.get());
    PyGILState_Release(state);
    return true;
  });
}

}  // namespace

Tensor import_buffer(nb::handle exporter) {
  std::unique_ptr<Py_buffer, decltype(&give_back)> view(new Py_buffer{}, give_back);
  if (PyObject_GetBuffer(exporter.ptr(), view.get(), PyBUF_RECORDS_RO) != 0)
    nb::raise_python_error();
  const std::vector<std::int64_t> shape(view->shape, view->shape + view->ndim);
  std::vector<std::int64_t> strides;
  if (view->strides != nullptr) strides.assign(view->strides, view->strides + view->ndim);
  tb_wrap_options options{};
  options.size = sizeof(options);
  options.strides = strides.empty() ? nullptr : strides.data();
  options.strides_in_bytes = 1;
  options.read_only = view->readonly;
  options.deleter = give_back;
  options.context = view.get();
  Tensor tensor = Tensor::adopt(
      detail::ask<tb_tensor*>(tb_wrap, view->buf, shape.data(), view->ndim,
                              static_cast<tb_dtype>(dtype_of_buffer(*view)), &options));
  std::ignore = view.release();
  return tensor;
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
