#include <bit>

#include "arguments.hpp"
#include "expr/parser.hpp"
#include "tensor/byte_range.hpp"

using namespace tblob;
using namespace tblob::capi;

namespace {

Layout new_layout(const int64_t* shape, int32_t ndim, tb_order order) {
  return Layout::contiguous(per_axis(shape, ndim, "the shape"), order_of(order));
}

template <class T>
tb_status give_scalar(const char* function, T value, tb_tensor** out) {
  return give_tensor(function, {}, out,
                     [&] { return core::Tensor::weak_scalar(dtype_of<T>, &value); });
}

/// The blob checks it.
Layout wrapped_layout(const Shape& shape, DType dtype, const tb_wrap_options& options) {
  Layout layout;  // with braces, GCC would first clear all of it
  if (options.strides == nullptr) {
    layout = Layout::contiguous(shape);
  } else if (const std::span strides(options.strides, shape.size());
             options.strides_in_bytes != 0) {
    layout = Layout::from_byte_strides(shape, strides, itemsize(dtype));
  } else {
    layout.shape.append(shape);
    layout.strides.append(strides);
  }
  return layout;
}

Blob wrapped_blob(void* data, const Shape& shape, DType dtype, const tb_wrap_options& options) {
  if (options.byte_offset < 0 || options.buffer_bytes < 0)
    fail(TB_ERROR_ARGUMENT, "the offset or the buffer's size is negative");
  Blob blob(data, wrapped_layout(shape, dtype, options), dtype,
            {options.device_type == 0 ? kDLCPU : options.device_type, options.device_id},
            options.byte_offset);
  if (options.buffer_bytes > 0) core::require_within(blob, options.buffer_bytes);
  core::require_addressable(blob);
  return blob;
}

}  // namespace

void tb_retain(tb_tensor* tensor) {
  if (tensor != nullptr) tensor->references.fetch_add(1, std::memory_order_relaxed);
}

void tb_release(tb_tensor* tensor) {
  if (tensor == nullptr) return;
  // The last holder has nobody to race with, and skips the locked instruction.
  if (tensor->references.load(std::memory_order_acquire) == 1 ||
      tensor->references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    delete tensor;
  }
}

tb_status tb_empty(const int64_t* shape, int32_t ndim, tb_dtype dtype, tb_order order,
                   tb_tensor** out) {
  return give_tensor(__func__, {}, out, [&] {
    return core::Tensor::allocate(new_layout(shape, ndim, order), dtype_from_flag(dtype));
  });
}

tb_status tb_zeros(const int64_t* shape, int32_t ndim, tb_dtype dtype, tb_order order,
                   tb_tensor** out) {
  return give_tensor(__func__, {}, out, [&] {
    return core::Tensor::allocate(new_layout(shape, ndim, order), dtype_from_flag(dtype),
                                  core::kDefaultAlignment, core::Contents::kZeros);
  });
}

tb_status tb_full(const int64_t* shape, int32_t ndim, tb_dtype dtype, tb_order order,
                  const void* value, tb_tensor** out) {
  return give_tensor(__func__, {}, out, [&] {
    const core::Tensor element = element_of(dtype, value);
    core::Tensor result = core::Tensor::allocate(new_layout(shape, ndim, order), element.dtype());
    core::copy(result, element);
    return result;
  });
}

tb_status tb_empty_pitched(const int64_t* shape, int32_t ndim, tb_dtype dtype,
                           int64_t row_alignment, tb_tensor** out) {
  return give_tensor(__func__, {}, out, [&] {
    const DType type = dtype_from_flag(dtype);
    return core::Tensor::allocate(
        Layout::pitched(per_axis(shape, ndim, "the shape"), itemsize(type), row_alignment), type,
        row_alignment);
  });
}

