/// @file
/// The type-erased tensor descriptor. It is header-only, and needs no linking.
#pragma once

#include "tblob/detail/standard.hpp"
#ifdef TBLOB_CXX20

#include <dlpack/dlpack.h>

#include <cstdint>
#include <cstring>
#include <utility>

#include "tblob/device.hpp"
#include "tblob/dtype.hpp"
#include "tblob/named.hpp"
#include "tblob/typed_view.hpp"

namespace tblob {

namespace core {
class Tensor;
}  // namespace core

/// Describes strided memory of any rank, dtype and device. It owns nothing and reads nothing.
///
/// Every call throws Error on bad input. Each view is the function of the same name on Layout.
class Blob {
 public:
  /// An empty float32 vector on the CPU.
  Blob() : layout_{{0}, {1}} {}

  /// Any layout, whose first element lies `byte_offset` bytes and `layout.offset` elements after
  /// `data`.
  Blob(void* data, Layout layout, DType dtype, Device device = {}, std::int64_t byte_offset = 0)
      : data_(data),
        byte_offset_(byte_offset),
        device_(device),
        dtype_(dtype),
        layout_(std::move(layout)) {
    validate();
  }

  /// The same for memory that must not be written: see as_const().
  template <class T>
  requires std::is_const_v<T> Blob(T* data, Layout layout, DType dtype, Device device = {},
                                   std::int64_t byte_offset = 0)
      : Blob(const_cast<std::remove_const_t<T>*>(data), std::move(layout), dtype, device,
             byte_offset) {
    is_const_ = true;
  }

  /// Contiguous memory with MXNet's device mask, type flag and device id.
  Blob(void* data, const Shape& shape, int device_mask, tb_dtype type_flag, int device_id = -1)
      : Blob(data, Layout::contiguous(shape), static_cast<DType>(type_flag),
             Device::from_mask(device_mask, device_id)) {}

  /// Contiguous memory of a known type. A pointer to const gives a descriptor that is_const().
  template <Element T>
  Blob(T* data, const Shape& shape, int device_mask = Cpu::kMask, int device_id = -1)
      : Blob(data, Layout::contiguous(shape), dtype_of<T>,
             Device::from_mask(device_mask, device_id)) {}

  /// The memory of a typed view. Assigning a view works through this too.
  template <Element T, int N, class Where, bool kUnitStride>
  Blob(const TypedView<T, N, Where, kUnitStride>& view, int device_id = -1)
      : Blob(view.data(), view.layout(), dtype_of<T>, Device::from_mask(Where::kMask, device_id)) {}

  /// The memory of a `DLTensor`, whose shape and strides are copied.
  explicit Blob(const DLTensor& tensor)
      : Blob(tensor.data, layout_of(tensor), dtype_from_dlpack(tensor.dtype), device_of(tensor),
             offset_of(tensor)) {}

  /// This descriptor as a `DLTensor`, which points into it for its shape and strides.
  DLTensor dltensor() const& {
    DLTensor tensor{data_,
                    {kDLCPU, std::max(device_.id, 0)},
                    ndim(),
                    dtype_to_dlpack(dtype_),
                    const_cast<std::int64_t*>(shape().data()),
                    const_cast<std::int64_t*>(strides().data()),
                    static_cast<std::uint64_t>(byte_offset_)};
    std::memcpy(&tensor.device.device_type, &device_.type, sizeof(device_.type));
    return tensor;
  }
  /// A temporary's shape would dangle.
  DLTensor dltensor() const&& = delete;

