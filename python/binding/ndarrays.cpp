#include "ndarrays.hpp"

#include <atomic>

#include "binding.hpp"

namespace tblob::python {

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

std::optional<DType> element_type(const NumpyArray& array) {
  const NumpyDType& given = *array.dtype;
  using enum DType;
  constexpr bool kIsLongWide = sizeof(long) == 8;
  constexpr std::string_view kLetters = "fdlq?bBhHiILQeFD";
  constexpr std::array kDTypes{kFloat32,   kFloat64, kIsLongWide ? kInt64 : kInt32,
                               kInt64,     kBool,    kInt8,
                               kUInt8,     kInt16,   kUInt16,
                               kInt32,     kUInt32,  kIsLongWide ? kUInt64 : kUInt32,
                               kUInt64,    kFloat16, kComplex64,
                               kComplex128};
  // Another library's dtype may take any letter, but not one of NumPy's own numbers.
  constexpr int kFirstForeignNumber = 24;
  const auto place =
      static_cast<std::size_t>(std::ranges::find(kLetters, given.letter) - kLetters.begin());
  if (place == kLetters.size() || given.byte_order == '>' || given.number < 0 ||
      given.number >= kFirstForeignNumber)
    return std::nullopt;
  const std::int64_t size = itemsize(kDTypes[place]);
  for (const std::int64_t stride : std::span(array.strides, array.ndim)) {
    if ((stride & (size - 1)) != 0) return std::nullopt;
  }
  return kDTypes[place];
}

Tensor import_ndarray(nb::handle object, bool keeps_alive) {
  const NumpyArray* const array = as_array(object.ptr());
  if (array == nullptr) return {};
  const std::optional<DType> dtype = element_type(*array);
  // An array that came through DLPack may be a tensor's, whose storage it then shares.
  PyObject* owner = array->base;
  if (const NumpyArray* const parent = owner != nullptr ? as_array(owner) : nullptr)
    owner = parent->base;
  if (!dtype || (keeps_alive && owner != nullptr && PyCapsule_CheckExact(owner))) return {};
  tb_wrap_options options{};
  options.size = sizeof(options);
  Strides strides = std::span(array->strides, array->ndim);
  for (std::int64_t& stride : strides) stride >>= std::countr_zero<std::uint64_t>(itemsize(*dtype));
  options.strides = strides.data();
  options.read_only = (array->flags & NumpyArray::kWriteable) == 0 ? 1 : 0;
  options.deleter = keeps_alive ? give_back : nullptr;
  options.context = object.ptr();
  Tensor tensor = Tensor::adopt(detail::ask<tb_tensor*>(
      tb_wrap, array->data, array->shape, array->ndim, static_cast<tb_dtype>(*dtype), &options));
  if (keeps_alive) object.inc_ref();
  return tensor;
}

}  // namespace tblob::python
