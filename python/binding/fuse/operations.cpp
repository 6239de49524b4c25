#include "fuse/operations.hpp"

#include <cmath>

namespace tblob::python::fuse {
namespace {

/// A selection is worked out on all elements, and so is slow on a sparse mask if it costs more.
constexpr int kMostSpreadCost = 48;

constexpr const char* kWatched = "numpy.errstate asks for more than a warning";
constexpr const char* kOtherOperand =
    "an operand is empty, or is no array or number of a usual dtype";

using Nodes = std::array<Ref<Node>, 3>;

std::optional<int> twice_exponent(const Operand& exponent) {
  constexpr double kLargest = 64;
  if (!exponent.is_number() || exponent.kind == Operand::kComplex ||
      exponent.kind == TB_COMPLEX64 || exponent.kind == TB_COMPLEX128)
    return std::nullopt;
  const double value = PyFloat_AsDouble(exponent.object.ptr());
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    return std::nullopt;
  }
  if (std::abs(value) > kLargest || 2 * value != std::floor(2 * value)) return std::nullopt;
  return static_cast<int>(2 * value);
}

/// Those that tb_options::keep_order gives.
PerAxis strides_of_tensor(const View& result, std::span<const View* const> views) {
  std::optional<PerAxis> shared;
  for (const View* view : views) {
    bool counts = view->shape == result.shape;
    for (int axis = 0; counts && axis < result.ndim(); ++axis)
      counts = view->shape[axis] == 1 || view->strides[axis] != 0;
    if (!counts) continue;
    const PerAxis own = dense_strides(result.shape, view->layout().memory_order());
    if (shared && *shared != own) return dense_strides(result.shape);
    shared = own;
  }
  return shared.value_or(dense_strides(result.shape));
}

Ref<Node> apply(const Loop& loop, std::span<const Ref<Node>> arguments, bool is_tensor) {
  SmallVector<Node*, 3> nodes;
  SmallVector<const View*, 3> views;
  for (const Ref<Node>& argument : arguments) {
    nodes.push_back(argument.get());
    if (argument->kind == Node::Kind::kNumber) continue;
    if (argument->view.count() == 0) return nullptr;
    views.push_back(&argument->view);
  }
  std::optional<View> result = elementwise_result(loop.result, views);
  if (!result || result->ndim() == 0) return nullptr;
  if (is_tensor) result->strides = strides_of_tensor(*result, views);
  return Node::apply(loop, *result, nodes);
}

/// The operation as a selection, if all its arrays are selections by one mask.
Ref<Node> apply_to_selections(const Loop& loop, std::span<const Operand> operands,
                              const Nodes& numbers) {
  SmallVector<Node*, 3> parts;
  Nodes spread = numbers;
  Node* mask = nullptr;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    parts.push_back(numbers[i] ? numbers[i].get() : operands[i].selection());
    if (numbers[i]) continue;
    if (parts[i] == nullptr || (mask != nullptr && !is_same_mask(*mask, *parts[i]->mask)))
      return nullptr;
    mask = parts[i]->mask.get();
    spread[i] = parts[i]->spread;
  }
  Ref<Node> whole = apply(loop, std::span(spread).first(operands.size()), false);
  if (!whole || whole->weight.cost > kMostSpreadCost) return nullptr;
  Ref<Node> selection = Node::apply(loop, View(loop.result, {0}, {1}), parts);
  selection->mask = mask;
  selection->spread = std::move(whole);
  return selection;
}

/// NumPy's operators write their result over a large operand that is a temporary, so it has that
/// one's layout.
void take_layout_of_temporary(Node& result, int operation, std::span<const Operand> operands) {
  constexpr std::int64_t kLeastReusedBytes = 1 << 18;
  constexpr std::array kEither{TB_OP_ADD, TB_OP_MULTIPLY, TB_OP_BITWISE_AND, TB_OP_BITWISE_OR,
                               TB_OP_BITWISE_XOR};
  constexpr std::array kLeft{TB_OP_SUBTRACT, TB_OP_DIVIDE, TB_OP_FLOOR_DIVIDE,
                             TB_OP_BITWISE_LEFT_SHIFT, TB_OP_BITWISE_RIGHT_SHIFT};
  View& view = result.view;
  if (view.ndim() < 2 || view.bytes() < kLeastReusedBytes) return;
  for (const Operand& operand : operands) {
    if (operand.is_number() || operand.view().shape != view.shape) return;
  }
  const int sides = std::ranges::count(kEither, operation) > 0 ? 2
                    : std::ranges::count(kLeft, operation) > 0 ? 1
                                                               : 0;
  for (const Operand& operand : operands.first(sides)) {
    const State& state = *operand.state;
    const NumpyArray* const real = state.real ? as_array(state.real.ptr()) : nullptr;
    const bool owns = state.is_result || (real != nullptr && real->base == nullptr &&
                                          state.buffer->origin != Buffer::Origin::kArgument);
    if (owns && state.view.dtype == view.dtype && operand.is_temporary) {
      view.strides = state.view.strides;
      return;
    }
  }
}

/// Those casts of NumPy's rule "same_kind" that stay within a kind.
bool is_same_kind(DType a, DType b) { return dtype_to_dlpack(a).code == dtype_to_dlpack(b).code; }

