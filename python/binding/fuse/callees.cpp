// The two hooks that tblob/_fuse/_rewriting.py puts into a fused function and its helpers.
#include <unordered_map>

#include "binding.hpp"
#include "fuse/dispatch.hpp"

namespace tblob::python::fuse {
namespace {

/// Rewritten code for a helper, True for a function that takes stand-ins as it is, or False.
nb::object classify(nb::handle function) {
  // Programs that make code or classes as they run must not fill it.
  constexpr std::size_t kMostKept = 4096;
  struct Entry {
    nb::object key;
    nb::object verdict;
  };
  static nb::ft_mutex mutex;
  static auto& known = *new std::unordered_map<const void*, Entry>;
  PyObject* const raw = function.ptr();
  const nb::handle key = PyFunction_Check(raw) ? PyFunction_GET_CODE(raw)
                         : PyType_Check(raw)   ? function
                                               : function.type();
  const void* const address =
      PyCFunction_Check(raw)
          ? static_cast<void*>(reinterpret_cast<PyCFunctionObject*>(raw)->m_ml)
          // A class and its instances are called in different ways.
          : reinterpret_cast<const char*>(key.ptr()) + (key.is(function) ? 1 : 0);
  {
    const nb::ft_lock_guard lock(mutex);
    if (const auto found = known.find(address); found != known.end()) return found->second.verdict;
  }
  nb::object verdict = call_python("tblob._fuse._rewriting", "classify", function);
  std::unordered_map<const void*, Entry> dropped;  // after the lock, since that may run any code
  const nb::ft_lock_guard lock(mutex);
  if (known.size() >= kMostKept) dropped.swap(known);
  known.emplace(address, Entry{nb::borrow(key), verdict});
  return verdict;
}

/// The function as it is now, but with other code.
nb::object with_code(nb::handle function, nb::handle code) {
  PyObject* const raw = function.ptr();
  nb::object twin =
      checked(PyFunction_NewWithQualName(code.ptr(), PyFunction_GET_GLOBALS(raw),
                                         reinterpret_cast<PyFunctionObject*>(raw)->func_qualname));
  const auto copy = [&](int (*set)(PyObject*, PyObject*), PyObject* value) {
    if (value != nullptr && set(twin.ptr(), value) != 0) nb::raise_python_error();
  };
  copy(PyFunction_SetClosure, PyFunction_GET_CLOSURE(raw));
  copy(PyFunction_SetDefaults, PyFunction_GET_DEFAULTS(raw));
  copy(PyFunction_SetKwDefaults, PyFunction_GET_KW_DEFAULTS(raw));
  return twin;
}

PyObject* call_foreign(PyObject* function, PyObject* const* values, Py_ssize_t count,
                       PyObject* keywords) {
  return from_slot([&] {
    if (function == reinterpret_cast<PyObject*>(&PyType_Type)) {
      const bool asks_for_class = count == 1 && keywords == nullptr && is_stand_in(values[0]);
      return asks_for_class ? nb::getattr(values[0], "__class__")
                            : checked(PyObject_Vectorcall(function, values, count, keywords));
    }
    return dispatch(function, {values, count, keywords}, current_recording());
  });
}

}  // namespace

nb::object callee(nb::handle function) {
  static PyMethodDef foreign{"call_foreign", as_method(call_foreign), METH_FASTCALL | METH_KEYWORDS,
                             nullptr};
  const bool is_method = PyMethod_Check(function.ptr());
  const nb::handle inner = is_method ? PyMethod_GET_FUNCTION(function.ptr()) : function;
  if (PyCallable_Check(function.ptr()) == 0) return nb::borrow(function);
  const nb::object verdict = classify(inner);
  if (verdict.is(Py_True)) return nb::borrow(function);
  if (verdict.is(Py_False)) return checked(PyCFunction_NewEx(&foreign, function.ptr(), nullptr));
  nb::object twin = with_code(inner, verdict);
  return is_method ? checked(PyMethod_New(twin.ptr(), PyMethod_GET_SELF(function.ptr()))) : twin;
}

nb::object target_of(nb::handle target) {
  const std::shared_ptr<Recording> recording =
      as_array(target.ptr()) != nullptr ? current_recording() : nullptr;
  const std::optional<RealArray> real = recording ? describe(target) : std::nullopt;
  if (!real || real->view.ndim() == 0) return nb::borrow(target);
  const Turn turn(recording);
  return make_stand_in(
      {recording->make_buffer(Buffer::Origin::kPlain, nb::borrow(target), real->data), target,
       *real});
}

}  // namespace tblob::python::fuse
