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
  for (const auto bind : {bind_types, bind_queries, bind_views, bind_creation, bind_exchange,
                          bind_buffers, bind_kernels, bind_programs, bind_joining, bind_movements})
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

// The process has one class Tensor, which would end with the first interpreter that does.
PyMODINIT_FUNC
PyInit__tblob() {  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
  if (PyInterpreterState_Get() == PyInterpreterState_Main()) return init_in_main_interpreter();
  PyErr_SetString(PyExc_ImportError, "tblob can be imported only in the main interpreter");
  return nullptr;
}
