// What a Tensor or a Variable tells of itself, and a tensor's elements as Python's numbers.
#include <nanobind/stl/complex.h>

#include "views.hpp"

namespace tblob::python {
namespace {

nb::object item_of(const Tensor& tensor) {
  if (tensor.count() != 1)
    detail::fail(TB_ERROR_SHAPE, "a tensor of ", tensor.count(), " elements is not one number");
  const Tensor element = tensor.squeeze();
  switch (dtype_to_dlpack(tensor.dtype()).code) {
    case kDLBool: return nb::bool_(element.item<std::uint8_t>() != 0);
    case kDLInt: return nb::int_(element.item<std::int64_t>());
    case kDLUInt: return nb::int_(element.item<std::uint64_t>());
    case kDLComplex: return nb::cast(element.item<std::complex<double>>());
    default: return nb::float_(element.item<double>());
  }
}

/// `next` goes through the elements in row-major order.
template <class T>
nb::object nested_lists(std::span<const std::int64_t> shape, const T*& next) {
  constexpr std::int64_t kItemsBetweenSignals = 1 << 16;
  if (shape.empty()) return nb::cast(*next++);
  nb::list items;
  for (std::int64_t i = 0; i < shape[0]; ++i) {
    if (i % kItemsBetweenSignals == 0 && PyErr_CheckSignals() != 0) nb::raise_python_error();
    const nb::object item = nested_lists(shape.subspan(1), next);
    if (!item || PyList_Append(items.ptr(), item.ptr()) != 0) nb::raise_python_error();
  }
  return items;
}

template <class T>
nb::object list_as(const Tensor& tensor) {
  // A cast makes every true byte 1.
  const Tensor bytes = tensor.dtype() == DType::kBool ? tensor.reinterpret(DType::kUInt8) : tensor;
  const Tensor dense = bytes.require(dtype_of<T>, Order::kC, alignof(T));
  const T* next = static_cast<const T*>(dense.data());
  return nested_lists(std::span<const std::int64_t>(tensor.shape()), next);
}

nb::object list_of(const Tensor& tensor) {
  if (tensor.ndim() == 0) return item_of(tensor);
  // Lists that grow little by little would get the process killed, where one request is refused.
  constexpr double kLeastBytesEach = 16;
  double objects = 1;
  for (const std::int64_t extent : tensor.shape()) {
    if (extent == 0) break;
    objects *= static_cast<double>(extent);
  }
  void* const room =
      PyMem_RawMalloc(static_cast<std::size_t>(std::min(objects * kLeastBytesEach, 0x1p62)));
  if (room == nullptr)
    detail::fail(TB_ERROR_MEMORY, "the lists for shape ", tensor.shape(), " do not fit in memory");
  PyMem_RawFree(room);
  if (!tensor.blob().device().is_host())
    detail::fail(TB_ERROR_DEVICE, "the CPU cannot read memory on ", tensor.blob().device());
  switch (dtype_to_dlpack(tensor.dtype()).code) {
    case kDLBool: return list_as<bool>(tensor);
    case kDLInt: return list_as<std::int64_t>(tensor);
    case kDLUInt: return list_as<std::uint64_t>(tensor);
    case kDLComplex: return list_as<std::complex<double>>(tensor);
    default: return list_as<double>(tensor);
  }
}

template <Array T>
void bind_shared_queries(nb::module_& module) {
  define(
      module, "shape", +[](const T& x) { return tuple_of(x.shape()); });
  define(
      module, "ndim", +[](const T& x) { return rank_of(x); });
  define(
      module, "size", +[](const T& x) { return x.count(); });
  define(
      module, "dtype", +[](const T& x) { return static_cast<tb_dtype>(x.dtype()); });
  define(
      module, "names", +[](const T& x) { return to_string(x.names()); });
}

}  // namespace

void bind_queries(nb::module_& module) {
  bind_shared_queries<Tensor>(module);
  bind_shared_queries<Variable>(module);
  define(
      module, "name", +[](const Variable& x) { return x.name(); });
  define(
      module, "strides", +[](const Tensor& x) { return tuple_of(x.strides()); });
  define(
      module, "byte_strides", +[](const Tensor& x) { return tuple_of(x.blob().byte_strides()); });
  define(
      module, "device", +[](const Tensor& x) { return to_string(x.blob().device()); });
  define(
      module, "dlpack_device",
      +[](const Tensor& x) { return nb::make_tuple(x.info().device_type, x.info().device_id); });
  define(
      module, "is_on_host", +[](const Tensor& x) { return x.blob().device().is_host(); });
  define(
      module, "address",
      +[](const Tensor& x) { return reinterpret_cast<std::uintptr_t>(x.data()); });
  define(
      module, "is_read_only", +[](const Tensor& x) { return x.is_read_only(); });
  define(
      module, "is_contiguous", +[](const Tensor& x) { return x.is_contiguous(); });
  define(
      module, "describe", +[](const Tensor& x) { return x.describe(); });
  define(
      module, "format", +[](const Tensor& x) { return x.format(); });
  define(module, "item", item_of);
  define(module, "tolist", list_of);
  define(
      module, "find_dtype", +[](DType dtype) { return static_cast<tb_dtype>(dtype); });
  define(
      module, "dtype_facts", +[](tb_dtype flag) {
        const DType dtype = dtype_from_flag(flag);
        return nb::make_tuple(to_string(dtype), itemsize(dtype));
      });
}

}  // namespace tblob::python
