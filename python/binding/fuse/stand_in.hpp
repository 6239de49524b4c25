// The object that a fused function has in place of an array.
#pragma once

#include "fuse/recording.hpp"

namespace tblob::python::fuse {

/// An array, as a recording sees it.
struct State {
  State(Ref<Buffer> buffer, const View& view) : buffer(std::move(buffer)), view(view) {}
  /// For a real array, which lies in the buffer.
  State(Ref<Buffer> memory, nb::handle array, const RealArray& described);

  Recording& recording() const { return buffer->recording; }

  Ref<Buffer> buffer;  ///< Null once a stand-in only forwards to `real`.
  View view;
  nb::object real;  ///< The very array that it stands for, if that came first.
  bool is_tensor = false;
  bool is_read_only = false;
  bool overlaps_itself = false;
  bool is_result = false;     ///< Its buffer was made for it.
  bool lacks_length = false;  ///< It is a selection, or was one when it was last looked at.
};

struct StandIn {
  PyObject head;
  PyObject* weak_references;
  std::size_t position;  ///< Among its recording's stand-ins.
  std::shared_ptr<Recording> recording;
  State state;

  static inline PyTypeObject* type = nullptr;
};

inline bool is_stand_in(nb::handle object) { return Py_TYPE(object.ptr()) == StandIn::type; }
inline StandIn& stand_in_of(nb::handle object) { return *reinterpret_cast<StandIn*>(object.ptr()); }

/// Null unless the object is a stand-in of this recording, and still has its buffer.
inline State* state_in(const Recording& recording, nb::handle object) {
  if (!is_stand_in(object) || stand_in_of(object).recording.get() != &recording) return nullptr;
  State& state = stand_in_of(object).state;
  return state.buffer ? &state : nullptr;
}

/// Runs `body(recording, state)` in the thread's turn. No object if this is no such stand-in, as it
/// may have ceased to be while the thread waited.
template <class Body>
nb::object with_state(nb::handle object, const Body& body) {
  if (!is_stand_in(object)) return {};
  const Turn turn(stand_in_of(object).recording);
  Recording& recording = turn.ready();
  State* const state = state_in(recording, object);
  return state != nullptr ? body(recording, *state) : nb::object();
}

nb::object make_stand_in(State&& state);
/// For a new value.
nb::object stand_in_for(Recording& recording, Ref<Node> value, bool is_tensor);
nb::object view_of(const State& parent, const View& view);
void destroy_stand_in(PyObject* self);

/// Its view, for which a selection is first gathered.
const View& view_of(State& state);
/// Computes it, if it is pending.
Place place_of(State& state);
/// The node for its present value.
Ref<Node> value_of(State& state);
/// Whether nothing but the interpreter's stack has the object, which so goes after this operation.
bool is_temporary(nb::handle object);

/// An array over its memory, of which tblob can tell when it has gone.
nb::object lend(State& state, bool may_write);
/// The same for any stand-in, even one that only forwards. Any other object is returned as it is.
nb::object plain_array(nb::handle object);
/// The array that the caller would have had without fusing.
nb::object real_array(State& state);
/// Returns that array. From now on the stand-in only forwards to it, and its memory is exposed.
nb::object detached(nb::handle stand_in);
/// Makes the object itself a real array, for whoever still has it when the function has ended.
void become_real(StandIn& stand_in);

}  // namespace tblob::python::fuse
