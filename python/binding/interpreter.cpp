#include "interpreter.hpp"

#include <chrono>
#include <thread>

namespace tblob::python {
namespace {

std::span<const std::int64_t> shape_of(const tb_tensor* tensor) {
  return {detail::ask<const std::int64_t*>(tb_get_shape, tensor),
          static_cast<std::size_t>(detail::ask<std::int32_t>(tb_get_ndim, tensor))};
}

/// 0 if the inputs do not broadcast, which the call will report.
std::int64_t broadcast_count(const Operands& inputs) {
  std::array<std::int64_t, TB_MAX_NDIM> shape{};
  std::int32_t rank = 0;
  if (tb_result_shape(inputs.data(), inputs.size(), shape.data(), TB_MAX_NDIM, &rank) != TB_OK)
    return 0;
  return element_count(std::span<const std::int64_t>(shape).first(rank));
}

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

const char* advice_for(tb_status status) {
  switch (status) {
    case TB_ERROR_NEEDS_COPY: return "; pass copy=None to allow one";
    case TB_ERROR_READ_ONLY:
    case TB_ERROR_OVERLAP: return "; write to a copy() instead";
    case TB_ERROR_DEVICE: return "; move it to the CPU with the library that made it";
    default: return "";
  }
}

}  // namespace

const char* cause_of(const Error& error) {
  const std::string_view message = error.what();
  return error.what() + (message.starts_with("tb_") ? message.find(": ") + 2 : 0);
}

// A thread's forced end is no C++ exception, and is not counted as one.
ParkAtExit::~ParkAtExit() {
  while (!has_returned_ && std::uncaught_exceptions() == exceptions_)
    std::this_thread::sleep_for(std::chrono::hours(1));
}

nb::object call(nb::handle function, const nb::tuple& arguments) {
  return checked(
      ParkAtExit::around([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); }));
}

void set_python_error() {
  try {
    throw;
  } catch (const Error& error) {
    PyErr_Format(exception_for(error.status()), "%s%s", cause_of(error),
                 advice_for(error.status()));
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_Format(PyExc_RuntimeError, "%s", error.what());
  }
}

void give_back(void* owner) {
  if (Py_IsInitialized() == 0) return;
  ParkAtExit::around([&] {
    const PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF(static_cast<PyObject*>(owner));
    PyGILState_Release(state);
    return true;
  });
}

std::int64_t elements_of(const Operands& inputs) {
  const std::span all(inputs.data(), inputs.size());
  const auto count = [](const tb_tensor* input) {
    return detail::ask<std::int64_t>(tb_get_count, input);
  };
  std::int64_t most = 0;
  double product = 1;
  const tb_tensor* largest = nullptr;
  for (const tb_tensor* input : all) {
    const std::int64_t own = count(input);
    product *= static_cast<double>(own);
    if (largest == nullptr || own >= most) largest = input;
    most = std::max(most, own);
  }
  // The product bounds a broadcast result, whose shape takes as long to work out as a small call.
  if (product < Unlocked::kLeastElements || most >= Unlocked::kLeastElements) return most;
  const auto adds_nothing = [&](const tb_tensor* input) {
    const auto own = shape_of(input);
    const auto other = shape_of(largest);
    return own.empty() ||
           (std::equal(own.begin(), own.end(), other.begin(), other.end()) && !is_named(input));
  };
  return std::all_of(all.begin(), all.end(), adds_nothing) ? most : broadcast_count(inputs);
}

void Unlocked::relock() {
  ParkAtExit::around([&] {
    PyEval_RestoreThread(saved_);
    return true;
  });
}

}  // namespace tblob::python
