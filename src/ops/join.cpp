#include "ops/join.hpp"

#include <cstring>

#include "ops/assembly.hpp"

namespace tblob::core {
namespace {

/// A contiguous input of up to this many bytes, in up to this many runs, is copied before a call
/// could have been planned for it.
constexpr std::int64_t kSmallInputBytes = 32 * kKiB;
constexpr std::int64_t kSmallInputRuns = 64;

/// Joins along an axis that the inputs have, or along a new one.
class Joiner {
 public:
  Joiner(Tensors inputs, int axis, bool adds_axis)
      : inputs_(inputs), adds_axis_(adds_axis), axis_(axis) {
    if (inputs.empty()) fail(TB_ERROR_ARGUMENT, "there are no tensors to join");
  }

  Tensor run(const Tensor* output, const Options& options) {
    const Layout joined = joined_layout();
    Assembly assembly(output, joined, output != nullptr ? output->dtype() : common_dtype(),
                      options);
    const Tensor& result = assembly.target();
    const std::int64_t runs = detail::product(result.shape(), 0, axis_);
    const std::int64_t size = itemsize(result.dtype());
    const std::int64_t step = detail::product(result.shape(), axis_ + 1, result.ndim()) * size;
    const std::int64_t pitch = step * result.shape()[axis_];
    std::int64_t start = 0;
    for (const Tensor* input : inputs_) {
      const std::int64_t extent = adds_axis_ ? 1 : lined_up(*input).shape[axis_];
      if (assembly.is_new() && input->is_contiguous() && input->dtype() == result.dtype() &&
          is_lined_up(*input) && input->count() <= kSmallInputBytes / size &&
          runs <= kSmallInputRuns) {
        for (std::int64_t run = 0; run < runs && input->count() > 0; ++run) {
          std::memcpy(result.data() + run * pitch + start * step,
                      input->data() + run * extent * step, extent * step);
        }
      } else {
        assembly.copy(slice(result.layout(), axis_, start, start + extent),
                      assembly.apart(input->view(as_part(*input))));
      }
      start += extent;
    }
    return assembly.finish();
  }

 private:
  const Layout& first() const { return inputs_[0]->layout(); }

  bool is_lined_up(const Tensor& input) const {
    return !first().is_named() || input.layout().names == first().names;
  }

  /// The input's layout with its axes in the order of the first one's. Valid until the next call.
  const Layout& lined_up(const Tensor& input) {
    if (input.layout().is_named() != first().is_named())
      fail(TB_ERROR_NAME, "tensors with and without axis names do not mix");
    return is_lined_up(input) ? input.layout()
                              : permuted_ = permute_named(input.layout(), first().names);
  }

  /// The same, with the result's rank.
  Layout as_part(const Tensor& input) {
    return adds_axis_ ? expand_dims(lined_up(input), axis_) : lined_up(input);
  }

  /// Checks the inputs, and resolves the axis.
  Layout joined_layout() {
    Layout joined = as_part(*inputs_[0]);
    axis_ = detail::resolve_axis(axis_, joined.ndim());
    Shape expected = first().shape;
    std::int64_t total = 0;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const Tensor& input = *inputs_[i];
      require_host(input);
      const Shape& shape = lined_up(input).shape;
      if (!adds_axis_ && shape.size() == expected.size()) expected[axis_] = shape[axis_];
      if (shape != expected) {
        fail(TB_ERROR_SHAPE, "input ", i, " of shape ", input.shape(),
             " does not fit input 0 of shape ", first().shape);
      }
      total = detail::checked_add(total, adds_axis_ ? 1 : shape[axis_], "the joined extent");
    }
    joined.shape[axis_] = total;
    return with_names(Layout::contiguous(joined.shape), joined.names);
  }

  DType common_dtype() const {
    const DType dtype = inputs_[0]->dtype();
    if (std::all_of(inputs_.begin(), inputs_.end(),
                    [&](const Tensor* input) { return input->dtype() == dtype; }))
      return dtype;
    Promotion promotion;
    for (const Tensor* input : inputs_) promotion.add(input->dtype());
    return promotion.common();
  }

  Tensors inputs_;
  bool adds_axis_;
  int axis_;
  Layout permuted_;
};

}  // namespace

Tensor concatenate(const Tensor* output, Tensors inputs, int axis, const Options& options) {
  return Joiner(inputs, axis, false).run(output, options);
}

Tensor stack(const Tensor* output, Tensors inputs, int axis, const Options& options) {
  return Joiner(inputs, axis, true).run(output, options);
}

}  // namespace tblob::core
