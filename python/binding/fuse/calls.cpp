// A call of a fused function, from making stand-ins for its arguments to leaving none behind.
#include "binding.hpp"
#include "fuse/dispatch.hpp"

namespace tblob::python::fuse {
namespace {

using Shared = std::shared_ptr<Recording>;

/// It holds a capsule of a Shared.
PyObject* current_variable() {
  static PyObject* const kVariable =
      checked(PyContextVar_New("tblob.fuse", nullptr)).release().ptr();
  return kVariable;
}

class AsCurrent {
 public:
  explicit AsCurrent(const Shared& recording) {
    const nb::capsule holder(new Shared(recording),
                             [](void* own) noexcept { delete static_cast<Shared*>(own); });
    token_ = checked(PyContextVar_Set(current_variable(), holder.ptr()));
  }
  AsCurrent(const AsCurrent&) = delete;
  AsCurrent& operator=(const AsCurrent&) = delete;
  ~AsCurrent() {
    const nb::error_scope pending;
    if (PyContextVar_Reset(current_variable(), token_.ptr()) != 0) PyErr_Clear();
  }

 private:
  nb::object token_;
};

struct Given {
  std::size_t place;
  Range range;
  std::optional<RealArray> real;  ///< Nothing if it stays plain.
};

/// Arrays that may share memory get one buffer, so that each is exposed when another is.
void stand_in_for_group(Recording& recording, std::span<const Given> group,
                        std::vector<nb::object>& values) {
  nb::object owner = values[group[0].place];
  if (group.size() > 1) {
    nb::list all;
    for (const Given& given : group) all.append(values[given.place]);
    owner = all;
  }
  const Ref<Buffer> buffer =
      recording.make_buffer(Buffer::Origin::kArgument, owner, group[0].range.first);
  nb::object last;
  for (const Given& given : group) {
    buffer->is_pinned |= !given.real;
    if (!given.real) continue;
    nb::object& value = values[given.place];
    if (!last || !stand_in_of(last).state.real.is(value))
      last = make_stand_in({buffer, value, *given.real});
    value = last;
  }
}

std::vector<nb::object> with_stand_ins(Recording& recording, Objects arguments) {
  std::vector<nb::object> values;
  std::vector<Given> arrays;
  for (PyObject* const argument : arguments) {
    std::optional<RealArray> real = describe(argument);
    const Range range = real ? Place{real->data, real->view}.range() : range_of(argument);
    if (real && real->view.ndim() == 0) real.reset();
    if (range.first != range.end) arrays.push_back({values.size(), range, real});
    values.push_back(nb::borrow(argument));
  }
  std::ranges::sort(arrays, {}, [&](const Given& given) {
    return std::pair(given.range.first, arguments[given.place]);
  });
  for (auto first = arrays.begin(), end = first; first != arrays.end(); first = end) {
    Range range = first->range;
    for (++end; end != arrays.end() && end->range.meets(range); ++end) range.include(end->range);
    stand_in_for_group(recording, {first, end}, values);
  }
  return values;
}

/// Puts real arrays in place of stand-ins, unless something else has those too.
void make_real(Recording& recording, PyObject*& item, int depth) {
  constexpr int kMostNesting = 16;
  if (is_stand_in(item) && stand_in_of(item).recording.get() == &recording) {
    State& state = stand_in_of(item).state;
    const bool is_given =
        !state.buffer || (state.real && state.buffer->origin != Buffer::Origin::kOwn);
    if (is_given || Py_REFCNT(item) == 1) Py_SETREF(item, real_array(state).release().ptr());
  } else if (Py_REFCNT(item) != 1 || depth == kMostNesting) {
    return;
  } else if (PyTuple_Check(item) || PyList_Check(item)) {
    for (PyObject*& inner : std::span(PySequence_Fast_ITEMS(item), Py_SIZE(item)))
      make_real(recording, inner, depth + 1);
  } else if (PyDict_CheckExact(item)) {
    const nb::handle dict = item;
    for (const nb::handle key : checked(PyDict_Keys(item))) {
      PyObject* value = nb::object(dict[key]).release().ptr();
      dict[key] = nb::none();
      make_real(recording, value, depth + 1);
      dict[key] = nb::steal(value);
    }
  }
}

nb::object finish(const Shared& shared, nb::object result) {
  const Turn turn(shared);
  Recording& recording = turn.ready();
  recording.is_open = false;
  recording.store_pending();
  if (recording.stand_ins.empty()) return result;
  if (result) {
    PyObject* item = result.release().ptr();
    try {
      make_real(recording, item, 0);
    } catch (...) {
      Py_DECREF(item);
      throw;
    }
    result = nb::steal(item);
  }
  // One without references is being destroyed by a thread that waits for its turn.
  std::vector<nb::object> kept;
  for (StandIn* const stand_in : recording.stand_ins) {
    if (Py_REFCNT(&stand_in->head) > 0) kept.push_back(nb::borrow(&stand_in->head));
  }
  for (const nb::object& object : kept) become_real(stand_in_of(object));
  return result;
}

}  // namespace

Shared current_recording() {
  PyObject* found = nullptr;
  if (PyContextVar_Get(current_variable(), nullptr, &found) != 0) nb::raise_python_error();
  if (found == nullptr) return {};
  const Shared& recording = *static_cast<Shared*>(nb::steal<nb::capsule>(found).data());
  return recording->is_open ? recording : nullptr;
}

nb::object run_fused(nb::handle function, nb::handle reporter, Arguments arguments) {
  const auto call = [&](PyObject* const* values) {
    return ParkAtExit::around([&] {
      return PyObject_Vectorcall(function.ptr(), values, arguments.count, arguments.keywords);
    });
  };
  // Within another fused function, it is part of that one.
  if (std::ranges::any_of(arguments.all(), is_stand_in)) return checked(call(arguments.values));
  const auto recording = std::make_shared<Recording>(reporter);
  PyObject* result = nullptr;
  std::optional<nb::python_error> error;
  {
    const std::vector<nb::object> values = with_stand_ins(*recording, arguments.all());
    SmallVector<PyObject*, 8> raw;
    for (const nb::object& value : values) raw.push_back(value.ptr());
    const AsCurrent current(recording);
    result = call(raw.data());
    if (result == nullptr) error.emplace();
  }
  nb::object finished = finish(recording, nb::steal(result));
  if (error) throw nb::python_error(*std::move(error));
  return finished;
}

}  // namespace tblob::python::fuse
