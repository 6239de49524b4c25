// Sharing the interpreter with its other threads.
#pragma once

#include <nanobind/nanobind.h>

#include "tblob/kernels.hpp"

namespace tblob::python {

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
nanobind::object call(nanobind::handle function, const nanobind::tuple& arguments = {});

/// The same for a function of one of the package's Python modules.
template <class... Arguments>
nanobind::object call_python(const char* module, const char* name, const Arguments&... arguments) {
  const nanobind::object found = nanobind::steal(PyImport_GetModule(nanobind::str(module).ptr()));
  if (!found) throw nanobind::import_error("the modules of the tblob package have been unloaded");
  return call(found.attr(name), nanobind::make_tuple(arguments...));
}

/// Throws if the program has made warnings errors.
void warn(const std::string& message);

/// About how many elements a call on these goes through.
std::int64_t elements_of(const Operands& inputs, const Tensor* out = nullptr);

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
