// Python objects as arguments. The rarer kinds are left to tblob/_operands.py.
#include "binding.hpp"

namespace tblob::python {
namespace {

Tensor from_integer(nb::handle object) {
  int beyond = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &beyond);
  if (beyond == 0) return Tensor::scalar(value);
  // Python limits the decimal digits that it writes, but not these.
  const nb::object digits = nb::steal(PyNumber_ToBase(object.ptr(), 16));
  if (!digits) nb::raise_python_error();
  return Tensor::adopt(detail::ask<tb_tensor*>(tb_scalar_from_text, nb::str(digits).c_str()));
}

Tensor through_python(const char* function, nb::handle object) {
  const nb::object converted = call_python("tblob._operands", function, object);
  return converted.is_none() ? Tensor() : nb::cast<Tensor>(converted);
}

/// No tensor for a NumPy array that DLPack cannot describe, since there may be another way.
Tensor from_producer(nb::handle object, bool may_copy) {
  try {
    return import_dlpack(object, may_copy);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_BufferError) || !nb::hasattr(object, "__array_struct__")) throw;
    return {};
  }
}

/// NumPy's scalars have a dtype, which counts in promotion, but no DLPack.
Tensor from_typed_scalar(nb::handle object) {
  if (!nb::hasattr(object, "dtype") || !nb::hasattr(object, "item") ||
      !nb::getattr(object, "ndim", nb::none()).equal(nb::int_(0)))
    return {};
  // A long double's item is itself.
  const nb::object item = call(object.attr("item"));
  if (!PyLong_Check(item.ptr()) && !PyFloat_CheckExact(item.ptr()) &&
      !PyComplex_CheckExact(item.ptr()))
    return {};
  const nb::object dtype = object.attr("dtype");
  return to_tensor(item).clone(to_dtype(nb::getattr(dtype, "type", dtype)));
}

}  // namespace

Tensor to_tensor(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (nb::isinstance<Tensor>(object)) return nb::cast<Tensor>(object);
  if (PyBool_Check(raw)) return Tensor::scalar(raw == Py_True);
  if (PyLong_Check(raw)) return from_integer(object);
  if (PyFloat_CheckExact(raw)) return Tensor::scalar(PyFloat_AsDouble(raw));
  if (nb::hasattr(object, "__dlpack__")) {
    if (Tensor tensor = from_producer(object, true); tensor.get() != nullptr) return tensor;
  }
  if (Tensor tensor = from_typed_scalar(object); tensor.get() != nullptr) return tensor;
  if (PyFloat_Check(raw)) return Tensor::scalar(PyFloat_AsDouble(raw));
  if (PyComplex_Check(raw))
    return Tensor::scalar(std::complex(PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw)));
  return through_python("convert", object);
}

Tensor require_tensor(nb::handle object) {
  Tensor tensor = to_tensor(object);
  if (tensor.get() == nullptr)
    nb::raise_type_error("expected a DLPack tensor or a number, not %s",
                         nb::inst_name(object).c_str());
  return tensor;
}

std::vector<Tensor> tensors_of(nb::handle objects) {
  std::vector<Tensor> tensors;
  for (const nb::handle object : objects) tensors.push_back(require_tensor(object));
  return tensors;
}

Tensor require_output(nb::handle object) {
  Tensor tensor;
  if (nb::isinstance<Tensor>(object)) {
    tensor = nb::cast<Tensor>(object);
  } else if (nb::hasattr(object, "__dlpack__")) {
    tensor = from_producer(object, false);
  }
  if (tensor.get() == nullptr) tensor = through_python("share", object);
  warn_if_unflagged(tensor);
  return tensor;
}

void warn_if_unflagged(const Tensor& output) {
  if (output.info().unflagged != 0) {
    warn(
        "the output came through legacy DLPack, which cannot say whether it may be written, and "
        "JAX's and PyArrow's arrays are immutable; require(writable=True) gives a copy");
  }
}

nb::object result_in(nb::handle out, Tensor result) {
  return nb::isinstance<Tensor>(out) ? nb::borrow(out) : nb::cast(std::move(result));
}

DType to_dtype(nb::handle object, DType otherwise) {
  if (object.is_none()) return otherwise;
  std::string name;
  if (!nb::try_cast(nb::str(nb::getattr(object, "__name__", object)), name))
    throw nb::type_error("the name of a dtype is not valid Unicode");
  const char* const whole = detail::c_text(name, TB_ERROR_DTYPE);
  const char* const last_part = whole + (name.rfind('.') + 1);  // "torch.float32"
  const auto dtype = static_cast<DType>(detail::ask<tb_dtype>(tb_dtype_from_name, last_part));
  // NumPy's float128 is x87's format, and not the IEEE one that has this name in DLPack.
  if (!is_computable(dtype) && dtype_to_dlpack(dtype).code <= kDLComplex &&
      nb::hasattr(object, "char"))
    detail::fail(TB_ERROR_DTYPE, "NumPy's ", name, " has no dtype in tblob");
  return dtype;
}

Order to_order(const std::string& order) {
  if (order == "C") return Order::kC;
  if (order == "F") return Order::kF;
  if (order != "K")
    detail::fail(TB_ERROR_ARGUMENT, "the order is \"", order, "\" and not \"C\", \"F\" or \"K\"");
  return Order::kAny;
}

}  // namespace tblob::python
