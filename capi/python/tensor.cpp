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

nb::object list_of(const Tensor& tensor) {
  if (tensor.ndim() == 0) return item_of(tensor);
  nb::list items;
  for (std::int64_t i = 0; i < length_of(tensor); ++i) items.append(list_of(tensor.select(0, i)));
  return items;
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
      .def("__getitem__", index_view, "key"_a.none())
      .def(
          "__setitem__",
          [](const Tensor& t, nb::handle key, const Operand& value) {
            const Tensor view = index_view(t, key);
            const Unlocked unlocked({view});
            copy(view, value.tensor);
          },
          "key"_a.none(), "value"_a)
      .def(
          "reshape",
          [](const Tensor& t, const Shape& shape, const std::string& order,
             std::optional<bool> copy) {
            const Unlocked unlocked({t});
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
            const Unlocked unlocked({t});
            return t.rearrange(names);
          },
          "names"_a, "The same values, contiguous in this order of named axes.")
      .def(
          "combine_axes",
          [](const Tensor& t, const std::string& names, const std::string& name,
             std::optional<bool> copy) {
            const Unlocked unlocked({t});
            return t.combine_axes(names, name, copy_mode(copy));
          },
          "names"_a, "name"_a, nb::kw_only(), "copy"_a.none() = false,
          "Merges adjacent named axes; copy is as in reshape.")
      .def(
          "copy",
          [](const Tensor& t, const std::string& order) {
            const Unlocked unlocked({t});
            return t.clone(to_order(order));
          },
          "order"_a = "C")
      .def(
          "astype",
          [](const Tensor& t, nb::handle dtype, const std::string& order, bool saturate) {
            Tensor result = Tensor::empty_like(t, to_dtype(dtype), to_order(order));
            const Unlocked unlocked({t});
            copy(result, t, {.saturate = saturate});
            return result;
          },
          "dtype"_a, nb::kw_only(), "order"_a = "C", "saturate"_a = false, "A cast copy.")
      .def(
          "require",
          [](const Tensor& t, nb::handle dtype, const std::string& order, std::int64_t alignment,
             bool writable, bool no_negative_strides, bool dense) {
            const DType wanted = to_dtype(dtype, t.dtype());
            const Unlocked unlocked({t});
            return t.require(wanted, to_order(order), alignment,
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

enum class Side : std::uint8_t { kLeft, kRight, kInPlace };

void bind_operator(Class& type, const std::string& name, tb_op op, Side side) {
  const auto run = [op, side](nb::pointer_and_handle<Tensor> self,
                              nb::handle object) -> nb::object {
    const Tensor other = to_tensor(object);
    if (other.get() == nullptr) return nb::not_implemented();
    if (side == Side::kRight) return nb::cast(run_op(op, {other, *self.p}, nullptr));
    Tensor result = run_op(op, {*self.p, other}, side == Side::kInPlace ? self.p : nullptr);
    return side == Side::kInPlace ? nb::borrow(self.h) : nb::cast(std::move(result));
  };
  const std::string signature = "def " + name + "(self, other: _Operand, /) -> Tensor";
  type.def(name.c_str(), run, "other"_a.none(), nb::sig(signature.c_str()));
}

void bind_operators(Class& type) {
  using Named = std::initializer_list<std::pair<std::string, tb_op>>;
  for (const auto& [name, op] : Named{{"add", TB_OP_ADD},
                                      {"sub", TB_OP_SUBTRACT},
                                      {"mul", TB_OP_MULTIPLY},
                                      {"truediv", TB_OP_DIVIDE},
                                      {"floordiv", TB_OP_FLOOR_DIVIDE},
                                      {"mod", TB_OP_REMAINDER},
                                      {"pow", TB_OP_POW},
                                      {"and", TB_OP_BITWISE_AND},
                                      {"or", TB_OP_BITWISE_OR},
                                      {"xor", TB_OP_BITWISE_XOR},
                                      {"lshift", TB_OP_BITWISE_LEFT_SHIFT},
                                      {"rshift", TB_OP_BITWISE_RIGHT_SHIFT}}) {
    bind_operator(type, "__" + name + "__", op, Side::kLeft);
    bind_operator(type, "__r" + name + "__", op, Side::kRight);
    bind_operator(type, "__i" + name + "__", op, Side::kInPlace);
  }
  for (const auto& [name, op] : Named{{"__eq__", TB_OP_EQUAL},
                                      {"__ne__", TB_OP_NOT_EQUAL},
                                      {"__lt__", TB_OP_LESS},
                                      {"__le__", TB_OP_LESS_EQUAL},
                                      {"__gt__", TB_OP_GREATER},
                                      {"__ge__", TB_OP_GREATER_EQUAL}}) {
    bind_operator(type, name, op, Side::kLeft);
  }
  for (const auto& unary : Named{{"__neg__", TB_OP_NEGATIVE},
                                 {"__pos__", TB_OP_POSITIVE},
                                 {"__abs__", TB_OP_ABS},
                                 {"__invert__", TB_OP_BITWISE_INVERT}}) {
    type.def(unary.first.c_str(),
             [op = unary.second](const Tensor& t) { return run_op(op, {t}, nullptr); });
  }
  type.attr("__hash__") = nb::none();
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
