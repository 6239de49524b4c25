// Calling the interpreter, raising in it, and sharing it with its other threads.
#pragma once

#include <nanobind/nanobind.h>

#include "tblob/handles/kernels.hpp"

namespace tblob::python {

namespace nb = nanobind;

/// Takes over a new reference, or throws the exception that a null stands for.
inline nb::object checked(PyObject* result) {
  if (result == nullptr) nb::raise_python_error();
  return nb::steal(result);
}

template <class... Parts>
[[noreturn]] void raise(PyObject* type, const Parts&... parts) {
  // The parts may quote bytes of the caller's that are not UTF-8.
  PyErr_Format(type, "%s", detail::concat(parts...).c_str());
  nb::raise_python_error();
}

inline std::string class_name(nb::handle object) { return Py_TYPE(object.ptr())->tp_name; }

inline std::span<PyObject* const> items_of(nb::handle tuple) {
  return {&PyTuple_GET_ITEM(tuple.ptr(), 0), static_cast<std::size_t>(Py_SIZE(tuple.ptr()))};
}

/// It lives for ever, so that a static may hold it.
inline nb::handle interned(const char* text) {
  return checked(PyUnicode_InternFromString(text)).release();
}

/// The message without the name of the C function, for which Python has the traceback.
const char* cause_of(const Error& error);

/// Call while handling an exception. Sets Python's.
void set_python_error();

/// For a function that CPython calls directly. Returns the object that `body` does, or null; or if
/// that returns nothing, 0 or -1.
template <class Body>
auto from_slot(const Body& body) {
  constexpr bool kIsVoid = std::is_void_v<decltype(body())>;
  try {
    if constexpr (kIsVoid) {
      body();
      return 0;
    } else {
      return body().release().ptr();
    }
  } catch (const std::exception&) {
    set_python_error();
  }
  if constexpr (kIsVoid) {
    return -1;
  } else {
    return static_cast<PyObject*>(nullptr);
  }
}

/// While the interpreter exits, CPython before 3.14 ends any other thread that asks for the GIL, by
/// unwinding its stack. That would abort in the first noexcept frame, so this parks the thread
/// instead, as later versions do.
class ParkAtExit {
 public:
  ParkAtExit() = default;
  ParkAtExit(const ParkAtExit&) = delete;
  ParkAtExit& operator=(const ParkAtExit&) = delete;
  ~ParkAtExit();

  /// For anything that may let go of the GIL, as all Python code may. The call must own no Python
  /// object, which it would release without the GIL.
  template <class Call>
  [[gnu::noinline]] static auto around(const Call& run) {
    ParkAtExit guard;
    auto result = run();
    guard.has_returned_ = true;
    return result;
  }

 private:
  int exceptions_ = std::uncaught_exceptions();
  bool has_returned_ = false;
};

/// A call of Python code, with ParkAtExit.
nb::object call(nb::handle function, const nb::tuple& arguments = {});

/// The same for a function of one of the package's Python modules.
template <class... Arguments>
nb::object call_python(const char* module, const char* name, const Arguments&... arguments) {
  const nb::object found = nb::steal(PyImport_GetModule(nb::str(module).ptr()));
  if (!found) raise(PyExc_ImportError, "the modules of the tblob package have been unloaded");
  return call(found.attr(name), nb::make_tuple(arguments...));
}

/// Releases a reference, on any thread. Once the interpreter has ended, it does nothing.
void give_back(void* owner);

inline bool is_named(const tb_tensor* tensor) {
  return detail::ask<std::int64_t>(tb_get_names, tensor, nullptr, 0) > 0;
}

/// About how many elements a call on these goes through.
std::int64_t elements_of(const Operands& inputs);

/// Lets other Python threads run beside a kernel that is large enough to be worth the switch.
class Unlocked {
 public:
  static constexpr std::int64_t kLeastElements = 1 << 14;

  explicit Unlocked(std::int64_t elements)
      : saved_(elements >= kLeastElements ? PyEval_SaveThread() : nullptr) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() {
    if (saved_ != nullptr) relock();
  }

 private:
  void relock();

  PyThreadState* saved_;
};

}  // namespace tblob::python
