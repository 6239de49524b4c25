// The module, its exceptions, and Python objects as arguments.
#include "binding.hpp"

namespace tblob::python {
namespace {

PyObject* exception_for(tb_status status) {
  switch (status) {
    case TB_ERROR_MEMORY: return PyExc_MemoryError;
    case TB_ERROR_INDEX: return PyExc_IndexError;
    case TB_ERROR_DTYPE: return PyExc_TypeError;
    case TB_ERROR_OVERFLOW: return PyExc_OverflowError;
    case TB_ERROR_SYNTAX: return PyExc_SyntaxError;
    case TB_ERROR_VERSION: return PyExc_BufferError;
    case TB_ERROR_INTERNAL: return PyExc_RuntimeError;
    default: return PyExc_ValueError;
  }
}

Tensor from_integer(nb::handle object) {
  int beyond = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &beyond);
  if (beyond == 0) return Tensor::scalar(value);
  const std::uint64_t large = PyLong_AsUnsignedLongLong(object.ptr());
  if (PyErr_Occurred() != nullptr) nb::raise_python_error();
  return Tensor::scalar(large);
}

}  // namespace

Tensor to_tensor(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (nb::isinstance<Tensor>(object)) return nb::cast<Tensor>(object);
  if (PyBool_Check(raw)) return Tensor::scalar(raw == Py_True);
  if (PyLong_Check(raw)) return from_integer(object);
  if (PyFloat_CheckExact(raw)) return Tensor::scalar(PyFloat_AsDouble(raw));
  if (nb::hasattr(object, "__dlpack__")) return import_dlpack(object);
  // NumPy's scalars have a dtype, which counts in promotion, but no DLPack.
  if (nb::hasattr(object, "dtype") && nb::hasattr(object, "item") &&
      nb::getattr(object, "ndim", nb::none()).equal(nb::int_(0))) {
    return require_tensor(object.attr("item")()).clone(to_dtype(object.attr("dtype")));
  }
  if (PyFloat_Check(raw)) return Tensor::scalar(PyFloat_AsDouble(raw));
  if (PyComplex_Check(raw))
    return Tensor::scalar(std::complex(PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw)));
  return {};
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

DType to_dtype(nb::handle object, DType otherwise) {
  if (object.is_none()) return otherwise;
  std::string name = nb::str(nb::getattr(object, "__name__", object)).c_str();
  name.erase(0, name.rfind('.') + 1);  // "torch.float32"
  if (name == "int" || name == "float") name += "64";
  if (name == "complex") name += "128";
  return static_cast<DType>(detail::ask<tb_dtype>(tb_dtype_from_name, name.c_str()));
}

Order to_order(const std::string& order) {
  if (order == "C") return Order::kC;
  if (order == "F") return Order::kF;
  if (order != "K")
    detail::fail(TB_ERROR_ARGUMENT, "the order is \"", order, "\" and not \"C\", \"F\" or \"K\"");
  return Order::kAny;
}

}  // namespace tblob::python

NB_MODULE(_tblob, module) {
  using namespace tblob::python;
  // Tensors that live until exit are no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const tblob::Error& error) {
      PyErr_SetString(exception_for(error.status()), error.what());
    }
  });
  bind_tensor(module);
  bind_functions(module);
}
