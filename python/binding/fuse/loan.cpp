#include "fuse/loan.hpp"

#include "binding.hpp"

namespace tblob::python::fuse {
namespace {

/// A stand-in that lies deeper is still converted when the code reads it.
constexpr int kMostNesting = 4;

bool is_container(PyObject* object) {
  return PyList_CheckExact(object) || PyTuple_CheckExact(object) || PyDict_CheckExact(object);
}

/// A long list of numbers is not searched, since the call may take far less time than that.
bool may_hold_arrays(nb::handle container) {
  constexpr Py_ssize_t kAlwaysSearched = 64;
  PyObject* const raw = container.ptr();
  if (PyDict_CheckExact(raw)) return PyDict_Size(raw) <= kAlwaysSearched;
  const std::span items(PySequence_Fast_ITEMS(raw), std::min(Py_SIZE(raw), kAlwaysSearched));
  return std::ranges::any_of(items, [](PyObject* item) {
    return is_stand_in(item) || as_array(item) != nullptr || is_container(item);
  });
}

/// Sets each item of a list, or value of a dict, to what `convert` makes of it.
template <class Convert>
void replace_items(nb::handle container, const Convert& convert) {
  const bool is_dict = PyDict_CheckExact(container.ptr());
  const nb::object keys = is_dict ? checked(PyDict_Keys(container.ptr())) : nb::borrow(container);
  for (Py_ssize_t i = 0; i < Py_SIZE(keys.ptr()); ++i) {
    const nb::object key = is_dict ? nb::object(keys[i]) : nb::int_(i);
    const nb::object item = container[key];
    if (const nb::object converted = convert(item); !converted.is(item)) container[key] = converted;
  }
}

/// Whether the array has memory of its own that nothing else can reach.
bool is_unshared(const NumpyArray* array) {
  while (array != nullptr && Py_REFCNT(&array->head) == 1) {
    if (array->base == nullptr) return (array->flags & NumpyArray::kOwnsData) != 0;
    array = as_array(array->base);
  }
  return false;
}

std::string name_of(nb::handle function) {
  const nb::object name =
      nb::getattr(function, "__qualname__", nb::getattr(function, "__name__", nb::none()));
  return PyUnicode_Check(name.ptr()) ? text_of(name) : class_name(function);
}

}  // namespace

Loan::~Loan() {
  for (PyObject* const object : kept_) Py_DECREF(object);
  for (const Lent& lent : lent_) {
    Py_XDECREF(lent.real);
    Py_DECREF(lent.stand_in);
  }
}

void Loan::add(nb::handle stand_in, nb::handle real, std::byte* base) {
  lent_.push_back({stand_in.ptr(), real.ptr(), base});
  stand_in.inc_ref();
  real.inc_ref();
}

nb::object Loan::lend(nb::handle object, int depth) {
  if (is_stand_in(object)) return lend_array(object);
  const bool is_searched =
      depth < kMostNesting && is_container(object.ptr()) && may_hold_arrays(object);
  return is_searched ? lend_items(object, depth + 1) : nb::borrow(object);
}

nb::object Loan::lend_items(nb::handle container, int depth) {
  if (PyTuple_CheckExact(container.ptr())) {
    nb::object items;
    for (Py_ssize_t i = 0; i < Py_SIZE(container.ptr()); ++i) {
      const nb::object real = lend(items_of(container)[i], depth);
      if (real.is(items_of(container)[i])) continue;
      if (!items) items = checked(PySequence_List(container.ptr()));
      items[i] = real;
    }
    return items ? checked(PyList_AsTuple(items.ptr())) : nb::borrow(container);
  }
  // In place, since the code may change the container.
  bool has_changed = false;
  replace_items(container, [&](const nb::object& item) {
    nb::object real = lend(item, depth);
    if (!real.is(item) && !std::exchange(has_changed, true))
      changed_.push_back(nb::borrow(container));
    return real;
  });
  return nb::borrow(container);
}

nb::object Loan::lend_array(nb::handle stand_in) {
  constexpr std::size_t kMostCompared = 8;
  for (const Lent& lent : std::span(lent_).first(std::min(lent_.size(), kMostCompared))) {
    if (stand_in.is(lent.stand_in) && use_ != Use::kLayout) return nb::borrow(lent.real);
  }
  nb::object real = with_state(stand_in, [&](Recording& recording, State& state) {
    if (!recording_) recording_ = recording.shared_from_this();
    view_of(state);
    nb::object array;
    std::byte* base = nullptr;
    if (use_ == Use::kLayout && state.buffer->value && lent_.empty()) {
      // Memory that is never touched costs next to nothing.
      const nb::object blank = new_array(state.buffer->value->view);
      base = as_array(blank.ptr())->data;
      array = array_over({base, state.view}, blank, state.is_read_only);
    } else {
      array = fuse::lend(state, use_ == Use::kAnything);
      base = state.buffer->base;
    }
    add(stand_in, array, base);
    return array;
  });
  if (real) return real;
  real = is_stand_in(stand_in) ? stand_in_of(stand_in).state.real : nb::borrow(stand_in);
  add(stand_in, real, nullptr);
  return real;
}

bool Loan::begin() {
  if (!recording_) return false;
  if (recording_->has_orphans()) Turn(recording_).ready().release_orphans();
  ++recording_->foreign_calls;
  return recording_->is_reporting() && !lent_.empty() && use_ != Use::kLayout;
}

void Loan::note(const std::string& name) {
  const Turn turn(recording_);
  const char* const why = std::exchange(recording_->refusal, nullptr);
  recording_->note_stop(name, " is not fused", why != nullptr ? ": " : "",
                        why != nullptr ? why : "");
}

nb::object Loan::end(PyObject* result) {
  if (recording_) --recording_->foreign_calls;
  std::optional<nb::python_error> error;
  if (result == nullptr) error.emplace();
  for (; !kept_.empty(); kept_.pop_back()) Py_DECREF(kept_.back());
  for (const nb::object& container : changed_) restore(container);
  nb::object taken = result != nullptr ? take_back(nb::steal(result), 0) : nb::object();
  for (Lent& lent : lent_) {
    const bool is_kept = Py_REFCNT(lent.real) > 1;
    Py_CLEAR(lent.real);
    // Whoever has kept the array may yet write it.
    if (!is_kept || use_ == Use::kAnything) continue;
    with_state(lent.stand_in, [](Recording& recording, State& state) {
      if (state.buffer->is_exposed()) recording.protect(*state.buffer);
      return nb::object();
    });
  }
  if (error) throw nb::python_error(*std::move(error));
  return taken;
}

void Loan::restore(nb::handle container) {
  const nb::dict stand_ins;
  for (const Lent& lent : lent_)
    stand_ins[nb::int_(reinterpret_cast<std::uintptr_t>(lent.real))] = nb::handle(lent.stand_in);
  replace_items(container, [&](const nb::object& item) {
    return stand_ins.get(nb::int_(reinterpret_cast<std::uintptr_t>(item.ptr())), item);
  });
}

nb::object Loan::take_back(nb::object object, int depth) {
  PyObject* const raw = object.ptr();
  for (const Lent& lent : lent_) {
    if (lent.real == raw) return nb::borrow(lent.stand_in);
  }
  if (!recording_ || Py_REFCNT(raw) != 1) return object;
  if (as_array(raw) != nullptr || inside<Tensor>(raw) != nullptr) {
    nb::object adopted = adopt(object);
    return adopted ? adopted : object;
  }
  if (depth > 0 || !(PyTuple_Check(raw) || PyList_CheckExact(raw)) || !may_hold_arrays(object))
    return object;
  for (PyObject*& item : std::span(PySequence_Fast_ITEMS(raw), Py_SIZE(raw))) {
    nb::object own = nb::steal(std::exchange(item, nb::none().release().ptr()));
    Py_SETREF(item, take_back(std::move(own), depth + 1).release().ptr());
  }
  return object;
}

nb::object Loan::adopt(const nb::object& array) {
  const std::optional<RealArray> real = describe(array);
  if (!real || real->view.ndim() == 0 || real->view.count() == 0) return {};
  if (is_unshared(as_array(array.ptr()))) {
    const Turn turn(recording_);
    if (!recording_->is_open || recording_->foreign_calls > 0) return {};
    Ref<Buffer> buffer = recording_->make_buffer(Buffer::Origin::kOwn, array, real->data);
    buffer->bytes = real->view.bytes();
    return make_stand_in({std::move(buffer), array, *real});
  }
  const Range range = Place{real->data, real->view}.range();
  for (const Lent& lent : lent_) {
    const Range whole = range_of(lent.real);
    if (lent.base == nullptr || range.first < whole.first || range.end > whole.end) continue;
    return with_state(lent.stand_in, [&](Recording& /*recording*/, const State& parent) {
      State state(parent.buffer, {}, *real);
      state.view.offset = real->data - lent.base;
      return make_stand_in(std::move(state));
    });
  }
  return {};
}

nb::object call_with_real(nb::handle function, Arguments arguments, Loan&& loan,
                          nb::handle instead) {
  SmallVector<PyObject*, 8> values;
  for (PyObject* const value : arguments.all()) {
    const bool may_change = is_stand_in(value) || is_container(value);
    values.push_back(may_change ? loan.keep(loan.lend(value)) : value);
  }
  const nb::handle called = instead && loan.is_empty() ? instead : function;
  return loan.run(
      [&] {
        return PyObject_Vectorcall(called.ptr(), values.data(), arguments.count,
                                   arguments.keywords);
      },
      [&] { return name_of(function); });
}

}  // namespace tblob::python::fuse
