#include "fuse/view.hpp"

namespace tblob::python::fuse {
namespace {

/// The size of an operand's step along an axis of the result, which is 0 where it is broadcast.
std::int64_t step_of(const View& operand, int axis, int rank) {
  const int own = axis - (rank - operand.ndim());
  return own < 0 || operand.shape[own] == 1 ? 0 : std::abs(operand.strides[own]);
}

/// Whether `axis` is faster than `other` in all operands that step along both; nothing if none
/// does.
std::optional<bool> is_faster(int axis, int other, int rank,
                              std::span<const View* const> operands) {
  std::optional<bool> verdict;
  for (const View* operand : operands) {
    const std::int64_t own = step_of(*operand, axis, rank);
    const std::int64_t others = step_of(*operand, other, rank);
    if (own != 0 && others != 0) verdict = verdict.value_or(true) && own < others;
  }
  return verdict;
}

}  // namespace

Range Range::of(std::byte* data, std::span<const std::int64_t> shape,
                std::span<const std::int64_t> strides, std::int64_t unit, std::int64_t itemsize) {
  Range range{data, data + itemsize};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 0) return {data, data};
    const std::int64_t reach = (shape[axis] - 1) * strides[axis] * unit;
    (reach < 0 ? range.first : range.end) += reach;
  }
  return range;
}

Range Place::range() const {
  return Range::of(data(), view.shape, view.strides, itemsize(view.dtype), itemsize(view.dtype));
}

Tensor Place::tensor(nb::handle owner, bool is_read_only) const {
  tb_wrap_options options{};
  options.size = sizeof(options);
  options.strides = view.strides.data();
  options.read_only = is_read_only ? 1 : 0;
  options.deleter = owner ? give_back : nullptr;
  options.context = owner.ptr();
  Tensor tensor =
      Tensor::adopt(detail::ask<tb_tensor*>(tb_wrap, data(), view.shape.data(), view.ndim(),
                                            static_cast<tb_dtype>(view.dtype), &options));
  owner.inc_ref();
  return tensor;
}

bool broadcasts_to(const PerAxis& from, const PerAxis& to) {
  return from.size() <= to.size() && std::equal(from.begin(), from.end(), to.end() - from.size(),
                                                [](std::int64_t own, std::int64_t wanted) {
                                                  return own == wanted || own == 1;
                                                });
}

PerAxis dense_strides(const PerAxis& shape, const Axes& order) {
  PerAxis strides = shape;
  std::int64_t step = 1;
  for (int i = shape.size() - 1; i >= 0; --i) {
    const int axis = order.empty() ? i : order[i];
    strides[axis] = step;
    step *= shape[axis];
  }
  return strides;
}

std::optional<View> elementwise_result(DType dtype, std::span<const View* const> operands) {
  // Past this no result could be allocated, and NumPy says so.
  constexpr double kMostElements = 0x1p48;
  const View* const highest = *std::ranges::max_element(operands, {}, &View::ndim);
  std::optional<View> result(std::in_place, dtype, highest->shape, highest->shape);
  PerAxis& shape = result->shape;
  for (const View* operand : operands) {
    std::int64_t* extent = shape.end() - operand->ndim();
    for (const std::int64_t own : operand->shape) {
      if (*extent == 1) *extent = own;
      if (own != *extent++ && own != 1) return std::nullopt;
    }
  }
  double count = 1;
  for (const std::int64_t extent : shape) count *= static_cast<double>(extent);
  if (count > kMostElements) return std::nullopt;

  // Each axis, from the last but one back, moves inward past those that it is known to be faster
  // than.
  const int rank = result->ndim();
  std::array<int, kMostAxes> order{};  // from the fastest
  for (int known = 0; known < rank; ++known) {
    const int axis = rank - 1 - known;
    int place = known;
    for (int i = known - 1; i >= 0; --i) {
      const std::optional<bool> verdict = is_faster(axis, order[i], rank, operands);
      if (verdict == false) break;
      if (verdict) place = i;
    }
    for (int i = known; i > place; --i) order[i] = order[i - 1];
    order[place] = axis;
  }
  std::int64_t step = 1;
  for (const int axis : std::span(order).first(rank))
    result->strides[axis] = std::exchange(step, step * shape[axis]);
  return result;
}

}  // namespace tblob::python::fuse
