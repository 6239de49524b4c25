// Python objects as arguments. The rarer kinds are left to tblob/_operands.py.
#include "binding.hpp"

namespace tblob::python {
namespace {

Tensor from_integer(nb::handle object) {
  int beyond = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &beyond);
  if (beyond == 0) return Tensor::scalar(value);
  // Python limits the decimal digits that it writes, but not these.
  const nb::object digits = checked(PyNumber_ToBase(object.ptr(), 16));
  return Tensor::adopt(detail::ask<tb_tensor*>(tb_scalar_from_text, nb::str(digits).c_str()));
}

Tensor through_python(const char* function, nb::handle object) {
  const nb::object converted = call_python("tblob._operands", function, object);
  return converted.is_none() ? Tensor() : nb::cast<Tensor>(converted);
}

}  // namespace

bool is_plain_number(PyObject* object, DType dtype) {
  constexpr double kLargestFloat8 = 448;
  const std::uint8_t code = dtype_to_dlpack(dtype).code;
  const bool is_whole = code == kDLInt || code == kDLUInt || code == kDLBool;
  double value = 0;
  if (PyLong_Check(object)) {
    int beyond = 0;
    value = static_cast<double>(PyLong_AsLongLongAndOverflow(object, &beyond));
    if (is_whole || beyond != 0) return is_whole;
  } else if (PyFloat_CheckExact(object) && !is_whole) {
    value = PyFloat_AS_DOUBLE(object);
  } else {
    return false;
  }
  const double most = itemsize(dtype) < 4 ? kLargestFloat8 : std::numeric_limits<float>::max();
  return is_computable(dtype) && std::abs(value) <= most;
}

Tensor to_tensor(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (const Tensor* const tensor = inside<Tensor>(object)) return *tensor;
  if (PyBool_Check(raw)) return Tensor::scalar(raw == Py_True);
  if (PyLong_Check(raw)) return from_integer(object);
  if (PyFloat_CheckExact(raw)) return Tensor::scalar(PyFloat_AsDouble(raw));
  if (PyComplex_CheckExact(raw))
    return Tensor::scalar(std::complex(PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw)));
  Tensor tensor = from_producer(object, TB_COPY_IF_NEEDED);
  return tensor.get() != nullptr ? tensor : through_python("convert", object);
}

Tensor require_tensor(nb::handle object) {
  Tensor tensor = to_tensor(object);
  if (tensor.get() != nullptr) return tensor;
  if (inside<Variable>(object) != nullptr) {
    raise(PyExc_TypeError,
          "a Variable has no values, and a graph cannot record this call: make it on tensors, "
          "before or after the graph runs");
  }
  raise(PyExc_TypeError, "expected a tensor, an array, a list or a number, not ",
        class_name(object));
}

Tensor input_of(nb::handle object) {
  Tensor borrowed = import_ndarray(object, false);
  return borrowed.get() != nullptr ? std::move(borrowed) : require_tensor(object);
}

std::vector<Tensor> tensors_of(nb::handle objects) {
  std::vector<Tensor> tensors;
  for (const nb::handle object : objects) tensors.push_back(require_tensor(object));
  return tensors;
}

std::vector<Variable> variables_of(nb::handle objects) {
  std::vector<Variable> variables;
  for (const nb::handle object : objects) {
    const Variable* const variable = inside<Variable>(object);
    variables.push_back(variable != nullptr ? *variable : Variable(require_tensor(object)));
  }
  return variables;
}

Tensor require_output(nb::handle object) {
  const Tensor* const own = inside<Tensor>(object);
  Tensor tensor = own != nullptr ? *own : from_producer(object, TB_COPY_NEVER);
  return tensor.get() != nullptr ? tensor : through_python("share", object);
}

Tensor value_for(nb::handle object, DType dtype, bool saturate) {
  if (saturate || inside<Tensor>(object) != nullptr || is_plain_number(object.ptr(), dtype) ||
      is_plain_array(object))
    return require_tensor(object);
  return require_tensor(call_python("tblob._lists", "in_dtype", object, to_string(dtype)));
}

bool is_plain_array(nb::handle object) {
  return std::string_view(Py_TYPE(object.ptr())->tp_name) == "numpy.ndarray";
}

Order order_like(const Tensor& model, nb::handle order) {
  if (text_of(order) != "A") return read<Order>(order);
  return model.info().order == TB_ORDER_F ? Order::kF : Order::kC;
}

std::int64_t integer_of(nb::handle object, std::int64_t highest) {
  int beyond = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &beyond);
  if (value == -1 && PyErr_Occurred() != nullptr) nb::raise_python_error();
  if (beyond != 0 || value > highest || value < -highest - 1)
    raise(PyExc_OverflowError, "an extent, axis or count is too large: the most is ", highest);
  return value;
}

std::string text_of(nb::handle object) {
  if (!PyUnicode_Check(object.ptr()))
    raise(PyExc_TypeError, "expected a str, not ", class_name(object));
  Py_ssize_t length = 0;
  const char* const text = PyUnicode_AsUTF8AndSize(object.ptr(), &length);
  if (text == nullptr) nb::raise_python_error();
  return {text, static_cast<std::size_t>(length)};
}

}  // namespace tblob::python
