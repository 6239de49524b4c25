// NumPy's own arrays, read from the fields of their struct, which takes a fifth of the time that
// DLPack does. NumPy 1 and 2 keep these fields in place as part of their C ABI.
#pragma once

#include <optional>

#include "objects.hpp"

namespace tblob::python {

struct NumpyDType {
  PyObject head;
  PyTypeObject* scalar_type;
  char kind;
  char letter;
  char byte_order;
  char flags;
  int number;
};

struct NumpyArray {
  static constexpr int kOwnsData = 0x4;
  static constexpr int kAligned = 0x100;
  static constexpr int kWriteable = 0x400;

  PyObject head;
  std::byte* data;
  int ndim;
  const std::int64_t* shape;
  const std::int64_t* strides;
  PyObject* base;
  const NumpyDType* dtype;
  int flags;
};

/// Null for any other object, and for a subclass's.
const NumpyArray* as_array(PyObject* object);
/// Nothing unless a tensor can view the array's elements.
std::optional<DType> element_type(const NumpyArray& array);
/// No tensor unless the object is such an array.
Tensor import_ndarray(nb::handle object, bool keeps_alive = true);

}  // namespace tblob::python
