// Indexing by a mask. `y[m] = f(x[m])` becomes `where(m, f(x), y)`, and picks out no elements.
#include "binding.hpp"
#include "fuse/operations.hpp"
#include "tblob/handles/indexing.hpp"
#include "tblob/handles/reductions.hpp"

namespace tblob::python::fuse {
namespace {

/// Writes only the chosen elements, since other threads may be writing the others.
nb::object put(Recording& recording, const Operand& array, const Operand& mask,
               const Operand& given) {
  const DType dtype = array.view().dtype;
  if (!given.is_number() &&
      (given.view().dtype != dtype || given.view().ndim() > 1 || given.view().count() == 0))
    return refuse(recording, "the values have another dtype or rank");
  const Ref<Node> number = given.is_number() ? given.value(dtype) : nullptr;
  if (given.is_number() && !number) return refuse(recording, "a number does not fit the dtype");
  const Place values =
      number ? Place{number->element.data(), number->view} : place_of(*given.state);
  const Tensor chosen = place_of(*mask.state).tensor();
  const Place place = place_of(*array.state);
  // NumPy's result then depends on the order in which it goes.
  if (values.range().meets(place.range())) return refuse(recording, "the values overlap the array");
  recording.protect(place);
  try {
    const Unlocked unlocked(chosen.count());
    put_at(place.tensor(), {chosen}, values.tensor());
  } catch (const Error& error) {
    if (error.status() != TB_ERROR_SHAPE) throw;
    return refuse(recording, "the shapes do not fit");
  }
  return nb::none();
}

}  // namespace

bool is_same_mask(const Node& a, const Node& b) {
  return &a == &b || (a.kind == Node::Kind::kLoad && b.kind == a.kind && a.place() == b.place());
}

nb::object record_selection(Recording& recording, const Operand& array, const Operand& mask) {
  const bool can_wait = !array.is_exposed() && !mask.is_exposed();
  const Ref<Node> values = array.value();
  const Ref<Node> chosen = mask.value();
  Ref<Node> node = Node::of_text(Node::Kind::kSelect, {}, 0, View(values->view.dtype, {0}, {1}),
                                 std::array{values.get(), chosen.get()});
  node->mask = chosen;
  node->spread = values;
  nb::object result = stand_in_for(recording, std::move(node), array.state->is_tensor);
  if (!can_wait) view_of(stand_in_of(result).state);
  return result;
}

nb::object record_masked_write(Recording& recording, const Operand& array, const Operand& mask,
                               const Operand& value) {
  const Buffer& buffer = *array.state->buffer;
  if (buffer.origin != Buffer::Origin::kOwn || buffer.is_exposed())
    return put(recording, array, mask, value);
  const DType dtype = array.view().dtype;
  const Loop& where =
      *find_loop(TB_OP_WHERE, std::array{int{TB_BOOL}, array.kind, array.kind}, false);
  Ref<Node> chosen = mask.value();
  Ref<Node> source;
  if (value.is_number()) {
    source = value.value(dtype);
  } else if (const Node* const selection = value.selection();
             selection != nullptr && is_same_mask(*selection->mask, *chosen)) {
    source = cast(*Ref<Node>(selection->spread), dtype, array.state->is_tensor);
  }
  if (!source) return put(recording, array, mask, value);
  const Ref<Node> node =
      Node::apply(where, View(dtype, array.view().shape, dense_strides(array.view().shape)),
                  std::array{chosen.get(), source.get(), array.value().get()});
  assign(*array.state, node, value.object);
  return nb::none();
}

nb::object spread_selection(nb::handle array, bool needs_count) {
  // To pick out fewer than one in so many is quicker than to go through all.
  constexpr int kSparse = 16;
  return with_state(array, [&](Recording& recording, State& /*state*/) -> nb::object {
    const Ref<Node> selection = Operand(recording, array).selection();
    if (!selection) return {};
    if (needs_count) {
      recording.store(*selection->mask);
      const Tensor mask = selection->mask->place().tensor();
      const Unlocked unlocked(mask.count());
      if (reduce_new(TB_REDUCE_COUNT_NONZERO, mask).item<std::int64_t>() * kSparse < mask.count())
        return {};
    }
    const std::array parts{selection->spread, selection->mask};
    std::array<nb::object, 2> copies;
    for (const int i : {0, 1}) {
      const View& view = parts[i]->view;
      copies[i] = result_of(
          recording,
          Node::apply(copy_loop(), View(view.dtype, view.shape, dense_strides(view.shape)),
                      std::array{parts[i].get()}),
          false);
    }
    return nb::make_tuple(copies[0], copies[1]);
  });
}

}  // namespace tblob::python::fuse
