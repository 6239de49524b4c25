#include "ops/repeat.hpp"

#include "ops/assembly.hpp"
#include "ops/take.hpp"

namespace tblob::core {
namespace {

std::int64_t require_count(std::int64_t count) {
  if (count < 0) fail(TB_ERROR_SHAPE, "the repeat count ", count, " is negative");
  return count;
}

/// Each axis `counts` times: as a whole, or element by element. That is one broadcast copy.
Tensor repeat_evenly(const Tensor& input, const Layout& source, const Shape& counts,
                     bool by_element, const Options& options) {
  require_host(input);
  Shape shape;
  for (int axis = 0; axis < source.ndim(); ++axis)
    shape.push_back(detail::checked_multiply(source.shape[axis], require_count(counts[axis]),
                                             "the repeated extent"));
  Tensor result =
      Tensor::allocate(with_names(Layout::contiguous(shape), source.names), input.dtype());
  if (result.count() == 0) return result;
  // Without the axes of extent 1, the rank stays within its limit.
  Layout read;
  for (int axis = 0; axis < source.ndim(); ++axis) {
    for (const bool is_repeat : {!by_element, by_element}) {
      const std::int64_t extent = is_repeat ? counts[axis] : source.shape[axis];
      if (extent == 1) continue;
      read.shape.push_back(extent);
      read.strides.push_back(is_repeat ? 0 : source.strides[axis]);
    }
  }
  copy(result.view(Layout::contiguous(read.shape)), input.view(read), options);
  return result;
}

/// Each place along an axis, as often as its count says.
Tensor repeated_places(std::span<const std::int64_t> counts) {
  std::int64_t total = 0;
  for (const std::int64_t count : counts)
    total = detail::checked_add(total, require_count(count), "the repeated extent");
  Tensor places = Tensor::allocate(Layout::contiguous({total}), DType::kInt64);
  auto* next = reinterpret_cast<std::int64_t*>(places.data());
  for (std::int64_t place = 0; place < std::ssize(counts); ++place)
    next = std::fill_n(next, counts[place], place);
  return places;
}

}  // namespace

Tensor tile(const Tensor& input, const Shape& counts, const Options& options) {
  Layout source = input.layout();
  while (source.shape.size() < counts.size()) source = expand_dims(source, 0);
  Shape all(source.shape.size() - counts.size(), 1);
  all.append(counts);
  return repeat_evenly(input, source, all, false, options);
}

Tensor repeat(const Tensor& input, const Tensor& counts, int axis, const Options& options) {
  axis = detail::resolve_axis(axis, input.ndim());
  if (!is_computable(counts.dtype()) || !is_kind(counts.dtype(), kIntegers))
    fail(TB_ERROR_DTYPE, "repeat counts must be integers, not ", counts.dtype());
  if (counts.ndim() > 1 || (counts.count() != 1 && counts.count() != input.shape()[axis])) {
    fail(TB_ERROR_SHAPE, "repeat counts of shape ", counts.shape(), " do not fit axis ", axis,
         " of extent ", input.shape()[axis]);
  }
  const Tensor wide = Tensor::allocate(Layout::contiguous(counts.shape()), DType::kInt64);
  copy(wide, unnamed(counts), {.saturate = true});
  const std::span list(reinterpret_cast<const std::int64_t*>(wide.data()), wide.count());
  if (list.size() != 1) return take_new({.axis = axis}, input, repeated_places(list), options);
  Shape each(input.ndim(), 1);
  each[axis] = list[0];
  return repeat_evenly(input, input.layout(), each, true, options);
}

Tensor roll(const Tensor& input, const Axes& axes, const Shape& shifts, const Options& options) {
  require_host(input);
  Shape offsets(input.ndim(), 0);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const int axis = detail::resolve_axis(axes[i], input.ndim());
    const Int128 extent = std::max<std::int64_t>(input.shape()[axis], 1);
    offsets[axis] =
        static_cast<std::int64_t>((offsets[axis] + shifts[i] % extent + extent) % extent);
  }
  Assembly assembly(nullptr, input.layout().dense_like(Order::kC), input.dtype(), options);
  Axes rolled;
  for (int axis = 0; axis < input.ndim() && input.count() > 0; ++axis) {
    if (offsets[axis] != 0) rolled.push_back(axis);
  }
  // A bit of `part` is set for each axis along which it is the piece that wraps around.
  for (std::uint64_t part = 0; part >> rolled.size() == 0; ++part) {
    Layout to = assembly.target().layout();
    Layout from = with_names(input.layout(), {});
    for (std::size_t i = 0; i < rolled.size(); ++i) {
      const int axis = rolled[i];
      const bool wraps = (part >> i & 1) != 0;
      to = slice(to, axis, wraps ? 0 : offsets[axis], wraps ? offsets[axis] : INT64_MAX);
      from = slice(from, axis, wraps ? -offsets[axis] : 0, wraps ? INT64_MAX : -offsets[axis]);
    }
    assembly.copy(to, input.view(from));
  }
  return assembly.finish();
}

}  // namespace tblob::core