tb_status tb_empty_like(const tb_tensor* like, tb_dtype dtype, tb_order order, tb_tensor** out) {
  return give_tensor(__func__, {{"like", like}}, out, [&] {
    core::require_host(deref(like));
    return core::Tensor::allocate(like->layout().dense_like(order_of(order)),
                                  dtype_or(dtype, like->dtype()));
  });
}

tb_status tb_arange(int64_t start, int64_t stop, int64_t step, tb_dtype dtype, tb_tensor** out) {
  return give_tensor(__func__, {}, out,
                     [&] { return core::arange(start, stop, step, dtype_from_flag(dtype)); });
}

tb_status tb_arange_float(double start, double stop, double step, tb_dtype dtype, tb_tensor** out) {
  return give_tensor(__func__, {}, out,
                     [&] { return core::arange(start, stop, step, dtype_from_flag(dtype)); });
}

tb_status tb_scalar_int(int64_t value, tb_tensor** out) {
  return give_scalar(__func__, value, out);
}

tb_status tb_scalar_uint(uint64_t value, tb_tensor** out) {
  return give_scalar(__func__, value, out);
}

tb_status tb_scalar_from_text(const char* text, tb_tensor** out) {
  return give_tensor(__func__, {}, out, [&] {
    return core::scalar_of(core::parse_number(text_of(text, "the text")));
  });
}

tb_status tb_scalar_float(double value, tb_tensor** out) {
  return give_scalar(__func__, value, out);
}

tb_status tb_scalar_complex(double real, double imag, tb_tensor** out) {
  return give_scalar(__func__, std::complex<double>(real, imag), out);
}

tb_status tb_scalar_bool(int32_t value, tb_tensor** out) {
  return give_scalar(__func__, value != 0, out);
}

tb_status tb_wrap(void* data, const int64_t* shape, int32_t ndim, tb_dtype dtype,
                  const tb_wrap_options* options, tb_tensor** out) {
  return give_owned(__func__, {}, out, [&] {
    const tb_wrap_options given = read_sized(options, "tb_wrap_options");
    const auto make = [&] {
      return wrapped_blob(data, per_axis(shape, ndim, "the shape"), dtype_from_flag(dtype), given);
    };
    return adopt(given.deleter, given.context, [&](const core::Storage& storage) {
      return core::Tensor(make, storage, given.read_only != 0);
    });
  });
}

tb_status tb_clone(const tb_tensor* tensor, tb_dtype dtype, tb_order order, tb_tensor** out) {
  return give_tensor(__func__, {{"tensor", tensor}}, out, [&] {
    const core::Tensor& source = deref(tensor);
    return core::clone(source, dtype_or(dtype, source.dtype()), order_of(order));
  });
}

tb_status tb_require(const tb_tensor* tensor, tb_dtype dtype, tb_order order, int64_t alignment,
                     uint32_t needs, tb_tensor** out) {
  return give_owned(__func__, {{"tensor", tensor}}, out, [&] {
    const core::Tensor& source = deref(tensor);
    if (alignment < 0 || std::popcount(static_cast<uint64_t>(alignment)) > 1)
      fail(TB_ERROR_ARGUMENT, "alignment ", alignment, " is not a power of 2");
    if (needs > (TB_NEED_WRITABLE | TB_NEED_NO_NEGATIVE_STRIDES | TB_NEED_DENSE))
      fail(TB_ERROR_ARGUMENT, "needs ", needs, " has an unknown bit");
    const core::Needs wanted{dtype_or(dtype, source.dtype()),
                             order_of(order),
                             std::max<int64_t>(alignment, 1),
                             (needs & TB_NEED_WRITABLE) != 0,
                             (needs & TB_NEED_NO_NEGATIVE_STRIDES) != 0,
                             (needs & TB_NEED_DENSE) != 0};
    if (!core::meets(source, wanted))
      return new tb_tensor(
          [&] { return core::clone(source, wanted.dtype, wanted.order, wanted.alignment); });
    auto* same = const_cast<tb_tensor*>(tensor);
    tb_retain(same);
    return same;
  });
}
