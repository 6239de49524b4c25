#include "fuse/operands.hpp"

#include <unordered_map>

#include "binding.hpp"

namespace tblob::python::fuse {
namespace {

bool is_whole_selection(const Node* node) {
  return node->kind == Node::Kind::kNumber ||
         (node->mask && (node->kind == Node::Kind::kSelect ||
                         std::ranges::all_of(node->arguments, is_whole_selection)));
}

std::optional<Loop> ask_for_loop(int operation, std::span<const int> kinds, bool is_tensor,
                                 std::optional<int> twice_exponent) {
  nb::list types;
  for (const int kind : kinds) {
    const std::array numbers{&PyLong_Type, &PyFloat_Type, &PyComplex_Type};
    types.append(kind >= Operand::kInt ? nb::handle(numbers[kind - Operand::kInt])
                                       : descriptor_of(static_cast<DType>(kind)));
  }
  const nb::object found =
      call_python("tblob._fuse._loops", "find_loop", operation == kCast ? -1 : operation, types,
                  is_tensor, twice_exponent ? nb::cast(*twice_exponent / 2.0) : nb::none());
  if (found.is_none()) return std::nullopt;
  Loop loop{text_of(found.attr("pattern")),
            read<DType>(found.attr("result")),
            {},
            read<int>(found.attr("cost"))};
  for (const nb::handle name : found.attr("arguments")) loop.arguments.push_back(read<DType>(name));
  return loop;
}

/// Gives the node's loads of exposed memory a copy to read, if that is far less work than the node.
/// False if some are left.
bool copy_small_exposed(Recording& recording, const Node& node) {
  constexpr std::int64_t kAlwaysCopied = 1 << 11;
  constexpr int kLeastSaving = 8;
  bool is_safe = true;
  for (Node* const argument : node.arguments) {
    if (argument->kind != Node::Kind::kLoad || !argument->buffer->is_exposed()) continue;
    const Range range = argument->place().range();
    const bool is_small =
        range.end - range.first <= std::max(kAlwaysCopied, node.view.bytes() / kLeastSaving);
    if (is_small) recording.snapshot(std::array{argument});
    is_safe &= is_small;
  }
  if (!is_safe)
    recording.note_stop("an operand is a plain array, which could change before a later pass");
  return is_safe;
}

}  // namespace

Operand::Operand(Recording& recording, nb::handle object)
    : object(object), is_temporary(fuse::is_temporary(object)), state(state_in(recording, object)) {
  PyObject* const raw = object.ptr();
  if (state == nullptr) {
    kind = PyFloat_CheckExact(raw)     ? kFloat
           : PyLong_CheckExact(raw)    ? kInt
           : PyComplex_CheckExact(raw) ? kComplex
                                       : -1;
    if (kind >= 0) return;
    if (const std::optional<DType> dtype =
            PyBool_Check(raw) ? DType::kBool : scalar_type_of(object)) {
      kind = static_cast<int>(*dtype);
      return;
    }
    const std::optional<RealArray> real = describe(object);
    if (!real) return;
    plain = std::make_unique<State>(
        recording.make_buffer(Buffer::Origin::kPlain, nb::borrow(object), real->data), object,
        *real);
    state = plain.get();
  }
  if (state->lacks_length || state->view.count() > 0) kind = static_cast<int>(state->view.dtype);
}

bool Operand::is_writable() const {
  return state != nullptr && !state->is_read_only && !state->overlaps_itself &&
         !python::is_number(object);
}

Node* Operand::selection() const {
  Node* const node = state != nullptr && state->lacks_length ? state->buffer->value.get() : nullptr;
  return node != nullptr && is_whole_selection(node) ? node : nullptr;
}

Ref<Node> Operand::value(DType dtype) const {
  if (state != nullptr) return value_of(*state);
  RawNumber element{};
  return convert_number(object, dtype, element) ? Node::number(dtype, element) : nullptr;
}

const Loop* find_loop(int operation, std::span<const int> kinds, bool is_tensor,
                      std::optional<int> twice_exponent) {
  static nb::ft_mutex mutex;
  // Nodes point into it, so it is never destroyed.
  static auto& known = *new std::unordered_map<std::uint64_t, std::optional<Loop>>;
  std::uint64_t key = twice_exponent ? static_cast<std::uint16_t>(*twice_exponent) * 2 + 1 : 0;
  key = (key * 2 + (is_tensor ? 1 : 0)) << 8 | operation;
  for (std::size_t i = 0; i < 3; ++i) key = key << 8 | (i < kinds.size() ? kinds[i] : 0);
  {
    const nb::ft_lock_guard lock(mutex);
    if (const auto found = known.find(key); found != known.end())
      return found->second ? &*found->second : nullptr;
  }
  std::optional<Loop> loop = ask_for_loop(operation, kinds, is_tensor, twice_exponent);
  const nb::ft_lock_guard lock(mutex);
  const std::optional<Loop>& kept = known.emplace(key, std::move(loop)).first->second;
  return kept ? &*kept : nullptr;
}

Ref<Node> cast(Node& value, DType dtype, bool is_tensor) {
  if (value.view.dtype == dtype) return &value;
  const Loop* const loop = find_loop(
      kCast, std::array{static_cast<int>(value.view.dtype), static_cast<int>(dtype)}, is_tensor);
  if (loop == nullptr) return nullptr;
  return Node::apply(*loop,
                     elementwise_result(dtype, std::array{&std::as_const(value.view)}).value(),
                     std::array{&value});
}

nb::object result_of(Recording& recording, Ref<Node> node, bool is_tensor) {
  recording.keep_small(*node);
  const bool can_wait = copy_small_exposed(recording, *node);
  nb::object result = stand_in_for(recording, std::move(node), is_tensor);
  if (!can_wait) place_of(stand_in_of(result).state);
  return result;
}

void assign(State& target, const Ref<Node>& value, nb::handle source) {
  Recording& recording = target.recording();
  Buffer& buffer = *target.buffer;
  const auto reads_exposed = [&] {
    Walk walk;
    walk.add(*value);
    return std::ranges::any_of(
        walk.nodes(), [](const Node* node) { return node->buffer && node->buffer->is_exposed(); });
  };
  // All of a pending array is replaced, so it only gets another value.
  if (buffer.value && target.view == buffer.value->view && value->view.shape == target.view.shape &&
      !reads_exposed()) {
    const bool is_new = value->holder == nullptr && value->kind == Node::Kind::kElementwise &&
                        value->references == 1;
    const Ref<Node> own =
        is_new ? value : Node::apply(copy_loop(), target.view, std::array{value.get()});
    own->view = target.view;
    recording.keep_small(*own);
    if (buffer.value) {
      recording.hold(own, &buffer);
      return;
    }
  }
  place_of(target);
  const State* const from = source ? state_in(recording, source) : nullptr;
  if (from != nullptr && from->buffer->value && is_temporary(source))
    return recording.write_after(stand_in_of(source), buffer, target.view, *value);
  recording.write(buffer, target.view, *value);
}

}  // namespace tblob::python::fuse
