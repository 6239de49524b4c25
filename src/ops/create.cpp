#include "ops/create.hpp"

#include <array>
#include <cmath>

#include "platform/float_mode.hpp"

namespace tblob::core {
namespace {

/// Values that need a cast are made a block at a time, so that no temporary is as large as the
/// result.
template <class T, class Term>
Tensor sequence(std::int64_t count, DType dtype, Term term) {
  require_castable(dtype);
  Tensor result = Tensor::allocate(Layout::contiguous({count}), dtype);
  const auto fill = [term](T* to, std::int64_t first, std::int64_t length) {
#pragma GCC unroll 4
    for (std::int64_t i = 0; i < length; ++i) to[i] = term(first + i);
  };
  if (dtype == dtype_of<T>) {
    fill(reinterpret_cast<T*>(result.data()), 0, count);
    return result;
  }
  std::array<T, 2048> block;
  for (std::int64_t first = 0; first < count; first += std::ssize(block)) {
    const std::int64_t length = std::min<std::int64_t>(std::ssize(block), count - first);
    fill(block.data(), first, length);
    copy(result.view(slice(result.layout(), 0, first, first + length)),
         Tensor(Blob(block.data(), {length}), {}));
  }
  return result;
}

}  // namespace

Tensor borrow_element(DType dtype, const void* value) {
  return {Blob(const_cast<void*>(value), Layout{}, dtype), {}};
}

Tensor arange(std::int64_t start, std::int64_t stop, std::int64_t step, DType dtype) {
  if (step == 0) fail(TB_ERROR_ARGUMENT, "the step cannot be 0");
  const Int128 count =
      std::max<Int128>((Int128{stop} - start + step + (step > 0 ? -1 : 1)) / step, 0);
  if (count > INT64_MAX) fail(TB_ERROR_OVERFLOW, "the element count overflows 64 bits");
  return sequence<std::int64_t>(static_cast<std::int64_t>(count), dtype, [=](std::uint64_t i) {
    return static_cast<std::int64_t>(start + i * step);  // The product alone may wrap.
  });
}

Tensor arange(double start, double stop, double step, DType dtype) {
  const DefaultFloatMode mode;
  const double count = std::ceil((stop - start) / step);
  if (step == 0 || std::isnan(count) || std::isinf(step))
    fail(TB_ERROR_ARGUMENT, "the step is 0 or infinite, or a bound is not a number");
  if (count >= 0x1p63) fail(TB_ERROR_OVERFLOW, "the element count overflows 64 bits");
  return sequence<double>(static_cast<std::int64_t>(std::max(count, 0.0)), dtype,
                          [=](std::int64_t i) { return start + static_cast<double>(i) * step; });
}

Tensor clone(const Tensor& tensor, DType dtype, Order order, std::int64_t alignment) {
  require_host(tensor);
  Tensor result = Tensor::allocate(tensor.layout().dense_like(order), dtype, alignment);
  copy(result, tensor);
  return result;
}

}  // namespace tblob::core
