// NumPy's basic indexing, which gives a view, or for an integer on every axis a number; and the
// commonest keys with arrays.
#include "tblob/handles/indexing.hpp"

#include "views.hpp"

namespace tblob::python {
namespace {

/// Whether the key has an array of indices or a mask, which tblob/_indexing.py deals with.
bool has_arrays(nb::handle key) {
  const auto is_array = [](nb::handle item) {
    PyObject* const raw = item.ptr();
    if (PyLong_Check(raw) || PySlice_Check(raw) || raw == Py_Ellipsis || raw == Py_None)
      return false;
    if (inside<Variable>(item) != nullptr) return true;
    if (!nb::hasattr(item, "__dlpack__")) {
      return !PyUnicode_Check(raw) && !PyBytes_Check(raw) &&
             !nb::hasattr(item, "__array_struct__") &&
             (PySequence_Check(raw) != 0 || nb::hasattr(item, "__array__"));
    }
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

/// The key's items, if all are tensors or NumPy's arrays that stand for the first axes, and no
/// names are in play. Else none.
std::vector<Tensor> leading_arrays(const Tensor& x, nb::handle key) {
  std::vector<Tensor> arrays;
  int axes = 0;
  const auto add = [&](nb::handle item) {
    if (inside<Tensor>(item) == nullptr && !is_plain_array(item)) return false;
    const tb_info info = arrays.emplace_back(require_tensor(item)).info();
    axes += info.dtype == TB_BOOL ? info.ndim : 1;
    return info.ndim > 0 && info.count > 0 && !is_named(arrays.back().get());
  };
  const bool are_plain =
      PyTuple_Check(key.ptr()) ? std::ranges::all_of(items_of(key), add) : add(key);
  if (!are_plain || axes > x.ndim() || is_named(x.get())) arrays.clear();
  return arrays;
}

template <Array T>
T sliced(const T& x, int axis, nb::handle slice) {
  Py_ssize_t start = 0;
  Py_ssize_t stop = 0;
  Py_ssize_t step = 0;
  if (PySlice_Unpack(slice.ptr(), &start, &stop, &step) != 0) nb::raise_python_error();
  return x.slice(axis, start, stop, step);
}

template <Array T>
T index_view(T tensor, nb::handle key) {
  detail::SmallVector<nb::handle, detail::kInlineRank> items;
  if (PyTuple_Check(key.ptr())) {
    for (const nb::handle item : nb::borrow<nb::tuple>(key)) items.push_back(item);
  } else {
    items.push_back(key);
  }
  int untouched = rank_of(tensor);
  int ellipses = 0;
  for (const nb::handle item : items) {
    ellipses += item.ptr() == Py_Ellipsis ? 1 : 0;
    untouched -= item.ptr() == Py_Ellipsis || item.is_none() ? 0 : 1;
  }
  if (untouched < 0) detail::fail(TB_ERROR_INDEX, "too many indices for rank ", rank_of(tensor));
  if (ellipses > 1) detail::fail(TB_ERROR_INDEX, "an index has at most one ellipsis");

  int axis = 0;
  for (const nb::handle item : items) {
    if (item.ptr() == Py_Ellipsis) {
      axis += untouched;
    } else if (item.is_none()) {
      tensor = with_new_axis(tensor, axis++);
    } else if (PySlice_Check(item.ptr())) {
      tensor = sliced(tensor, axis++, item);
    } else if (PyIndex_Check(item.ptr()) != 0 && !PyBool_Check(item.ptr())) {
      const Py_ssize_t index = PyNumber_AsSsize_t(item.ptr(), PyExc_IndexError);
      if (PyErr_Occurred() != nullptr) nb::raise_python_error();
      tensor = tensor.select(axis, index);
    } else {
      raise(PyExc_TypeError, "an index is an integer, a slice, an array, None or ..., not ",
            class_name(item));
    }
  }
  return tensor;
}

bool has_ellipsis(nb::handle key) {
  if (!PyTuple_Check(key.ptr())) return key.ptr() == Py_Ellipsis;
  const std::span items = items_of(key);
  return std::find(items.begin(), items.end(), Py_Ellipsis) != items.end();
}

/// A read-only copy of one element, so that `x[0], x[1] = x[1], x[0]` swaps. On a device that the
/// CPU cannot read, it can only be a view.
Tensor own_element(const Tensor& element) {
  const tb_info info = element.info();
  if (!Device{info.device_type, info.device_id}.is_host()) return read_only_view(element);
  auto bytes = std::make_unique<char[]>(info.itemsize);
  std::memcpy(bytes.get(), info.data, info.itemsize);
  tb_wrap_options options{};
  options.size = sizeof(options);
  options.read_only = 1;
  options.deleter = [](void* own) { delete[] static_cast<char*>(own); };
  options.context = bytes.get();
  Tensor own = Tensor::adopt(
      detail::ask<tb_tensor*>(tb_wrap, bytes.get(), nullptr, 0, info.dtype, &options));
  std::ignore = bytes.release();
  return own;
}

nb::object get_view(const Tensor& x, nb::handle /*self*/, nb::handle key) {
  Tensor view = index_view(x, key);
  return view.ndim() > 0 || has_ellipsis(key) ? box(std::move(view))
                                              : box_result(own_element(view));
}

/// An operator in place changes one object, so no two may stand for the same variable.
nb::object get_view(const Variable& x, nb::handle self, nb::handle key) {
  Variable view = index_view(x, key);
  return view.is(x) ? nb::borrow(self) : box(std::move(view));
}

template <Array T>
PyObject* get_items(PyObject* self, PyObject* key) {
  return from_slot([&] {
    [[maybe_unused]] const LockFor<T> lock;
    const T& x = *inside<T>(self);
    if (PySlice_Check(key)) return box(sliced(x, 0, key));
    if constexpr (std::is_same_v<T, Tensor>) {
      if (const std::vector<Tensor> arrays = leading_arrays(x, key); !arrays.empty()) {
        return box([&] {
          const Unlocked unlocked(std::max(x.count(), elements_of(arrays)));
          return take_at(x, arrays);
        }());
      }
    }
    if (!has_arrays(key)) return get_view(x, self, key);
    return call_python("tblob._indexing", "get_items", nb::handle(self), nb::handle(key));
  });
}

/// reversed() asks for this.
template <Array T>
PyObject* get_row(PyObject* self, Py_ssize_t index) {
  return from_slot([&] { return checked(get_items<T>(self, nb::int_(index).ptr())); });
}

int set_items(PyObject* self, PyObject* key, PyObject* object) {
  return from_slot([&] {
    if (object == nullptr) raise(PyExc_TypeError, "the elements of a tensor cannot be deleted");
    const Tensor tensor = require_tensor(self);
    const Tensor value = value_for(object, tensor.dtype());
    if (const std::vector<Tensor> arrays = leading_arrays(tensor, key);
        !arrays.empty() && !is_named(value.get())) {
      const Unlocked unlocked(std::max(tensor.count(), elements_of(arrays)));
      return put_at(tensor, arrays, value);
    }
    if (has_arrays(key)) {
      call_python("tblob._indexing", "set_items", tensor, nb::handle(key), value);
      return;
    }
    const Tensor view = index_view(tensor, key);
    const Unlocked unlocked(view.count());
    copy(view, value);
  });
}

}  // namespace

template <Array T>
void add_indexing(Slots& slots) {
  slots.insert(slots.end(), {slot(Py_mp_subscript, get_items<T>), slot(Py_sq_item, get_row<T>),
                             slot(Py_mp_ass_subscript, set_items)});
}

template void add_indexing<Tensor>(Slots& slots);
template void add_indexing<Variable>(Slots& slots);

}  // namespace tblob::python
