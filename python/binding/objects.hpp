// The Python objects Tensor and Variable. Their types are made with CPython's own API, since a
// nanobind instance takes longer to make than a view does. tblob/_array.py adds their methods.
#pragma once

#include <nanobind/nanobind.h>

#include "interpreter.hpp"
#include "tblob/handles/expr.hpp"
#include "tblob/handles/graph.hpp"

namespace tblob::python {

template <class T>
concept Array = std::is_same_v<T, Tensor> || std::is_same_v<T, Variable>;

template <Array T>
struct Object {
  PyObject head;
  PyObject* weak_references;
  T value;
  /// It stands where NumPy gives a scalar. As that does, it makes a new object on `x += 1`, and
  /// repeats a list.
  bool is_number;

  static inline PyTypeObject* type = nullptr;
};

/// Null if the object is of another type.
template <Array T>
const T* inside(nb::handle object) {
  return Py_TYPE(object.ptr()) == Object<T>::type
             ? &reinterpret_cast<Object<T>*>(object.ptr())->value
             : nullptr;
}

/// Null, with an exception set, if memory has run out.
template <Array T>
PyObject* new_object(T value) noexcept {
  Object<T>* const object = PyObject_New(Object<T>, Object<T>::type);
  if (object == nullptr) return nullptr;
  object->weak_references = nullptr;
  object->is_number = false;
  new (&object->value) T(std::move(value));
  return &object->head;
}

template <Array T>
nb::object box(T value) {
  return checked(new_object(std::move(value)));
}

inline bool is_number(nb::handle object) {
  return inside<Tensor>(object) != nullptr &&
         reinterpret_cast<Object<Tensor>*>(object.ptr())->is_number;
}

/// For a new result, which is a number if it has rank 0.
inline nb::object box_result(Tensor result) {
  const bool has_axes = result.ndim() > 0;
  nb::object object = box(std::move(result));
  reinterpret_cast<Object<Tensor>*>(object.ptr())->is_number = !has_axes;
  return object;
}

/// A new reference to the Tensor that a fused function's stand-in stands for. Else null.
PyObject* tensor_behind(nb::handle object) noexcept;

/// Variables are not thread-safe, and Python may free one on any thread. Where there is no GIL,
/// this stands in for it.
struct VariableLock : nb::ft_object_guard {
  VariableLock() : nb::ft_object_guard(holder) {}

  static inline nb::handle holder;
};

struct NoLock {};

template <class... Types>
using LockFor = std::conditional_t<(std::is_same_v<Types, Variable> || ...), VariableLock, NoLock>;

}  // namespace tblob::python

template <tblob::python::Array T>
struct nanobind::detail::type_caster<T> {
  using Value = T;
  template <class>
  using Cast = const T&;
  static constexpr auto Name = const_name<std::is_same_v<T, tblob::Tensor>>("Tensor", "Variable");
  template <class>
  static constexpr bool can_cast() {
    return true;
  }

  template <class Flags>
  bool from_python(handle source, Flags /*flags*/, cleanup_list* cleanup) noexcept {
    if constexpr (std::is_same_v<T, tblob::Tensor>) {
      if (cleanup != nullptr && tblob::python::inside<T>(source) == nullptr) {
        source = tblob::python::tensor_behind(source);
        if (!source) return false;
        cleanup->append(source.ptr());
      }
    }
    value = tblob::python::inside<T>(source);
    return value != nullptr;
  }
  explicit operator const T&() const { return *value; }

  static handle from_cpp(T result, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    return tblob::python::new_object(std::move(result));
  }

  const T* value = nullptr;
};
