/// @file
/// An owning tensor over the C handles. Unlike Blob, it needs the library.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tblob/blob.hpp"
#include "tblob/detail/handle.hpp"
#include "tblob/handles/reducible.hpp"
#include "tblob/tblob_dlpack.h"

namespace tblob {
namespace detail {

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_same_v<T, std::complex<float>> ||
    std::is_same_v<T, std::complex<double>>;

/// An index past 63 bits stays out of range, and does not wrap to a negative one.
template <Integer T>
std::int64_t to_index(T index) {
  return std::in_range<std::int64_t>(index) ? static_cast<std::int64_t>(index) : INT64_MAX;
}

}  // namespace detail

/// A reference to a #tb_tensor. Copies share it, and `const` does not protect its elements. Each
/// call is the C function that it names, and throws Error where that fails.
class Tensor : public Reducible<Tensor> {
 public:
  /// No tensor. Calls on it throw.
  Tensor() = default;
  Tensor(const Tensor&) = default;      ///< Shares it.
  Tensor(Tensor&&) noexcept = default;  ///< Leaves no tensor behind.
  ~Tensor() = default;

  /// A variable takes the other tensor, and no element changes.
  Tensor& operator=(const Tensor&) & = default;
  /// Likewise.
  Tensor& operator=(Tensor&&) & noexcept = default;
  /// A temporary, as in `x[0] = y`, has its elements written: see tb_copy().
  // NOLINTNEXTLINE(misc-unconventional-assign-operator)
  void operator=(const Tensor& values) && { detail::check(tb_copy(get(), values.get(), nullptr)); }
  /// Likewise, with one number for all of them.
  template <detail::Number T>
  void operator=(T value) && {  // NOLINT(misc-unconventional-assign-operator)
    std::move(*this) = scalar(value);
  }

  /// Takes over one reference.
  static Tensor adopt(tb_tensor* handle) {
    Tensor tensor;
    tensor.handle_ = Handle(handle);
    return tensor;
  }
  /// The handle, which stays this object's.
  tb_tensor* get() const { return handle_.get(); }
  /// The handle, which becomes the caller's.
  tb_tensor* release() { return handle_.release(); }