nb::object write_result(Recording& recording, Ref<Node> node, const Operand& out, nb::handle source,
                        bool is_tensor) {
  if (!broadcasts_to(node->view.shape, out.view().shape))
    return refuse(recording, "the shapes do not fit");
  const DType dtype = out.view().dtype;
  node = is_same_kind(node->view.dtype, dtype) ? cast(*node, dtype, is_tensor) : nullptr;
  if (!node) return refuse(recording, "the output has another kind of dtype");
  assign(*out.state, node, source);
  return nb::borrow(out.object);
}

nb::object record_in(Recording& recording, int operation, Objects inputs, nb::handle out,
                     Caller caller) {
  const bool is_tensor = caller == Caller::kTensor;
  if (watches_float_errors()) return refuse(recording, kWatched);
  const std::size_t count = inputs.size();
  std::array<Operand, 3> operands;
  std::array<int, 3> kinds{};
  for (std::size_t i = 0; i < count; ++i) {
    if (!(operands[i] = Operand(recording, inputs[i]))) return refuse(recording, kOtherOperand);
    kinds[i] = operands[i].kind;
  }
  const Operand target = out ? Operand(recording, out) : Operand();
  if (out && !(target && target.is_writable())) return refuse(recording, "the output is unusual");
  const Loop* const loop =
      find_loop(operation, std::span(kinds).first(count), is_tensor,
                operation == TB_OP_POW ? twice_exponent(operands[1]) : std::nullopt);
  if (loop == nullptr) return refuse(recording, "tblob has no such kernel for these dtypes");

  Nodes nodes;
  bool has_selection = false;
  for (std::size_t i = 0; i < count; ++i) {
    has_selection |= operands[i].selection() != nullptr;
    if (operands[i].is_number() && !(nodes[i] = operands[i].value(loop->arguments[i])))
      return refuse(recording, "a number does not fit the dtype");
  }
  const bool is_in_place = out.is(inputs[0]) && static_cast<int>(loop->result) == kinds[0];
  if (has_selection && (!out || is_in_place)) {
    if (Ref<Node> selection = apply_to_selections(*loop, std::span(operands).first(count), nodes)) {
      if (!out) return stand_in_for(recording, std::move(selection), is_tensor);
      recording.hold(std::move(selection), target.state->buffer);
      return nb::borrow(out);
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (!nodes[i]) nodes[i] = operands[i].value();
  }
  Ref<Node> node = apply(*loop, std::span(nodes).first(count), is_tensor);
  if (!node)
    return refuse(recording, "the shapes do not broadcast, or the result is empty or a scalar");
  if (out) return write_result(recording, std::move(node), target, inputs.back(), is_tensor);
  if (caller == Caller::kArrayOperator && count == 2)
    take_layout_of_temporary(*node, operation, std::span(operands).first(2));
  return result_of(recording, std::move(node), is_tensor);
}

}  // namespace

nb::object record_elementwise(int operation, Objects inputs, nb::handle out, Caller caller) {
  const auto found = std::ranges::find_if(inputs, is_stand_in);
  return with_state(found != inputs.end() ? *found : out,
                    [&](Recording& recording, State& /*state*/) {
                      return record_in(recording, operation, inputs, out, caller);
                    });
}

nb::object record_copy(nb::handle array, DType dtype, bool keeps_order) {
  return with_state(array, [&](Recording& recording, State& state) {
    if (watches_float_errors()) return refuse(recording, kWatched);
    const View& source = view_of(state);
    const Loop* const loop =
        source.dtype == dtype
            ? &copy_loop()
            : find_loop(kCast, std::array{static_cast<int>(source.dtype), static_cast<int>(dtype)},
                        state.is_tensor);
    if (loop == nullptr || source.count() == 0)
      return refuse(recording, "tblob does not do this cast");
    // NumPy's copies treat axes that repeat elements in their own way.
    if (keeps_order && source.may_overlap_itself())
      return refuse(recording, "the array repeats elements");
    const View view(
        dtype, source.shape,
        dense_strides(source.shape, keeps_order ? source.layout().memory_order() : Axes()));
    const Ref<Node> value = value_of(state);
    return result_of(recording, Node::apply(*loop, view, std::array{value.get()}), state.is_tensor);
  });
}

nb::object record_text(const std::string& pattern, Objects inputs, const Shape& shape, DType dtype,
                       const Axes& order, bool is_tensor) {
  constexpr int kCost = 2;
  const auto found = std::ranges::find_if(inputs, is_stand_in);
  if (found == inputs.end() || shape.size() > kMostAxes) return {};
  return with_state(*found, [&](Recording& recording, State& /*state*/) {
    if (watches_float_errors()) return refuse(recording, kWatched);
    std::vector<Ref<Node>> values;
    SmallVector<Node*, 3> arguments;
    for (PyObject* const input : inputs) {
      const Operand operand(recording, input);
      if (!operand || operand.kind >= Operand::kInt) return refuse(recording, kOtherOperand);
      arguments.push_back(
          values.emplace_back(operand.value(static_cast<DType>(operand.kind))).get());
    }
    Ref<Node> node =
        Node::of_text(Node::Kind::kShaped, pattern, kCost,
                      View(dtype, PerAxis(shape), dense_strides(PerAxis(shape), order)), arguments);
    values.clear();
    if (!shape.empty()) return result_of(recording, std::move(node), is_tensor);
    recording.store(*node);
    return is_tensor ? box_result(node->place().tensor(node->buffer->owner))
                     : scalar_at(node->place().data(), dtype);
  });
}

}  // namespace tblob::python::fuse