  /// The layout, whose offset is always 0: see byte_offset().
  const Layout& layout() const { return layout_; }
  /// The extents.
  const Shape& shape() const { return layout_.shape; }
  /// The strides in elements.
  const Strides& strides() const { return layout_.strides; }
  /// The strides in bytes. Unused ones, as on an axis of extent 1, are row-major.
  Strides byte_strides() const {
    Layout canonical = layout_;
    canonical.canonicalize();
    for (std::int64_t& stride : canonical.strides) {
      stride = detail::checked_multiply(stride, itemsize(), "a stride in bytes");
    }
    return canonical.strides;
  }
  /// The axis names, if any.
  const Names& names() const { return layout_.names; }
  /// The number of axes.
  int ndim() const { return layout_.ndim(); }
  /// The extent of one axis.
  std::int64_t extent(int axis) const { return shape()[detail::resolve_axis(axis, ndim())]; }
  /// The extent of a named axis.
  std::int64_t extent(std::string_view name) const { return shape()[layout_.axis(name)]; }
  /// The stride of one axis, in elements.
  std::int64_t stride(int axis) const { return strides()[detail::resolve_axis(axis, ndim())]; }
  /// The stride of a named axis, in elements.
  std::int64_t stride(std::string_view name) const { return strides()[layout_.axis(name)]; }
  /// The number of elements.
  std::int64_t count() const { return layout_.count(); }
  /// The bytes in one element.
  std::int64_t itemsize() const { return tblob::itemsize(dtype_); }
  /// The bytes in all elements, without gaps.
  std::int64_t nbytes() const { return count() * itemsize(); }
  /// See Layout::is_contiguous().
  bool is_contiguous(Order order = Order::kC) const { return layout_.is_contiguous(order); }
  /// The element type.
  DType dtype() const { return dtype_; }
  /// The element type as MXNet's number.
  tb_dtype type_flag() const { return static_cast<tb_dtype>(dtype_); }
  /// The device.
  Device device() const { return device_; }
  /// Cpu::kMask for memory that the host can read, else Gpu::kMask.
  int device_mask() const { return device_.mask(); }
  /// Which device of its type, or -1 if unspecified.
  int device_id() const { return device_.id; }
  /// The start of the storage: an address, or an opaque handle on some devices.
  void* base() const { return data_; }
  /// The bytes from base() to the element whose indices are all 0.
  std::int64_t byte_offset() const { return byte_offset_; }

  /// The address of the element whose indices are all 0. Throws if the device has only handles.
  void* data() const {
    if (!device_.has_addresses()) {
      detail::fail(TB_ERROR_DEVICE, "memory on ", device_, " has a handle and no address");
    }
    return advance(data_, byte_offset_);
  }
  /// As data(), after checking the dtype and that the address is aligned for it.
  template <Element T>
  T* data() const {
    if (dtype_ != dtype_of<T>) {
      detail::fail(TB_ERROR_DTYPE, "the dtype is ", dtype_, ", not ", dtype_of<T>);
    }
    if (is_const_ && !std::is_const_v<T>) {
      detail::fail(TB_ERROR_READ_ONLY, "the elements of a const descriptor need a const type");
    }
    if (reinterpret_cast<std::uintptr_t>(data()) % alignof(T) != 0) {
      detail::fail(TB_ERROR_NEEDS_COPY, "the data is not aligned for ", dtype_);
    }
    return static_cast<T*>(data());
  }

  /// A typed view, after checking the device, rank and dtype. It carries `stream`.
  template <class Where, int N, Element T>
  TypedView<T, N, Where> get(void* stream = nullptr) const {
    if (device_mask() != Where::kMask) {
      detail::fail(TB_ERROR_DEVICE, "the device is ", device_, ", which does not have mask ",
                   Where::kMask);
    }
    return {data<T>(), layout_, stream};
  }
  /// As get(), after a reshape(): this checks the element count in place of the rank.
  template <class Where, int N, Element T>
  TypedView<T, N, Where> get_with_shape(const Shape& shape, void* stream = nullptr) const {
    return reshape(shape).template get<Where, N, T>(stream);
  }
  /// As get(), after flatten_to() rank `N`.
  template <class Where, int N, Element T>
  TypedView<T, N, Where> get_flat(void* stream = nullptr) const {
    return flatten_to(N).template get<Where, N, T>(stream);
  }
  /// As get(), after flatten_around().
  template <class Where, Element T>
  TypedView<T, 3, Where> get_around(int first, int last, void* stream = nullptr) const {
    return flatten_around(first, last).template get<Where, 3, T>(stream);
  }

  /// The same memory for reading only. Typed pointers and views of it, and of its views, must have
  /// const elements, and Tensor::borrow() makes it read-only. Untyped addresses stay `void*`.
  Blob as_const() const {
    Blob result = *this;
    result.is_const_ = true;
    return result;
  }
  /// Whether it came from as_const(), or from a pointer to const.
  bool is_const() const { return is_const_; }

