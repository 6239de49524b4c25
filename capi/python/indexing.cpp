// NumPy's basic indexing, which always gives a view.
#include "binding.hpp"

namespace tblob::python {

bool has_arrays(nb::handle key) {
  const auto is_array = [](nb::handle item) {
    PyObject* const raw = item.ptr();
    if (PyLong_Check(raw) || PySlice_Check(raw) || raw == Py_Ellipsis || raw == Py_None)
      return false;
    if (PyList_Check(raw)) return true;
    if (!nb::hasattr(item, "__dlpack__")) return false;
    const Tensor tensor = require_tensor(item);
    return tensor.ndim() > 0 || tensor.dtype() == DType::kBool;
  };
  if (!PyTuple_Check(key.ptr())) return is_array(key);
  const auto items = nb::borrow<nb::tuple>(key);
  for (const nb::handle item : items) {  // NOLINT(readability-use-anyofallof)
    if (is_array(item)) return true;
  }
  return false;
}

Tensor index_view(Tensor tensor, nb::handle key) {
  detail::SmallVector<nb::handle, detail::kInlineRank> items;
  if (PyTuple_Check(key.ptr())) {
    for (const nb::handle item : nb::borrow<nb::tuple>(key)) items.push_back(item);
  } else {
    items.push_back(key);
  }
  int untouched = tensor.ndim();
  int ellipses = 0;
  for (const nb::handle item : items) {
    ellipses += item.ptr() == Py_Ellipsis ? 1 : 0;
    untouched -= item.ptr() == Py_Ellipsis || item.is_none() ? 0 : 1;
  }
  if (untouched < 0) detail::fail(TB_ERROR_INDEX, "too many indices for rank ", tensor.ndim());
  if (ellipses > 1) detail::fail(TB_ERROR_INDEX, "an index has at most one ellipsis");

  int axis = 0;
  for (const nb::handle item : items) {
    if (item.ptr() == Py_Ellipsis) {
      axis += untouched;
    } else if (item.is_none()) {
      tensor = tensor.expand_dims(axis++);
    } else if (PySlice_Check(item.ptr())) {
      Py_ssize_t start = 0;
      Py_ssize_t stop = 0;
      Py_ssize_t step = 0;
      if (PySlice_Unpack(item.ptr(), &start, &stop, &step) != 0) nb::raise_python_error();
      tensor = tensor.slice(axis++, start, stop, step);
    } else if (PyIndex_Check(item.ptr()) != 0 && !PyBool_Check(item.ptr())) {
      const Py_ssize_t index = PyNumber_AsSsize_t(item.ptr(), PyExc_IndexError);
      if (PyErr_Occurred() != nullptr) nb::raise_python_error();
      tensor = tensor.select(axis, index);
    } else {
      nb::raise_type_error("an index is an integer, a slice, an array, None or ..., not %s",
                           nb::inst_name(item).c_str());
    }
  }
  return tensor;
}

}  // namespace tblob::python