  /// See tb_empty().
  static Tensor empty(const Shape& shape, DType dtype, Order order = Order::kC) {
    return make(tb_empty, shape.data(), detail::length_of(shape), static_cast<tb_dtype>(dtype),
                static_cast<tb_order>(order));
  }
  /// See tb_zeros().
  static Tensor zeros(const Shape& shape, DType dtype, Order order = Order::kC) {
    return make(tb_zeros, shape.data(), detail::length_of(shape), static_cast<tb_dtype>(dtype),
                static_cast<tb_order>(order));
  }
  /// See tb_full().
  template <Element T>
  static Tensor full(const Shape& shape, T value, Order order = Order::kC) {
    return make(tb_full, shape.data(), detail::length_of(shape), kFlag<T>,
                static_cast<tb_order>(order), &value);
  }
  /// See tb_empty_pitched().
  static Tensor empty_pitched(const Shape& shape, DType dtype, std::int64_t row_alignment) {
    return make(tb_empty_pitched, shape.data(), detail::length_of(shape),
                static_cast<tb_dtype>(dtype), row_alignment);
  }
  /// See tb_empty_like().
  static Tensor empty_like(const Tensor& like, Order order = Order::kAny) {
    return make(tb_empty_like, like.get(), TB_DTYPE_AUTO, static_cast<tb_order>(order));
  }
  /// See tb_empty_like().
  static Tensor empty_like(const Tensor& like, DType dtype, Order order = Order::kAny) {
    return make(tb_empty_like, like.get(), static_cast<tb_dtype>(dtype),
                static_cast<tb_order>(order));
  }
  /// See tb_arange() and tb_arange_float().
  template <class T>
  requires std::is_arithmetic_v<T>
  static Tensor arange(T start, T stop, T step = 1, DType dtype = dtype_of<T>) {
    if constexpr (std::is_integral_v<T>) {
      if constexpr (std::is_unsigned_v<T>) {
        if (static_cast<std::uint64_t>(start | stop | step) > INT64_MAX)
          return large_arange(start, stop, step, dtype);
      }
      return make(tb_arange, static_cast<std::int64_t>(start), static_cast<std::int64_t>(stop),
                  static_cast<std::int64_t>(step), static_cast<tb_dtype>(dtype));
    } else {
      return make(tb_arange_float, static_cast<double>(start), static_cast<double>(stop),
                  static_cast<double>(step), static_cast<tb_dtype>(dtype));
    }
  }
  /// A weakly typed scalar: see tb_scalar_int().
  template <class T>
  static Tensor scalar(T value) {
    if constexpr (std::is_same_v<T, bool>) {
      return make(tb_scalar_bool, value ? 1 : 0);
    } else if constexpr (std::is_unsigned_v<T>) {
      return make(tb_scalar_uint, value);
    } else if constexpr (std::is_integral_v<T>) {
      return make(tb_scalar_int, value);
    } else if constexpr (std::is_floating_point_v<T>) {
      return make(tb_scalar_float, static_cast<double>(value));
    } else {
      return make(tb_scalar_complex, value.real(), value.imag());
    }
  }
  /// A tensor over a descriptor's memory, which the caller keeps alive. It is read-only if asked,
  /// or if the descriptor is_const().
  static Tensor borrow(const Blob& blob, bool read_only = false) {
    const DLTensor source = blob.dltensor();
    const Tensor tensor = make(tb_from_dltensor, &source,
                               read_only || blob.is_const() ? DLPACK_FLAG_BITMASK_READ_ONLY : 0U);
    return blob.layout().is_named() ? tensor.with_names(blob.names()) : tensor;
  }
  /// As borrow(), but `deleter()` runs when the last view or export goes, on any thread. It must
  /// not throw, and may just hold an owner. If this call fails, it does not run.
  template <std::invocable Deleter>
  static Tensor wrap(const Blob& blob, Deleter deleter) {
    using Slot = std::optional<Deleter>;
    auto owned = std::make_unique<Slot>();
    tb_wrap_options options{};
    options.size = sizeof(options);
    options.strides = blob.strides().data();
    options.byte_offset = blob.byte_offset();
    options.read_only = blob.is_const() ? 1 : 0;
    options.device_type = blob.device().type;
    options.device_id = blob.device().id;
    options.context = owned.get();
    options.deleter = [](void* context) noexcept {
      const std::unique_ptr<Slot> last(static_cast<Slot*>(context));
      if (*last) (**last)();
    };
    Tensor tensor =
        make(tb_wrap, blob.base(), blob.shape().data(), blob.ndim(), blob.type_flag(), &options);
    Slot* const slot = owned.release();
    if (blob.layout().is_named()) tensor = tensor.with_names(blob.names());
    slot->emplace(std::move(deleter));
    return tensor;
  }
  /// Likewise for row-major elements, which `deleter(data)` frees.
  template <Element T, std::invocable<T*> Deleter>
  static Tensor wrap(T* data, const Shape& shape, Deleter deleter) {
    return wrap(Blob(data, shape), [data, end = std::move(deleter)]() mutable { end(data); });
  }
  /// A row-major tensor that keeps a vector. Move one in to spare the copy.
  template <Element T>
  static Tensor wrap(std::vector<T> values, const Shape& shape) {
    if (std::cmp_not_equal(values.size(), element_count(shape)))
      detail::fail(TB_ERROR_SHAPE, values.size(), " values do not fit shape ", shape);
    const Blob blob(values.data(), shape);
    return wrap(blob, [kept = std::move(values)] {});
  }
  /// See tb_from_dlpack().
  static Tensor from_dlpack(DLManagedTensorVersioned* owned) { return make(tb_from_dlpack, owned); }
  /// See tb_to_dlpack().
  DLManagedTensorVersioned* to_dlpack() const {
    return detail::ask<DLManagedTensorVersioned*>(tb_to_dlpack, get());
  }

  /// The descriptor, for every query and for typed views. The tensor keeps its memory alive.
  /// If the tensor is read-only, it gives only const views: see Blob::as_const().
  Blob blob() const {
    const Blob whole = Blob(detail::ask<DLTensor>(tb_to_dltensor, get())).with_names(names());
    return is_read_only() ? whole.as_const() : whole;
  }
  /// The descriptor for reading only, whether or not the tensor is read-only.
  Blob const_blob() const { return blob().as_const(); }
  /// See tb_get_info().
  tb_info info() const {
    tb_info result{};
    result.size = sizeof(result);
    detail::check(tb_get_info(get(), &result));
    return result;
  }
  /// See tb_get_shape().
  Shape shape() const { return per_axis(tb_get_shape); }
  /// The extent of one axis.
  std::int64_t extent(int axis) const { return shape()[detail::resolve_axis(axis, ndim())]; }
  /// See tb_get_strides().
  Strides strides() const { return per_axis(tb_get_strides); }
  /// See tb_get_ndim().
  int ndim() const { return detail::ask<std::int32_t>(tb_get_ndim, get()); }
  /// See tb_get_count().
  std::int64_t count() const { return detail::ask<std::int64_t>(tb_get_count, get()); }
  /// See tb_get_dtype().
  DType dtype() const { return static_cast<DType>(detail::ask<tb_dtype>(tb_get_dtype, get())); }
  /// See tb_get_names().
  Names names() const { return detail::ask_text(tb_get_names, get()); }
  /// See tb_get_data().
  void* data() const { return detail::ask<void*>(tb_get_data, get()); }
  /// That address, after checking the dtype. `T` must be const if the tensor is read-only. The
  /// other elements lie as strides() says.
  template <Element T>
  T* data() const {
    return blob().template data<T>();
  }
  /// All elements in row-major order, for as long as the memory lives. Fails as data() does, and
  /// with #TB_ERROR_NEEDS_COPY unless is_contiguous().
  template <Element T>
  std::span<T> span() const {
    const Blob whole = blob();
    if (!whole.device().is_host())
      detail::fail(TB_ERROR_DEVICE, "the CPU cannot read memory on ", whole.device());
    if (!whole.is_contiguous())
      detail::fail(TB_ERROR_NEEDS_COPY, whole, " is not row-major: use clone(Order::kC)");
    return {whole.data<T>(), detail::to_size(whole.count())};
  }
  /// See tb_is_contiguous().
  bool is_contiguous() const { return detail::ask<std::int32_t>(tb_is_contiguous, get()) != 0; }
  /// See tb_is_read_only().
  bool is_read_only() const { return detail::ask<std::int32_t>(tb_is_read_only, get()) != 0; }
  /// See tb_describe().
  std::string describe() const { return detail::ask_text(tb_describe, get()); }
  /// See tb_format().
  std::string format() const { return detail::ask_text(tb_format, get()); }