  /// The same memory under a layout whose offset counts from this one's first element.
  Blob view(Layout layout) const { return {*this, std::move(layout), dtype_}; }
  /// The same bytes as another dtype: see tb_reinterpret().
  Blob reinterpret(DType dtype) const {
    const std::int64_t bytes = tblob::itemsize(dtype_from_flag(static_cast<tb_dtype>(dtype)));
    return {*this, detail::resize_elements(layout_, itemsize(), bytes), dtype};
  }

  /// See tblob::reshape().
  Blob reshape(const Shape& shape, Order order = Order::kC) const {
    return view(tblob::reshape(layout_, shape, order));
  }
  /// A row-major reshape() that names the new axes.
  Blob reshape(const Shape& shape, const Names& names) const {
    return reshape(shape).with_names(names);
  }
  /// A row-major reshape() to the shape and names of `like`.
  Blob reshape_like(const Blob& like) const { return reshape(like.shape(), like.names()); }
  /// See tblob::flatten().
  Blob flatten(int first = 0, int last = -1) const {
    return view(tblob::flatten(layout_, first, last));
  }
  /// See tblob::flatten_to().
  Blob flatten_to(int ndim) const { return view(tblob::flatten_to(layout_, ndim)); }
  /// See tblob::flatten_around().
  Blob flatten_around(int first, int last) const {
    return view(tblob::flatten_around(layout_, first, last));
  }
  /// flatten_around() one axis.
  Blob flatten_around(int axis) const { return flatten_around(axis, axis); }
  /// See tblob::permute().
  Blob permute(const Axes& axes) const { return view(tblob::permute(layout_, axes)); }
  /// See tblob::transpose().
  Blob transpose() const { return view(tblob::transpose(layout_)); }
  /// See tblob::slice().
  Blob slice(int axis, std::int64_t start, std::int64_t stop, std::int64_t step = 1) const {
    return view(tblob::slice(layout_, axis, start, stop, step));
  }
  /// See tblob::select().
  Blob select(int axis, std::int64_t index) const {
    return view(tblob::select(layout_, axis, index));
  }
  /// See tblob::flip().
  Blob flip(int axis) const { return view(tblob::flip(layout_, axis)); }
  /// See tblob::broadcast_to().
  Blob broadcast_to(const Shape& shape) const { return view(tblob::broadcast_to(layout_, shape)); }
  /// Removes every axis of extent 1.
  Blob squeeze() const { return view(tblob::squeeze(layout_)); }
  /// Removes the listed axes, which must have extent 1.
  Blob squeeze(const Axes& axes) const { return view(tblob::squeeze(layout_, axes)); }
  /// See tblob::expand_dims().
  Blob expand_dims(int axis) const { return view(tblob::expand_dims(layout_, axis)); }
  /// See tblob::along().
  Blob along(const Axes& axes, std::int64_t index) const {
    return view(tblob::along(layout_, axes, index));
  }
  /// See tblob::count_along().
  std::int64_t count_along(const Axes& axes) const { return tblob::count_along(layout_, axes); }
  /// See tblob::with_names().
  Blob with_names(const Names& names) const { return view(tblob::with_names(layout_, names)); }
  /// See tblob::permute_named().
  Blob permute_named(const Names& names) const {
    return view(tblob::permute_named(layout_, names));
  }
  /// permute_named() into the order of `like`.
  Blob permute_like(const Blob& like) const { return permute_named(like.names()); }
  /// See tblob::align_to().
  Blob align_to(const Names& names) const { return view(tblob::align_to(layout_, names)); }
  /// See tblob::squeeze_named().
  Blob squeeze_named(const Names& names) const {
    return view(tblob::squeeze_named(layout_, names));
  }
  /// See tblob::expand_dims_named().
  Blob expand_dims_named(std::string_view name, int axis = -1) const {
    return view(tblob::expand_dims_named(layout_, name, axis));
  }
  /// See tblob::combine_axes().
  Blob combine_axes(const Names& names, std::string_view name) const {
    return view(tblob::combine_axes(layout_, names, name));
  }

  /// See Layout::canonicalize().
  void canonicalize() { layout_.canonicalize(); }

 private:
  friend class core::Tensor;

  Blob(const Blob& parent, Layout layout, DType dtype)
      : Blob(parent.data_, std::move(layout), dtype, parent.device_, parent.byte_offset_) {
    is_const_ = parent.is_const_;
  }

