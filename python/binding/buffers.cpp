// The buffer protocol, both ways, and memory that is known only by its address.
#include <bit>

#include "binding.hpp"

namespace tblob::python {
namespace {

const char* buffer_format(DType dtype) {
  // NumPy's int64 is a C long where that has 64 bits, and a long long is another type to it.
  constexpr bool kIsLong = sizeof(long) == 8;
  // clang-format off
  constexpr std::array<const char*, detail::kDTypes.size()> kFormats{
      "f", "d", "e", "B", "i", "b", kIsLong ? "l" : "q", "?", "h", "H", "I", kIsLong ? "L" : "Q",
      nullptr, nullptr, nullptr, "Zf", "Zd"};
  // clang-format on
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
  if (format.find_first_of("@=<>!") == 0) format.remove_prefix(1);
  constexpr std::pair<std::string_view, DLDataTypeCode> kKinds[]{
      {"bhilqn", kDLInt}, {"BHILQNc", kDLUInt}, {"efd", kDLFloat}, {"?", kDLBool}};
  for (const auto& [letters, code] : kKinds) {
    if (format.size() == 1 && letters.find(format) != std::string_view::npos)
      return dtype_from_dlpack(
          {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * view.itemsize), 1});
  }
  if (format == "Zf" || format == "F") return DType::kComplex64;
  if (format == "Zd" || format == "D") return DType::kComplex128;
  detail::fail(TB_ERROR_DTYPE, "no dtype has the buffer format \"", format, "\"");
}

/// Memory that a Python object keeps alive.
struct Memory {
  nb::handle owner;
  std::intptr_t address;
  std::int64_t offset;
  std::int64_t length;  ///< 0 if it is not known.
  bool is_read_only;
};

/// No strides mean row-major.
Tensor wrap(const Memory& memory, const Shape& shape, const Strides& byte_strides, DType dtype) {
  const auto [owner, address, offset, length, read_only] = memory;
  tb_wrap_options options{};
  options.size = sizeof(options);
  options.strides = byte_strides.empty() ? nullptr : byte_strides.data();
  options.byte_offset = offset;
  options.buffer_bytes = length;
  options.strides_in_bytes = 1;
  options.read_only = read_only ? 1 : 0;
  options.deleter = give_back;
  options.context = owner.ptr();
  Tensor tensor = Tensor::adopt(detail::ask<tb_tensor*>(tb_wrap, std::bit_cast<void*>(address),
                                                        shape.data(), detail::length_of(shape),
                                                        static_cast<tb_dtype>(dtype), &options));
  owner.inc_ref();
  return tensor;
}

/// A view, unless the elements are big-endian or their strides are not whole elements. Then it is a
/// copy, and read-only, since a write to that would be lost.
Tensor view_or_copy(const Memory& memory, const Shape& shape, Strides strides, DType dtype,
                    bool is_big_endian, bool may_copy) {
  if (!strides.empty() && strides.size() != shape.size())
    raise(PyExc_ValueError, "the strides ", strides, " do not fit the shape ", shape);
  const std::int64_t size = itemsize(dtype);
  const std::int64_t part = dtype_to_dlpack(dtype).code == kDLComplex ? size / 2 : size;
  const bool swaps = is_big_endian && part > 1;
  bool is_packed = false;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (shape[axis] < 2) strides[axis] = 0;
    is_packed |= strides[axis] % size != 0;
  }
  if (!swaps && !is_packed) return wrap(memory, shape, strides, dtype);
  if (!may_copy)
    raise(PyExc_BufferError, "an array with swapped bytes or with packed fields needs a copy");
  Shape bytes = shape;
  bytes.append(Shape{size / part, part});
  if (!strides.empty()) strides.append(Strides{part, 1});
  const Tensor source = wrap(memory, bytes, strides, DType::kUInt8);
  const Unlocked unlocked(source.count());
  const Tensor dense = (swaps ? source.flip(-1) : source).clone(Order::kC);
  return read_only_view(dense.reshape({dense.count()}).reinterpret(dtype).reshape(shape));
}

Tensor wrap_memory(nb::handle owner, std::intptr_t address, std::int64_t offset,
                   std::int64_t length, const Shape& shape, const Strides& byte_strides,
                   DType dtype, bool read_only, bool is_big_endian, bool may_copy) {
  return view_or_copy({owner, address, offset, length, read_only}, shape, byte_strides, dtype,
                      is_big_endian, may_copy);
}

/// The tensor has a memoryview of its own, which nobody else can release.
Tensor import_buffer(nb::handle exporter, bool may_copy) {
  const nb::object memory = checked(PyMemoryView_FromObject(exporter.ptr()));
  const Py_buffer& view = *PyMemoryView_GET_BUFFER(memory.ptr());
  if (view.suboffsets != nullptr) raise(PyExc_BufferError, "a tensor cannot have suboffsets");
  Shape shape;
  Strides strides;
  for (int axis = 0; axis < view.ndim; ++axis) {
    shape.push_back(view.shape[axis]);
    strides.push_back(view.strides[axis]);
  }
  const bool is_big_endian = view.format != nullptr && (*view.format == '>' || *view.format == '!');
  return view_or_copy({memory, std::bit_cast<std::intptr_t>(view.buf), 0, 0, view.readonly != 0},
                      shape, strides, dtype_of_buffer(view), is_big_endian, may_copy);
}

/// Whether nothing but this reference keeps an array's memory alive.
bool is_only_reference(const nb::object& array, Py_ssize_t known = 1) {
  if (Py_REFCNT(array.ptr()) > known) return false;
  const nb::object base = nb::getattr(array, "base", nb::none());
  return base.is_none() || is_only_reference(base, 2);
}

/// __array__() may give the object's own memory or a new array, and does not say which. Asking it
/// with copy=False would make some libraries warn, and others compute twice.
Tensor import_array_method(nb::handle object, bool may_copy) {
  const nb::object array = call(object.attr("__array__"));
  if (!is_only_reference(array)) return may_copy ? require_tensor(array) : require_output(array);
  if (!may_copy)
    raise(PyExc_BufferError, "a ", class_name(object), " gives its values only as a copy");
  return read_only_view(require_tensor(array));
}

}  // namespace

void bind_buffers(nb::module_& module) {
  define(module, "from_buffer", import_buffer);
  define(module, "from_array_method", import_array_method);
  define(module, "wrap_memory", wrap_memory);
}

int get_buffer(PyObject* self, Py_buffer* view, int flags) {
  view->obj = nullptr;
  try {
    fill_buffer(*inside<Tensor>(self), *view, flags);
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
