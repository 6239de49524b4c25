#include "fuse/stand_in.hpp"

namespace tblob::python::fuse {
namespace {

void drop_buffer(State& state) {
  if (state.buffer && --state.buffer->stand_ins == 0) state.recording().abandon(*state.buffer);
  state.buffer = nullptr;
}

/// In a turn, which keeps the recording alive.
void leave_recording(StandIn& stand_in) {
  std::vector<StandIn*>& all = stand_in.recording->stand_ins;
  all.back()->position = stand_in.position;
  all[stand_in.position] = all.back();
  all.pop_back();
  drop_buffer(stand_in.state);
  std::destroy_at(&stand_in.state);
  std::destroy_at(&stand_in.recording);
}

nb::object array_with_base(State& state, nb::handle base) {
  const Place place{state.buffer->base, state.view};
  return state.is_tensor ? box(place.tensor(base, state.is_read_only))
                         : array_over(place, base, state.is_read_only);
}

}  // namespace

State::State(Ref<Buffer> memory, nb::handle array, const RealArray& described)
    : buffer(std::move(memory)),
      view(described.view),
      real(nb::borrow(array)),
      is_tensor(described.is_tensor),
      is_read_only(described.is_read_only),
      overlaps_itself(!is_read_only && view.may_overlap_itself()) {
  view.offset = described.data - buffer->base;
}

nb::object make_stand_in(State&& state) {
  std::vector<StandIn*>& all = state.recording().stand_ins;
  all.push_back(nullptr);
  StandIn* const self = all.back() = PyObject_New(StandIn, StandIn::type);
  if (self == nullptr) {
    all.pop_back();
    nb::raise_python_error();
  }
  ++state.buffer->stand_ins;
  self->weak_references = nullptr;
  self->position = all.size() - 1;
  std::construct_at(&self->recording, state.recording().shared_from_this());
  std::construct_at(&self->state, std::move(state));
  return nb::steal(&self->head);
}

nb::object stand_in_for(Recording& recording, Ref<Node> value, bool is_tensor) {
  const Node& node = *value;
  State state(recording.hold(std::move(value)), node.view);
  state.is_tensor = is_tensor;
  state.is_result = true;
  state.lacks_length = static_cast<bool>(node.mask);
  return make_stand_in(std::move(state));
}

nb::object view_of(const State& parent, const View& view) {
  State state(parent.buffer, view);
  state.is_tensor = parent.is_tensor;
  state.is_read_only = parent.is_read_only;
  state.overlaps_itself = parent.overlaps_itself;
  return make_stand_in(std::move(state));
}

void destroy_stand_in(PyObject* self) {
  StandIn& stand_in = stand_in_of(self);
  if (stand_in.weak_references != nullptr) PyObject_ClearWeakRefs(self);
  {
    const Turn turn(stand_in.recording);
    const bool is_awaited = stand_in.recording->awaits(stand_in);
    leave_recording(stand_in);
    if (is_awaited) {
      const nb::error_scope pending;
      // If this fails, the next operation tries again and raises.
      if (from_slot([&] { turn.ready(); }) != 0) PyErr_Clear();
    }
  }
  PyObject_Free(self);
  Py_DECREF(StandIn::type);
}

const View& view_of(State& state) {
  if (!state.lacks_length) return state.view;
  const Buffer& buffer = *state.buffer;
  if (buffer.value) state.recording().gather(*Ref<Node>(buffer.value));
  state.view.shape = {buffer.value ? buffer.value->view.count()
                                   : buffer.bytes / itemsize(state.view.dtype)};
  state.lacks_length = false;
  return state.view;
}

Place place_of(State& state) {
  const View& view = view_of(state);
  if (state.buffer->value) {
    state.recording().store(*state.buffer->value);
    state.recording().release_orphans();
  }
  return {state.buffer->base, view};
}

Ref<Node> value_of(State& state) {
  // A smaller view is one of many, such as a row in a loop, and each would need its own plan.
  constexpr int kMostCropping = 4;
  const View& view = view_of(state);
  Ref<Node> whole = state.buffer->value;
  if (whole && (state.is_result || view == whole->view)) return whole;
  if (!whole || whole->weight.work < kLeastPendingView || view.dtype != whole->view.dtype ||
      view.count() * kMostCropping < whole->view.count()) {
    whole = nullptr;
    place_of(state);
    return Node::load(*state.buffer, view);
  }
  const Axes order = whole->view.layout().memory_order();
  const std::string in_memory_order =
      std::ranges::is_sorted(order) ? "{0}" : detail::concat("permute_dims({0}, ", order, ")");
  return Node::of_text(Node::Kind::kView,
                       detail::concat("as_strided(", in_memory_order, ", ", view.shape, ", ",
                                      view.strides, ", ", view.offset / itemsize(view.dtype), ")"),
                       0, view, std::array{whole.get()});
}

bool is_temporary(nb::handle object) {
#if PY_VERSION_HEX >= 0x030E0000
  return Py_REFCNT(object.ptr()) == 1 &&
         PyUnstable_Object_IsUniqueReferencedTemporary(object.ptr()) != 0;
#else
  return Py_REFCNT(object.ptr()) == 1;
#endif
}

nb::object lend(State& state, bool may_write) {
  const Place place = place_of(state);
  if (may_write) {
    const bool is_plain = state.buffer->origin == Buffer::Origin::kPlain;
    is_plain ? state.recording().protect(place) : state.recording().protect(*state.buffer);
  }
  return array_with_base(state, state.buffer->make_guard());
}

nb::object plain_array(nb::handle object) {
  nb::object lent = with_state(object, [](Recording& recording, State& state) {
    recording.note_stop("an array is converted to a plain one");
    return lend(state, true);
  });
  if (lent) return lent;
  return is_stand_in(object) ? stand_in_of(object).state.real : nb::borrow(object);
}

nb::object real_array(State& state) {
  if (state.real) return state.real;
  place_of(state);
  const nb::object& owner = state.buffer->owner;
  return state.is_result && !state.is_tensor ? owner : array_with_base(state, owner);
}

nb::object detached(nb::handle stand_in) {
  with_state(stand_in, [](Recording& recording, State& state) {
    recording.note_stop("an array's memory or flags are taken over, so it is plain from here on");
    state.real = real_array(state);
    recording.protect(*state.buffer);
    state.buffer->is_pinned = true;
    drop_buffer(state);
    return nb::object();
  });
  return plain_array(stand_in);
}

// Neither kind of array points into itself or is known to the garbage collector, so the fields of a
// new one can move into the stand-in's block, which is larger.
void become_real(StandIn& stand_in) {
  State& state = stand_in.state;
  nb::object donor;
  if (state.buffer) {
    view_of(state);
    donor = array_with_base(state, state.buffer->owner);
  } else {
    donor = state.is_tensor ? box(*inside<Tensor>(state.real)) : state.real.attr("view")();
  }
  PyTypeObject* const type = Py_TYPE(donor.ptr());
  if (PyType_IS_GC(type) || type->tp_basicsize > Py_ssize_t{sizeof(StandIn)}) return;
  leave_recording(stand_in);
  PyObject* const weak_references = stand_in.weak_references;
  auto* const bytes = reinterpret_cast<std::byte*>(&stand_in);
  std::memcpy(bytes + sizeof(PyObject), donor.ptr() + 1, type->tp_basicsize - sizeof(PyObject));
  *reinterpret_cast<PyObject**>(bytes + type->tp_weaklistoffset) = weak_references;
  Py_SET_TYPE(&stand_in.head, type);
  Py_DECREF(StandIn::type);
  type->tp_free(donor.release().ptr());
}

}  // namespace tblob::python::fuse
