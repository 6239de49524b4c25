#include "ops/join.hpp"

#include <cstring>

#include "ops/arrange.hpp"

namespace tblob::core {
namespace {

/// A contiguous input of up to this many bytes, in up to this many runs, is copied before a call
/// could have been found for it.
constexpr std::int64_t kSmallInputBytes = 32 * kKiB;
constexpr std::int64_t kSmallInputRuns = 64;

bool is_small(const Tensor& input, const Tensor& first, DType dtype, std::int64_t runs) {
  return input.is_contiguous() && input.dtype() == dtype &&
         input.layout().names == first.layout().names &&
         input.count() <= kSmallInputBytes / itemsize(dtype) && runs <= kSmallInputRuns;
}

/// For more inputs than a program takes, and for small ones, whose shapes seldom come again.
std::optional<Tensor> join_one_by_one(const Tensor* output, Tensors inputs, int axis,
                                      bool adds_axis, const Options& options) {
  const Tensor& first = *inputs[0];
  JoinedLayout joined(first.layout(), axis, adds_axis);
  axis = joined.axis();
  SmallVector<DType, 8> dtypes;
  SmallVector<std::int64_t, 8> ends;
  for (const Tensor* input : inputs) {
    require_host(*input);
    ends.push_back(joined.add(input->layout()));
    if (std::ranges::find(dtypes, input->dtype()) == dtypes.end()) dtypes.push_back(input->dtype());
  }
  // A caller's tensor is written only when nothing can fail any more.
  const Layout layout = joined.result();
  const std::optional<Tensor> given =
      output != nullptr ? std::optional(output->view(checked_result(*output, layout, 0)))
                        : std::nullopt;
  Tensor result = Tensor::allocate(layout, given ? given->dtype() : joined_dtype(dtypes));
  const std::int64_t runs = detail::product(layout.shape, 0, axis);
  const std::int64_t step =
      detail::product(layout.shape, axis + 1, layout.ndim()) * itemsize(result.dtype());
  for (std::int64_t i = 0, start = 0; i < std::ssize(inputs); start = ends[i++]) {
    const Tensor& input = *inputs[i];
    if (!is_small(input, first, result.dtype(), runs)) {
      copy(result.view(with_names(slice(layout, axis, start, ends[i]), {})),
           input.view(with_names(joined.part_of(input.layout()), {})), options);
      continue;
    }
    const std::int64_t bytes = (ends[i] - start) * step;
    for (std::int64_t run = 0; run < runs && bytes > 0; ++run)
      std::memcpy(result.data() + (run * layout.shape[axis] + start) * step,
                  input.data() + run * bytes, bytes);
  }
  if (!given) return result;
  copy(unnamed(*given), unnamed(result), options);
  return std::nullopt;
}

}  // namespace

std::optional<Tensor> join(const Tensor* output, Tensors inputs, int axis, bool adds_axis,
                           const Options& options) {
  if (inputs.empty()) fail(TB_ERROR_ARGUMENT, "there are no tensors to join");
  const Tensor& first = *inputs[0];
  const std::int64_t runs = detail::product(
      first.shape(), 0, detail::resolve_axis(axis, first.ndim() + (adds_axis ? 1 : 0)));
  const auto is_quick = [&](const Tensor* input) {
    return is_small(*input, first, first.dtype(), runs);
  };
  if (inputs.size() > kMaxInputs || (output == nullptr && std::ranges::all_of(inputs, is_quick)))
    return join_one_by_one(output, inputs, axis, adds_axis, options);
  return arrange({adds_axis ? Movement::Kind::kStack : Movement::Kind::kConcat, {axis}}, output,
                 inputs, options);
}

}  // namespace tblob::core
