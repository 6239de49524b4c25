#include "call/overlap.hpp"

#include "call/run.hpp"

namespace tblob::core {
namespace {

/// Each takes a step on every slab.
constexpr int kMostOverwritten = 8;

Overwriting order_for(const Tensor& output, const Tensor& input) {
  if (input.shape() != output.shape() || itemsize(input.dtype()) != itemsize(output.dtype()))
    return {};
  const Strides& from = input.layout().strides;
  const Strides& to = output.layout().strides;
  Axes differing;
  for (int axis = 0; axis < output.ndim(); ++axis) {
    if (output.shape()[axis] > 1 && from[axis] != to[axis]) differing.push_back(axis);
  }
  if (differing.empty())
    return {input.address() > output.address() ? SlabOrder::kRising : SlabOrder::kFalling};
  if (differing.size() != 2 || input.address() != output.address()) return {};
  const int a = differing[0];
  const int b = differing[1];
  if (from[a] != to[b] || from[b] != to[a] || output.shape()[a] != output.shape()[b]) return {};
  return {SlabOrder::kMirrored, 0, {a, b}};
}

Tensor without_repeats(const Tensor& input) {
  Layout layout = input.layout();
  for (int axis = 0; axis < layout.ndim(); ++axis) {
    if (layout.strides[axis] == 0) layout.shape[axis] = 1;
  }
  return input.view(layout);
}

}  // namespace

std::unique_ptr<CallSlot> prepare_overwriting(const Call& call, std::uint64_t overlapping) {
  const Tensor& output = *call.outputs[0];
  if (call.outputs.size() > 1 || call.formula.kernel() != nullptr || !machine().optimize ||
      std::popcount(overlapping) > kMostOverwritten ||
      output.blob().nbytes() <= machine().caches.per_core) {
    return nullptr;
  }
  Overwriting common = order_for(output, *call.inputs[std::countr_zero(overlapping)]);
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    if ((overlapping >> i & 1) == 0) continue;
    const Overwriting own = order_for(output, *call.inputs[i]);
    if (own.order == SlabOrder::kAny || own.order != common.order || own.swapped != common.swapped)
      return nullptr;
  }
  common.inputs = overlapping;
  auto slot = std::make_unique<CallSlot>();
  Application application(call.formula, call.inputs, call.options);
  slot->prepare({}, call, application, call.outputs, common);
  return slot;
}

void copy_overlapping(Operands& operands, std::uint64_t overlapping) {
  SmallVector<const Tensor**, 8> inputs;
  std::byte* first = nullptr;
  std::byte* end = nullptr;
  std::int64_t bytes_apart = 0;
  for (std::size_t i = 0; i < operands.inputs.size(); ++i) {
    if ((overlapping >> i & 1) == 0) continue;
    const Blob& blob = operands.inputs[i]->blob();
    const ByteRange range = byte_range(blob);
    auto* const base = static_cast<std::byte*>(blob.base());
    first = inputs.empty() ? base + range.first : std::min(first, base + range.first);
    end = inputs.empty() ? base + range.end : std::max(end, base + range.end);
    bytes_apart += without_repeats(*operands.inputs[i]).blob().nbytes();
    inputs.push_back(&operands.inputs[i]);
  }
  const auto copy_of = [&](const Tensor& source) {
    Tensor result = Tensor::allocate(layout_of_copy(source), source.dtype());
    copy(result, without_repeats(source));
    return result;
  };
  // Inputs that meet one output leave no gap that is not within its span.
  if (operands.outputs.size() > 1 || end - first >= bytes_apart) {
    for (const Tensor** input : inputs) operands.replace(*input, copy_of(**input));
    return;
  }
  const Tensor region = copy_of({Blob(reinterpret_cast<std::uint8_t*>(first), {end - first}), {}});
  for (const Tensor** input : inputs) {
    const Tensor& view = **input;
    operands.replace(*input,
                     region.view(Blob(region.data() + (view.data() - first),
                                      Layout{view.shape(), view.layout().strides}, view.dtype())));
  }
}

Layout layout_of_copy(const Tensor& input) { return without_repeats(input).layout().dense_like(); }

}  // namespace tblob::core