  // A view whose layout is built in place by one of the layout functions, and so is valid. With
  // the same first element and count, it has the parent's elements and needs no check of its own.
  template <class Derive>
  requires std::is_invocable_r_v<Layout, Derive, const Layout&> Blob(const Blob& parent,
                                                                     const Derive& derive)
      : data_(parent.data_),
        byte_offset_(parent.byte_offset_),
        device_(parent.device_),
        dtype_(parent.dtype_),
        layout_(derive(parent.layout_)) {
    if (layout_.offset != 0 || count() != parent.count()) validate();
  }

  // Through integers, because a device's address, or NULL, belongs to no array of the host's.
  static void* advance(void* data, std::int64_t bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(data) +
                                   static_cast<std::uintptr_t>(bytes));
  }

  static Layout layout_of(const DLTensor& tensor) {
    if (tensor.ndim < 0 || tensor.ndim > TB_MAX_NDIM) {
      detail::fail(TB_ERROR_SHAPE, "rank ", tensor.ndim, " is not 0 to 64");
    }
    if (tensor.ndim > 0 && tensor.shape == nullptr) {
      detail::fail(TB_ERROR_ARGUMENT, "the shape of a tensor of rank ", tensor.ndim, " is NULL");
    }
    const std::span<const std::int64_t> shape(tensor.shape, detail::to_size(tensor.ndim));
    if (tensor.strides == nullptr) return Layout::contiguous(shape);
    return {shape, std::span<const std::int64_t>(tensor.strides, shape.size())};
  }

  static Device device_of(const DLTensor& tensor) {
    Device device{0, tensor.device.device_id};
    // A newer producer's device may lie outside this header's enum.
    std::memcpy(&device.type, &tensor.device.device_type, sizeof(device.type));
    return device;
  }

  static std::int64_t offset_of(const DLTensor& tensor) {
    if (tensor.byte_offset > INT64_MAX) {
      detail::fail(TB_ERROR_OVERFLOW, "byte offset ", tensor.byte_offset, " is out of range");
    }
    return static_cast<std::int64_t>(tensor.byte_offset);
  }

  void validate() {
    constexpr const char* kSize = "the tensor's size in bytes";
    dtype_from_flag(type_flag());
    if (device_.type <= 0 || device_.id < -1) {
      detail::fail(TB_ERROR_DEVICE, "there is no device of type ", device_.type, " and id ",
                   device_.id);
    }
    const Reach reach = layout_.validate();
    const std::int64_t bytes = itemsize();
    const std::int64_t elements = count();
    const std::int64_t offset = std::exchange(layout_.offset, 0);
    if (elements > 0) {
      detail::checked_multiply(elements, bytes, kSize);
      detail::checked_multiply(detail::checked_add(reach.high - reach.low, 1, kSize), bytes, kSize);
      byte_offset_ =
          detail::checked_add(byte_offset_, detail::checked_multiply(offset, bytes, kSize), kSize);
      detail::checked_add(byte_offset_, (reach.high + 1) * bytes, kSize);
      if (data_ == nullptr && device_.has_addresses()) {
        detail::fail(TB_ERROR_ARGUMENT, "the data of ", elements, " elements is NULL");
      }
    }
    if (!device_.has_addresses() && (byte_offset_ < 0 || byte_offset_ + reach.low * bytes < 0)) {
      detail::fail(TB_ERROR_SHAPE, "the elements start before their buffer on ", device_);
    }
    // DLPack's offset is unsigned, and a view of reversed memory may start before `data`.
    if (byte_offset_ < 0) data_ = advance(data_, std::exchange(byte_offset_, 0));
  }

  void* data_ = nullptr;
  std::int64_t byte_offset_ = 0;
  Device device_;
  DType dtype_ = DType::kFloat32;
  bool is_const_ = false;
  Layout layout_;
};

/// One line such as "float32 shape (2, 3) strides (3, 1)".
inline std::string to_string(const Blob& blob) {
  std::string text =
      detail::concat(blob.dtype(), " shape ", blob.shape(), " strides ", blob.strides());
  if (blob.layout().is_named()) text += detail::concat(" names ", blob.names());
  if (blob.device().type != kDLCPU) text += detail::concat(" on ", blob.device());
  return text;
}

}  // namespace tblob

#endif