  /// See tb_get_item().
  template <Element T>
  T item(const Index& index = {}) const {
    return detail::ask<T>(tb_get_item, get(), index.data(), detail::length_of(index), kFlag<T>);
  }
  /// See tb_set_item().
  template <Element T>
  void set_item(const Index& index, T value) const {
    detail::check(tb_set_item(get(), index.data(), detail::length_of(index), kFlag<T>, &value));
  }
  /// See tb_fill().
  template <Element T>
  void fill(T value) const {
    detail::check(tb_fill(get(), kFlag<T>, &value, nullptr));
  }

  /// A copy. By default it keeps the memory order, so that of a transposed view is not row-major:
  /// pass Order::kC for that. See tb_clone().
  Tensor clone(Order order = Order::kAny) const {
    return make(tb_clone, get(), TB_DTYPE_AUTO, static_cast<tb_order>(order));
  }
  /// See tb_clone().
  Tensor clone(DType dtype, Order order = Order::kAny) const {
    return make(tb_clone, get(), static_cast<tb_dtype>(dtype), static_cast<tb_order>(order));
  }
  /// A copy with another dtype, under the name that Variable has for it.
  Tensor cast(DType dtype) const { return clone(dtype); }
  /// See tb_require().
  Tensor require(DType dtype, Order order, std::int64_t alignment = 0, Needs needs = {}) const {
    return make(tb_require, get(), static_cast<tb_dtype>(dtype), static_cast<tb_order>(order),
                alignment, needs);
  }

