// Imports NumPy's own arrays from the fields of their struct, which takes a fifth of the time that
// DLPack does. NumPy 1 and 2 keep these fields in place as part of their C ABI.
#include <atomic>
#include <optional>

#include "binding.hpp"

namespace tblob::python {
namespace {

struct NumpyDType {
  PyObject head;
  PyTypeObject* scalar_type;
  char kind;
  char letter;
  char byte_order;
};

struct NumpyArray {
  PyObject head;
  char* data;
  int ndim;
  const std::int64_t* shape;
  const std::int64_t* strides;
  PyObject* base;
  const NumpyDType* dtype;
  int flags;
};

constexpr int kWriteableFlag = 0x400;

/// Null for any other object.
const NumpyArray* as_array(PyObject* object) {
  static std::atomic<PyTypeObject*> known{nullptr};
  PyTypeObject* const type = Py_TYPE(object);
  if (type != known.load(std::memory_order_relaxed)) {
    if (known != nullptr || !is_plain_array(object) ||
        PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) != 0)
      return nullptr;
    const std::string version = text_of(nb::module_::import_("numpy").attr("__version__"));
    if (!version.starts_with("1.") && !version.starts_with("2.")) return nullptr;
    known = type;
  }
  return reinterpret_cast<const NumpyArray*>(object);
}

std::optional<DType> dtype_of(const NumpyDType& given) {
  using enum DType;
  constexpr bool kIsLongWide = sizeof(long) == 8;
  constexpr std::string_view kLetters = "fdlq?bBhHiILQeFD";
  constexpr std::array kDTypes{kFloat32,   kFloat64, kIsLongWide ? kInt64 : kInt32,
                               kInt64,     kBool,    kInt8,
                               kUInt8,     kInt16,   kUInt16,
                               kInt32,     kUInt32,  kIsLongWide ? kUInt64 : kUInt32,
                               kUInt64,    kFloat16, kComplex64,
                               kComplex128};
  // Another library's dtype may take any letter, but its scalar type has that library's name.
  const std::size_t place = kLetters.find(given.letter);
  if (place == std::string_view::npos || given.byte_order == '>' ||
      !std::string_view(given.scalar_type->tp_name).starts_with("numpy."))
    return std::nullopt;
  return kDTypes[place];
}

}  // namespace

Tensor import_ndarray(nb::handle object) {
  const NumpyArray* const array = as_array(object.ptr());
  if (array == nullptr) return {};
  const std::optional<DType> dtype = dtype_of(*array->dtype);
  // An array that came through DLPack may be a tensor's, whose storage it then shares.
  PyObject* owner = array->base;
  if (const NumpyArray* const parent = owner != nullptr ? as_array(owner) : nullptr)
    owner = parent->base;
  if (!dtype || (owner != nullptr && PyCapsule_CheckExact(owner))) return {};
  for (const std::int64_t stride : std::span(array->strides, array->ndim)) {
    if ((stride & (itemsize(*dtype) - 1)) != 0) return {};
  }
  tb_wrap_options options{};
  options.size = sizeof(options);
  options.strides = array->strides;
  options.strides_in_bytes = 1;
  options.read_only = (array->flags & kWriteableFlag) == 0 ? 1 : 0;
  options.deleter = give_back;
  options.context = object.ptr();
  Tensor tensor = Tensor::adopt(detail::ask<tb_tensor*>(
      tb_wrap, array->data, array->shape, array->ndim, static_cast<tb_dtype>(*dtype), &options));
  object.inc_ref();
  return tensor;
}

}  // namespace tblob::python
