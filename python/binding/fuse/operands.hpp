// The arguments of an operation that is being recorded, and where its result goes.
#pragma once

#include "fuse/stand_in.hpp"

namespace tblob::python::fuse {

using Objects = std::span<PyObject* const>;

struct Operand {
  /// Kinds past the dtypes, for Python's own numbers.
  enum : int { kInt = detail::kDTypes.size(), kFloat, kComplex };

  Operand() {}  // NOLINT(modernize-use-equals-default): would clear arrays of them slowly
  /// It is false for an object that only NumPy can deal with.
  Operand(Recording& recording, nb::handle object);

  explicit operator bool() const { return kind >= 0; }
  bool is_number() const { return state == nullptr; }
  // Of an array.
  const View& view() const { return view_of(*state); }
  bool is_exposed() const { return state->buffer->is_exposed(); }
  bool is_writable() const;
  /// Null unless it is a selection, all of whose parts are still to be gathered.
  Node* selection() const;
  /// A number gets this dtype. Null if it does not fit.
  Ref<Node> value(DType dtype = {}) const;

  nb::handle object;
  int kind = -1;
  bool is_temporary = false;  ///< See fuse::is_temporary().
  State* state = nullptr;
  std::unique_ptr<State> plain;  ///< That state, for an array that has no stand-in.
};

/// Says why, for the report, and gives no object.
inline nb::object refuse(Recording& recording, const char* why) {
  recording.refusal = why;
  return {};
}

/// The number of the cast among the operations.
inline constexpr int kCast = 255;

/// Null if NumPy must do it. `twice_exponent` is for a power by a small multiple of 1/2.
const Loop* find_loop(int operation, std::span<const int> kinds, bool is_tensor,
                      std::optional<int> twice_exponent = {});
/// The value in another dtype. Null if NumPy must do that cast.
Ref<Node> cast(Node& value, DType dtype, bool is_tensor);

/// A stand-in for a new node. If that reads exposed memory, it is computed now or reads a copy.
nb::object result_of(Recording& recording, Ref<Node> node, bool is_tensor);
/// `target[...] = value`, which broadcasts to it and has its dtype. `source` is the object that the
/// value comes from.
void assign(State& target, const Ref<Node>& value, nb::handle source);

}  // namespace tblob::python::fuse
