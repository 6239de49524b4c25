// The module and its exceptions.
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

}  // namespace
}  // namespace tblob::python

// nanobind's own entry point goes by another name, behind the one below.
#define PyInit__tblob init_in_main_interpreter  // NOLINT(readability-identifier-naming)
NB_MODULE(_tblob, module) {
  using namespace tblob::python;
  // Tensors that live until exit are no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const tblob::Error& error) {
      // A message may quote bytes of the caller's that are not UTF-8.
      PyErr_Format(exception_for(error.status()), "%s", error.what());
    }
  });
  bind_tensor(module);
  bind_creation(module);
  bind_functions(module);
  bind_movements(module);
}
#undef PyInit__tblob

// The process has one class Tensor, which would end with the first interpreter that does.
PyMODINIT_FUNC
PyInit__tblob() {  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
  if (PyInterpreterState_Get() == PyInterpreterState_Main()) return init_in_main_interpreter();
  PyErr_SetString(PyExc_ImportError, "tblob can be imported only in the main interpreter");
  return nullptr;
}
