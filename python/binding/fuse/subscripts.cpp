// Basic indexing of a stand-in, with the very strides that NumPy's views have.
#include "binding.hpp"
#include "fuse/operations.hpp"

namespace tblob::python::fuse {
namespace {

bool is_integer(PyObject* item) {
  if (PyLong_CheckExact(item)) return true;
  const std::optional<DType> dtype = scalar_type_of(item);
  return dtype && dtype_to_dlpack(*dtype).code <= kDLUInt;
}

/// Adds the part of the parent's axis that an integer or a slice takes. False where NumPy raises.
bool take_part(PyObject* item, std::int64_t extent, std::int64_t stride, View& view) {
  Py_ssize_t start = 0;
  if (PySlice_Check(item)) {
    Py_ssize_t stop = 0;
    Py_ssize_t step = 0;
    if (PySlice_Unpack(item, &start, &stop, &step) != 0) return false;
    const Py_ssize_t length = PySlice_AdjustIndices(extent, &start, &stop, step);
    if (length == 0) start = 0;
    view.shape.push_back(length);
    view.strides.push_back(
        length == 0 || std::abs(step) > INT32_MAX * std::int64_t{length} ? stride : stride * step);
  } else {
    start = PyNumber_AsSsize_t(item, PyExc_IndexError);
    if (start < -extent || start >= extent || (start == -1 && PyErr_Occurred() != nullptr))
      return false;
    if (start < 0) start += extent;
  }
  view.offset += start * stride * itemsize(view.dtype);
  return true;
}

/// The offset of an element of a NumPy array in memory, if the key is a plain integer for each
/// axis. Loops over elements do little else, so this is apart from the general way.
std::optional<std::int64_t> find_element(const State& state, PyObject* const& key) {
  const Objects items = PyTuple_CheckExact(key) ? items_of(key) : Objects(&key, 1);
  const View& view = state.view;
  if (std::ssize(items) != view.ndim() || state.is_tensor || state.lacks_length ||
      state.buffer->value)
    return std::nullopt;
  std::int64_t steps = 0;
  for (int axis = 0; axis < view.ndim(); ++axis) {
    if (!PyLong_CheckExact(items[axis])) return std::nullopt;
    int beyond = 0;
    std::int64_t index = PyLong_AsLongLongAndOverflow(items[axis], &beyond);
    if (index < 0) index += view.shape[axis];
    if (beyond != 0 || index < 0 || index >= view.shape[axis]) return std::nullopt;
    steps += index * view.strides[axis];
  }
  return view.offset + steps * itemsize(view.dtype);
}

/// Nothing for any other key, for a view of rank 0, and where NumPy raises. A result of rank 0 is
/// one element.
std::optional<View> index_view(const View& parent, nb::handle key) {
  PyObject* const only = key.ptr();
  const Objects items = PyTuple_CheckExact(only) ? items_of(key) : Objects(&only, 1);
  int untouched = parent.ndim();
  int ellipses = 0;
  int rank = parent.ndim();
  for (PyObject* const item : items) {
    if (item == Py_Ellipsis) {
      ++ellipses;
    } else if (item == Py_None) {
      ++rank;
    } else if (PySlice_Check(item) || is_integer(item)) {
      --untouched;
      rank -= PySlice_Check(item) ? 0 : 1;
    } else {
      return std::nullopt;
    }
  }
  if (untouched < 0 || ellipses > 1 || rank > kMostAxes || (rank == 0 && ellipses > 0))
    return std::nullopt;
  std::optional<View> view(std::in_place, parent.dtype);
  view->offset = parent.offset;
  int axis = 0;
  const auto keep = [&](int count) {
    for (const int end = axis + count; axis < end; ++axis) {
      view->shape.push_back(parent.shape[axis]);
      view->strides.push_back(parent.strides[axis]);
    }
  };
  for (PyObject* const item : items) {
    if (item == Py_Ellipsis) {
      keep(untouched);
    } else if (item == Py_None) {
      view->shape.push_back(1);
      view->strides.push_back(0);
    } else if (take_part(item, parent.shape[axis], parent.strides[axis], *view)) {
      ++axis;
    } else {
      PyErr_Clear();
      return std::nullopt;
    }
  }
  keep(parent.ndim() - axis);
  return view;
}

bool is_mask_for(const Operand& array, const Operand& key) {
  return array && key && !key.is_number() && key.kind == TB_BOOL &&
         key.view().shape == array.view().shape && array.view().count() > 0;
}

nb::object set_element(Recording& recording, State& state, std::int64_t offset, nb::handle number) {
  View element(state.view.dtype);
  element.offset = offset;
  RawNumber bytes{};
  if (!convert_number(number, element.dtype, bytes))
    return refuse(recording, "a number does not fit the dtype");
  const Place place{place_of(state).base, element};
  recording.protect(place);
  std::memcpy(place.data(), bytes.data(), itemsize(element.dtype));
  return nb::none();
}

/// NumPy copies between such views of one array in order, and so may read what it has written.
bool depends_on_order(const Place& target, const Node& value) {
  return value.kind == Node::Kind::kLoad && target.view.ndim() == 1 &&
         value.view.strides != target.view.strides && value.place().range().meets(target.range());
}

nb::object set_view(Recording& recording, State& parent, const View& view, const Operand& given) {
  // `x[1:] += y` ends by assigning the view to itself.
  if (given.state != nullptr && given.state->buffer.get() == parent.buffer.get() &&
      given.view() == view)
    return nb::none();
  if (view.count() == 0 || (!given.is_number() && (given.view().count() == 0 ||
                                                   !broadcasts_to(given.view().shape, view.shape))))
    return refuse(recording, "the shapes do not fit, or are empty");
  Ref<Node> value = given.value(view.dtype);
  if (value && !parent.buffer->value && depends_on_order({parent.buffer->base, view}, *value))
    value = nullptr;
  if (value) value = cast(*value, view.dtype, parent.is_tensor);
  if (!value) return refuse(recording, "tblob does not do this cast");
  State target(parent.buffer, view);
  assign(target, value, given.object);
  return nb::none();
}

}  // namespace

nb::object record_get(nb::handle array, nb::handle key) {
  return with_state(array, [&](Recording& recording, State& state) {
    if (const std::optional<std::int64_t> offset = find_element(state, key.ptr()))
      return scalar_at(state.buffer->base + *offset, state.view.dtype);
    if (const std::optional<View> view = index_view(view_of(state), key)) {
      if (view->ndim() > 0) return view_of(state, *view);
      if (state.is_tensor) return nb::object();
      if (state.buffer->value) recording.note_stop("one element of a pending value is read");
      return scalar_at(place_of(state).base + view->offset, view->dtype);
    }
    if (const Operand values(recording, array), mask(recording, key); is_mask_for(values, mask))
      return record_selection(recording, values, mask);
    return refuse(recording, "the index is neither basic nor one mask");
  });
}

nb::object record_set(nb::handle array, nb::handle key, nb::handle value) {
  return with_state(array, [&](Recording& recording, State& state) {
    const Operand given(recording, value);
    if (given && given.is_number() && !state.is_read_only) {
      if (const std::optional<std::int64_t> offset = find_element(state, key.ptr()))
        return set_element(recording, state, *offset, value);
    }
    if (!given || state.is_read_only || state.overlaps_itself || watches_float_errors() ||
        (state.is_tensor && given.is_number() && !is_plain_number(value.ptr(), state.view.dtype)))
      return refuse(recording, "the array or the value is unusual");
    if (const std::optional<View> view = index_view(view_of(state), key)) {
      if (view->ndim() > 0) return set_view(recording, state, *view, given);
      return given.is_number() ? set_element(recording, state, view->offset, value) : nb::object();
    }
    if (const Operand values(recording, array), mask(recording, key); is_mask_for(values, mask))
      return record_masked_write(recording, values, mask, given);
    return refuse(recording, "the index is neither basic nor one mask");
  });
}

}  // namespace tblob::python::fuse
