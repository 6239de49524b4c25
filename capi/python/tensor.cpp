// The class Tensor.
#include <nanobind/stl/complex.h>
#include <nanobind/stl/pair.h>

#include "binding.hpp"

namespace tblob::python {
namespace {

using Class = nb::class_<Tensor>;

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

std::int64_t length_of(const Tensor& tensor) {
  if (tensor.ndim() == 0) throw nb::type_error("a tensor of rank 0 has no length");
  return tensor.shape()[0];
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

std::string repr_of(const Tensor& tensor) {
  const Blob blob = tensor.blob();
  std::string text = "Tensor(";
  for (const char c : blob.device().is_host() ? tensor.format() : "...")
    text += c == '\n' ? "\n       " : std::string(1, c);
  text += detail::concat(", shape=", nb::repr(nb::cast(blob.shape())).c_str(), ", dtype='",
                         blob.dtype(), "'");
  if (blob.layout().is_named()) text += detail::concat(", names='", blob.names(), "'");
  if (blob.device().type != kDLCPU) text += detail::concat(", device='", blob.device(), "'");
  return text + ")";
}

tb_copy_mode copy_mode(std::optional<bool> copy) {
  if (!copy) return TB_COPY_IF_NEEDED;
  return *copy ? TB_COPY_ALWAYS : TB_COPY_NEVER;
}

void bind_properties(Class& type) {
  type.def_prop_ro("shape", &Tensor::shape)
      .def_prop_ro("strides", &Tensor::strides, "In elements.")
      .def_prop_ro("byte_strides", [](const Tensor& t) { return t.blob().byte_strides(); })
      .def_prop_ro("ndim", &Tensor::ndim)
      .def_prop_ro("size", &Tensor::count, "The number of elements.")
      .def_prop_ro("nbytes", [](const Tensor& t) { return t.blob().nbytes(); })
      .def_prop_ro("dtype", [](const Tensor& t) { return to_string(t.dtype()); })
      .def_prop_ro("device", [](const Tensor& t) { return to_string(t.blob().device()); })
      .def_prop_ro(
          "names", [](const Tensor& t) { return to_string(t.names()); },
          "Such as 'NHWC'; empty if there are none.")
      .def_prop_ro(
          "address", [](const Tensor& t) { return reinterpret_cast<std::uintptr_t>(t.data()); },
          "Of the first element.")
      .def_prop_ro("read_only", &Tensor::is_read_only)
      .def_prop_ro("contiguous", &Tensor::is_contiguous, "In row-major order.")
      .def("describe", &Tensor::describe, "Explains the layout in words.")
      .def("item", item_of, nb::sig("def item(self) -> Any"),
           "The only element, as a Python number.")
      .def("tolist", list_of, nb::sig("def tolist(self) -> Any"), "The elements, as nested lists.")
      .def("__len__", length_of)
      .def("__bool__", [](const Tensor& t) { return PyObject_IsTrue(item_of(t).ptr()) == 1; })
      .def("__int__", [](const Tensor& t) { return nb::int_(item_of(t)); })
      .def("__float__", [](const Tensor& t) { return nb::float_(item_of(t)); })
      .def("__repr__", repr_of);
}

void bind_views(Class& type) {
  type.def_prop_ro("T", &Tensor::transpose, "A view with the axes reversed.")
      .def(
          "__getitem__",
          [](const Tensor& t, nb::handle key) {
            return has_arrays(key)
                       ? nb::cast<Tensor>(call_python("tblob._indexing", "get_items", t, key))
                       : index_view(t, key);
          },
          "key"_a.none())
      .def(
          "__setitem__",
          [](const Tensor& t, nb::handle key, nb::handle object) {
            const Tensor value = require_tensor(object);
            if (PyList_Check(object.ptr()) || PyTuple_Check(object.ptr()))
              call_python("tblob._operands", "check_range", value, to_string(t.dtype()));
            if (has_arrays(key)) {
              call_python("tblob._indexing", "set_items", t, key, value);
              return;
            }
            const Tensor view = index_view(t, key);
            warn_if_unflagged(view);
            const Unlocked unlocked(view.count());
            copy(view, value);
          },
          "key"_a.none(), "value"_a,
          nb::sig("def __setitem__(self, key: object, value: _Operand) -> None"))
      .def(
          "reshape",
          [](const Tensor& t, const Shape& shape, const std::string& order,
             std::optional<bool> copy) {
            const Unlocked unlocked(t.count());
            return t.reshape(shape, to_order(order), copy_mode(copy));
          },
          "shape"_a, nb::kw_only(), "order"_a = "C", "copy"_a.none() = false,
          "A view. With copy=None, a copy where there is no view.")
      .def("flatten", &Tensor::flatten, "first"_a = 0, "last"_a = -1,
           "A view with these axes merged.")
      .def("permute", &Tensor::permute, "axes"_a)
      .def(
          "permute",
          [](const Tensor& t, const std::string& names) { return t.permute_named(names); },
          "axes"_a)
      .def("flip", &Tensor::flip, "axis"_a)
      .def("broadcast_to", &Tensor::broadcast_to, "shape"_a)
      .def("squeeze", [](const Tensor& t) { return t.squeeze(); })
      .def(
          "squeeze", [](const Tensor& t, const Axes& axes) { return t.squeeze(axes); }, "axes"_a)
      .def(
          "squeeze",
          [](const Tensor& t, const std::string& names) { return t.squeeze_named(names); },
          "axes"_a)
      .def(
          "expand_dims",
          [](const Tensor& t, int axis, const std::optional<std::string>& name) {
            return name ? t.expand_dims_named(*name, axis) : t.expand_dims(axis);
          },
          "axis"_a = -1, "name"_a = nb::none())
      .def(
          "view", [](const Tensor& t, nb::handle dtype) { return t.reinterpret(to_dtype(dtype)); },
          "dtype"_a, "The same bytes as another dtype.")
      .def(
          "with_names",
          [](const Tensor& t, const std::string& names) { return t.with_names(names); }, "names"_a,
          "A view whose axes have these names, such as 'NHWC' or 'batch,time'.")
      .def(
          "axis",
          [](const Tensor& t, const std::string& name) { return t.blob().layout().axis(name); },
          "name"_a, "The position of a named axis.");
}

void bind_copies(Class& type) {
  type.def(
          "rearrange",
          [](const Tensor& t, const std::string& names) {
            const Unlocked unlocked(t.count());
            return t.rearrange(names);
          },
          "names"_a, "The same values, contiguous in this order of named axes.")
      .def(
          "combine_axes",
          [](const Tensor& t, const std::string& names, const std::string& name,
             std::optional<bool> copy) {
            const Unlocked unlocked(t.count());
            return t.combine_axes(names, name, copy_mode(copy));
          },
          "names"_a, "name"_a, nb::kw_only(), "copy"_a.none() = false,
          "Merges adjacent named axes; copy is as in reshape.")
      .def(
          "copy",
          [](const Tensor& t, const std::string& order) {
            const Unlocked unlocked(t.count());
            return t.clone(to_order(order));
          },
          "order"_a = "C")
      .def(
          "astype",
          [](const Tensor& t, nb::handle dtype, const std::string& order, bool saturate) {
            Tensor result = Tensor::empty_like(t, to_dtype(dtype), to_order(order));
            const Unlocked unlocked(t.count());
            copy(result, t, {.saturate = saturate});
            return result;
          },
          "dtype"_a, nb::kw_only(), "order"_a = "C", "saturate"_a = false, "A cast copy.")
      .def(
          "require",
          [](const Tensor& t, nb::handle dtype, const std::string& order, std::int64_t alignment,
             bool writable, bool no_negative_strides, bool dense) {
            const DType wanted = to_dtype(dtype, t.dtype());
            const Unlocked unlocked(t.count());
            const bool is_doubtful = writable && t.info().unflagged != 0;
            return (is_doubtful ? t.clone(wanted, to_order(order)) : t)
                .require(wanted, to_order(order), alignment,
                         (writable ? TB_NEED_WRITABLE : 0) |
                             (no_negative_strides ? TB_NEED_NO_NEGATIVE_STRIDES : 0) |
                             (dense ? TB_NEED_DENSE : 0));
          },
          nb::kw_only(), "dtype"_a = nb::none(), "order"_a = "K", "alignment"_a = 0,
          "writable"_a = false, "no_negative_strides"_a = false, "dense"_a = false,
          "The same memory if it meets these needs, and else a copy that does.")
      .def("__dlpack__", export_dlpack, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack_device__",
           [](const Tensor& t) { return std::pair(t.info().device_type, t.info().device_id); });
}

}  // namespace

void bind_tensor(nb::module_& module) {
  static const std::array<PyType_Slot, 3> kSlots{
      {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)},
       {Py_bf_releasebuffer, reinterpret_cast<void*>(release_buffer)},
       {0, nullptr}}};
  Class type(module, "Tensor", "A strided view of memory. Make one with from_dlpack() or empty().",
             nb::type_slots(kSlots.data()), nb::is_final());
  bind_properties(type);
  bind_views(type);
  bind_copies(type);
  bind_operators(type);
  bind_reductions(module, type);
}

}  // namespace tblob::python