  /// See tb_reshape_with().
  Tensor reshape(const Shape& shape, Order order = Order::kC, CopyMode copy = TB_COPY_NEVER) const {
    return make(tb_reshape_with, get(), shape.data(), detail::length_of(shape),
                static_cast<tb_order>(order), copy);
  }
  /// See tb_reshape_like().
  Tensor reshape_like(const Tensor& like, CopyMode copy = TB_COPY_NEVER) const {
    return make(tb_reshape_like, get(), like.get(), copy);
  }
  /// See tb_flatten().
  Tensor flatten(int first = 0, int last = -1) const {
    return make(tb_flatten, get(), first, last);
  }
  /// See tb_flatten_to().
  Tensor flatten_to(int ndim) const { return make(tb_flatten_to, get(), ndim); }
  /// See tb_flatten_around().
  Tensor flatten_around(int first, int last) const {
    return make(tb_flatten_around, get(), first, last);
  }
  /// See tb_permute().
  Tensor permute(const Axes& axes) const {
    return make(tb_permute, get(), axes.data(), detail::length_of(axes));
  }
  /// See tb_transpose().
  Tensor transpose() const { return make(tb_transpose, get()); }
  /// See tb_slice().
  Tensor slice(int axis, std::int64_t start, std::int64_t stop, std::int64_t step = 1) const {
    return make(tb_slice, get(), axis, start, stop, step);
  }
  /// See tb_slice_axes().
  Tensor slice_axes(const Axes& axes, const Index& starts, const Index& stops,
                    const Strides& steps = {}) const {
    detail::require_one_each(axes, starts, "starts");
    detail::require_one_each(axes, stops, "stops");
    if (!steps.empty()) detail::require_one_each(axes, steps, "steps");
    return make(tb_slice_axes, get(), axes.data(), starts.data(), stops.data(),
                steps.empty() ? nullptr : steps.data(), detail::length_of(axes));
  }
  /// See tb_sliding_windows().
  Tensor sliding_windows(const Axes& axes, const Shape& lengths) const {
    detail::require_one_each(axes, lengths, "window lengths");
    return make(tb_sliding_windows, get(), axes.data(), lengths.data(), detail::length_of(axes));
  }
  /// See tb_select().
  Tensor select(int axis, std::int64_t index) const { return make(tb_select, get(), axis, index); }
  /// The view that select() gives on the first axis. Assigning to it writes the elements.
  template <detail::Integer T>
  Tensor operator[](T index) const {
    return select(0, detail::to_index(index));
  }
  /// See tb_flip().
  Tensor flip(int axis) const { return make(tb_flip, get(), axis); }
  /// See tb_broadcast_to().
  Tensor broadcast_to(const Shape& shape) const {
    return make(tb_broadcast_to, get(), shape.data(), detail::length_of(shape));
  }
  /// See tb_squeeze().
  Tensor squeeze() const { return make(tb_squeeze, get(), nullptr, 0); }
  /// See tb_squeeze().
  Tensor squeeze(const Axes& axes) const {
    return make(tb_squeeze, get(), axes.data(), detail::length_of(axes));
  }
  /// See tb_expand_dims().
  Tensor expand_dims(int axis) const { return make(tb_expand_dims, get(), axis); }
  /// See tb_reinterpret().
  Tensor reinterpret(DType dtype) const {
    return make(tb_reinterpret, get(), static_cast<tb_dtype>(dtype));
  }
  /// See tb_along().
  Tensor along(const Axes& axes, std::int64_t index) const {
    return make(tb_along, get(), axes.data(), detail::length_of(axes), index);
  }
  /// See tb_with_names().
  Tensor with_names(const Names& names) const {
    return make(tb_with_names, get(), names.empty() ? nullptr : to_string(names).c_str());
  }
  /// See tb_permute_named().
  Tensor permute_named(const Names& names) const {
    return make(tb_permute_named, get(), to_string(names).c_str());
  }
  /// See tb_permute_like().
  Tensor permute_like(const Tensor& like) const { return make(tb_permute_like, get(), like.get()); }
  /// See tb_rearrange().
  Tensor rearrange(const Names& names) const {
    return make(tb_rearrange, get(), nullptr, to_string(names).c_str());
  }
  /// See tb_rearrange().
  Tensor rearrange(const Names& old_names, const Names& new_names) const {
    return make(tb_rearrange, get(), to_string(old_names).c_str(), to_string(new_names).c_str());
  }
  /// See tb_expand_dims_named().
  Tensor expand_dims_named(const std::string& name, int axis = -1) const {
    return make(tb_expand_dims_named, get(), detail::c_text(name), axis);
  }
  /// See tb_squeeze_named().
  Tensor squeeze_named(const Names& names) const {
    return make(tb_squeeze_named, get(), to_string(names).c_str());
  }
  /// See tb_combine_axes().
  Tensor combine_axes(const Names& names, const std::string& name,
                      CopyMode copy = TB_COPY_NEVER) const {
    return make(tb_combine_axes, get(), to_string(names).c_str(), detail::c_text(name), copy);
  }

 private:
  using Handle = detail::Reference<tb_tensor, tb_retain, tb_release>;

  template <class T>
  static constexpr auto kFlag = static_cast<tb_dtype>(dtype_of<T>);

  template <class Function, class... Arguments>
  static Tensor make(Function function, Arguments... arguments) {
    return adopt(detail::ask<tb_tensor*>(function, arguments...));
  }

  static Tensor large_arange(std::uint64_t start, std::uint64_t stop, std::uint64_t step,
                             DType dtype) {
    if (step == 0) detail::fail(TB_ERROR_ARGUMENT, "the step cannot be 0");
    const std::uint64_t count = stop > start ? (stop - start - 1) / step + 1 : 0;
    if (count > INT64_MAX) detail::fail(TB_ERROR_OVERFLOW, "the element count overflows 64 bits");
    const Tensor terms = make(tb_arange, 0, static_cast<std::int64_t>(count), 1, TB_UINT64);
    detail::check(
        tb_binary(TB_OP_MULTIPLY, terms.get(), terms.get(), make(tb_scalar_uint, step).get()));
    detail::check(
        tb_binary(TB_OP_ADD, terms.get(), terms.get(), make(tb_scalar_uint, start).get()));
    return terms.require(dtype, Order::kAny);
  }

  Shape per_axis(tb_status (*getter)(const tb_tensor*, const std::int64_t**)) const {
    return std::span(detail::ask<const std::int64_t*>(getter, get()),
                     static_cast<std::size_t>(ndim()));
  }

  Handle handle_;
};

/// Prints the elements, as Tensor::format() does.
template <class Traits, std::derived_from<Tensor> T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const T& tensor) {
  return stream << tensor.format();
}

}  // namespace tblob
