// The functions that make tensors.
#include "binding.hpp"

namespace tblob::python {
namespace {

Tensor from_dlpack(nb::handle x, std::optional<bool> copy) {
  const bool may_copy = copy.value_or(true);
  Tensor tensor;
  if (!nb::isinstance<Tensor>(x) && nb::hasattr(x, "__dlpack__")) {
    tensor = import_dlpack(x, may_copy);
  } else {
    tensor = may_copy || nb::isinstance<Tensor>(x)
                 ? require_tensor(x)
                 : nb::cast<Tensor>(call_python("tblob._operands", "share", x));
  }
  if (!copy.value_or(false)) return tensor;
  const Unlocked unlocked(tensor.count());
  return tensor.clone();
}

template <class T>
Tensor arange(T start, T stop, T step, const std::string& dtype) {
  const DType type = to_dtype(nb::cast(dtype));
  const double count =
      (static_cast<double>(stop) - static_cast<double>(start)) / static_cast<double>(step);
  const Unlocked unlocked(count >= Unlocked::kLeastElements ? Unlocked::kLeastElements : 0);
  return Tensor::arange(start, stop, step, type);
}

}  // namespace

void bind_creation(nb::module_& module) {
  module.def("from_dlpack", from_dlpack, "x"_a, nb::kw_only(), "copy"_a = nb::none(),
             nb::sig("def from_dlpack(x: _Operand, *, copy: bool | None = None) -> Tensor"),
             "A Tensor that shares the memory of any DLPack producer.");
  module.def("_from_buffer", import_buffer);
  module.def("_dtype_name", [](nb::handle dtype) { return to_string(to_dtype(dtype)); });
  module.def("_arange_of_integers", arange<std::int64_t>);
  module.def("_arange_of_floats", arange<double>);
  module.def(
      "empty",
      [](const Shape& shape, nb::handle dtype, const std::string& order) {
        return Tensor::empty(shape, to_dtype(dtype), to_order(order));
      },
      "shape"_a, "dtype"_a = "float32", "order"_a = "C");
  module.def(
      "zeros",
      [](const Shape& shape, nb::handle dtype, const std::string& order) {
        const DType type = to_dtype(dtype);
        const Unlocked unlocked(element_count(shape));
        return Tensor::zeros(shape, type, to_order(order));
      },
      "shape"_a, "dtype"_a = "float32", "order"_a = "C");
  module.def(
      "full",
      [](const Shape& shape, const Operand& value, nb::handle dtype, const std::string& order) {
        Tensor result =
            Tensor::empty(shape, to_dtype(dtype, value.tensor.dtype()), to_order(order));
        const Unlocked unlocked(result.count());
        copy(result, value.tensor);
        return result;
      },
      "shape"_a, "value"_a, "dtype"_a = nb::none(), "order"_a = "C");
  for (const bool adds_axis : {false, true}) {
    const char* const name = adds_axis ? "stack" : "concat";
    module.def(
        name,
        [=](const nb::iterable& objects, int axis, nb::handle out, bool saturate, int threads) {
          return join(objects, axis, adds_axis, out, {saturate, threads});
        },
        "tensors"_a, "axis"_a = 0, nb::kw_only(), "out"_a = nb::none(), "saturate"_a = false,
        "threads"_a = 0,
        nb::sig(detail::concat(
                    "def ", name,
                    "(tensors: collections.abc.Iterable[_Operand], axis: int = 0, *, out: _Operand "
                    "| None = None, saturate: bool = False, threads: int = 0) -> Tensor")
                    .c_str()));
  }
}

}  // namespace tblob::python
