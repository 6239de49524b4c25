// The module, and the settings of the process.
#include "binding.hpp"

// nanobind's own entry point goes by another name, behind the one below.
#define PyInit__tblob init_in_main_interpreter  // NOLINT(readability-identifier-naming)
NB_MODULE(_tblob, module) {
  using namespace tblob::python;
  // Tensors that live until exit are no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const tblob::Error&) {
      set_python_error();
    }
  });
  for (const auto bind : {bind_constants, bind_types, bind_queries, bind_views, bind_creation,
                          bind_exchange, bind_buffers, bind_arrow, bind_kernels, bind_programs,
                          bind_joining, bind_movements, bind_fuse})
    bind(module);
  define(
      module, "set_num_threads",
      +[](int count) { tblob::detail::check(tb_set_num_threads(count)); });
  define(module, "get_num_threads", tb_get_num_threads);
  define(
      module, "set_reuse_limit",
      +[](std::int64_t bytes) { tblob::detail::check(tb_set_reuse_limit(bytes)); });
  define(module, "isa", tb_isa);
  define(module, "version", tb_version);
}
#undef PyInit__tblob

namespace {

/// The process has one class Tensor, which would end with the first interpreter that does.
bool require_main_interpreter() {
  if (PyInterpreterState_Get() == PyInterpreterState_Main()) return true;
  PyErr_SetString(PyExc_ImportError, "tblob can be imported only in the main interpreter");
  return false;
}

PyObject* create_module(PyObject* spec, PyModuleDef* /*definition*/) {
  if (!require_main_interpreter()) return nullptr;
  PyObject* const name = PyObject_GetAttrString(spec, "name");
  PyObject* const module = name != nullptr ? PyModule_NewObject(name) : nullptr;
  Py_XDECREF(name);
  return module;
}

}  // namespace

// From Python 3.13 on, this runs in the main interpreter whichever one imports. So the check is
// also the module's first step, before nanobind has set up anything in the importing interpreter.
PyMODINIT_FUNC
PyInit__tblob() {  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
  if (!require_main_interpreter()) return nullptr;
  PyObject* const made = init_in_main_interpreter();
  if (made == nullptr) return nullptr;
  auto* const definition = reinterpret_cast<PyModuleDef*>(made);
  static std::vector<PyModuleDef_Slot> slots = [&] {
    std::vector<PyModuleDef_Slot> all{{Py_mod_create, reinterpret_cast<void*>(create_module)}};
    for (const PyModuleDef_Slot* own = definition->m_slots; all.back().slot != 0; ++own)
      all.push_back(*own);
    return all;
  }();
  definition->m_slots = slots.data();
  return made;
}
