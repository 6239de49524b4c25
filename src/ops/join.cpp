#include "ops/join.hpp"

#include <vector>

namespace tblob::core {
namespace {

/// The inputs' layouts, with their axes in one order.
std::vector<Layout> line_up(Tensors inputs) {
  if (inputs.empty()) fail(TB_ERROR_ARGUMENT, "there are no tensors to join");
  const Layout& first = inputs[0]->layout();
  std::vector<Layout> layouts;
  for (const Tensor* input : inputs) {
    require_host(*input);
    if (input->layout().is_named() != first.is_named())
      fail(TB_ERROR_NAME, "tensors with and without axis names do not mix");
    layouts.push_back(first.is_named() ? permute_named(input->layout(), first.names)
                                       : input->layout());
  }
  return layouts;
}

DType joined_dtype(Tensors inputs) {
  const DType first = inputs[0]->dtype();
  if (std::all_of(inputs.begin(), inputs.end(),
                  [&](const Tensor* input) { return input->dtype() == first; }))
    return first;
  Promotion promotion;
  for (const Tensor* input : inputs) promotion.add(input->dtype());
  return promotion.common();
}

Tensor join(Tensors inputs, const std::vector<Layout>& layouts, int axis, const Options& options) {
  axis = detail::resolve_axis(axis, layouts[0].ndim());
  Shape shape = layouts[0].shape;
  std::int64_t total = 0;
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    if (layouts[i].ndim() == layouts[0].ndim()) shape[axis] = layouts[i].shape[axis];
    if (layouts[i].shape != shape) {
      fail(TB_ERROR_SHAPE, "input ", i, " of shape ", inputs[i]->shape(),
           " does not fit input 0 of shape ", inputs[0]->shape());
    }
    total = detail::checked_add(total, shape[axis], "the joined extent");
  }
  shape[axis] = total;
  Tensor result = Tensor::allocate(with_names(Layout::contiguous(shape), layouts[0].names),
                                   joined_dtype(inputs));
  std::int64_t start = 0;
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    const std::int64_t stop = start + layouts[i].shape[axis];
    copy(result.view(slice(result.layout(), axis, start, stop)), inputs[i]->view(layouts[i]),
         options);
    start = stop;
  }
  return result;
}

}  // namespace

Tensor concatenate(Tensors inputs, int axis, const Options& options) {
  return join(inputs, line_up(inputs), axis, options);
}

Tensor stack(Tensors inputs, int axis, const Options& options) {
  std::vector<Layout> layouts = line_up(inputs);
  for (Layout& layout : layouts) layout = expand_dims(layout, axis);
  return join(inputs, layouts, axis, options);
}

}  // namespace tblob::core
