#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "tblob/blob.hpp"
#include "tensor/storage.hpp"

namespace tblob::core {

using detail::concat;
using detail::fail;
using detail::SmallVector;

/// A descriptor that shares in the ownership of its memory. Its strides are canonical.
class Tensor {
 public:
  Tensor(Blob blob, Storage storage, bool read_only = false)
      : blob_(std::move(blob)), storage_(std::move(storage)), read_only_(read_only) {
    settle();
  }

  /// The same with the descriptor that `make` returns, which is built in place.
  template <std::invocable Make>
  Tensor(const Make& make, Storage storage, bool read_only)
      : blob_(make()), storage_(std::move(storage)), read_only_(read_only) {
    settle();
  }

  /// New CPU memory for a layout whose strides are not negative.
  static Tensor allocate(const Layout& layout, DType dtype,
                         std::int64_t alignment = kDefaultAlignment,
                         Contents contents = Contents::kAny);
  /// A read-only scalar that promotes as a Python number does.
  static Tensor weak_scalar(DType dtype, const void* value);

  /// A weak integer beyond 64 bits. Its one element is the nearest float64, and the rest of `bytes`
  /// is for call/formula.hpp.
  static Tensor large_integer(std::span<const std::byte> bytes);

  const Blob& blob() const { return blob_; }
  const Layout& layout() const { return blob_.layout(); }
  const Shape& shape() const { return blob_.shape(); }
  int ndim() const { return blob_.ndim(); }
  DType dtype() const { return blob_.dtype(); }
  std::int64_t count() const { return count_; }
  std::byte* data() const { return static_cast<std::byte*>(blob_.data()); }
  const Storage& storage() const { return storage_; }
  bool is_contiguous() const { return contiguous_; }
  bool is_read_only() const { return read_only_; }
  /// It came in DLPack's legacy struct, which cannot say whether it may be written.
  bool is_unflagged() const { return unflagged_; }
  void set_unflagged() { unflagged_ = true; }
  bool is_weak() const { return weak_; }
  bool is_large_integer() const { return (summary_ & kLargeInteger) == kLargeInteger; }
  /// The first element's address, or a meaningless number on a device that has none.
  std::uintptr_t address() const {
    return reinterpret_cast<std::uintptr_t>(blob_.base()) + blob_.byte_offset();
  }

  /// The dtype, the rank and the flags as one number, so that calls can be compared quickly. Where
  /// it is complete, as for most contiguous tensors, it also holds the shape and implies the
  /// strides.
  std::uint64_t summary() const { return summary_; }
  bool is_summary_complete() const { return (summary_ & kComplete) != 0; }

  /// Another descriptor of the same memory.
  Tensor view(Blob blob) const {
    Tensor result(std::move(blob), storage_, read_only_);
    result.unflagged_ = unflagged_;
    return result;
  }
  Tensor view(Layout layout) const { return view(blob_.view(std::move(layout))); }
  /// The view whose layout `derive`, one of the layout functions, makes of this one's.
  template <class Derive>
  Tensor derive_view(const Derive& derive) const {
    return {*this, derive};
  }

 private:
  static constexpr std::uint64_t kComplete = 1;
  static constexpr std::uint64_t kOnHost = 2;
  static constexpr std::uint64_t kReadOnly = 4;
  static constexpr std::uint64_t kWeak = 8;
  static constexpr std::uint64_t kLargeInteger = 0x7F << 4;  ///< A rank that nothing has.

  // Builds the descriptor in place, because each move of a layout shows in the time of a view.
  template <class Derive>
  Tensor(const Tensor& parent, const Derive& derive)
      : blob_(parent.blob_, derive),
        storage_(parent.storage_),
        read_only_(parent.read_only_),
        unflagged_(parent.unflagged_) {
    settle();
  }

  void settle();
  void make_weak();

  Blob blob_;
  Storage storage_;
  std::int64_t count_ = 0;
  std::uint64_t summary_ = 0;
  bool contiguous_ = false;
  bool read_only_;
  bool unflagged_ = false;
  bool weak_ = false;
};

using Tensors = std::span<const Tensor* const>;
using TensorList = SmallVector<const Tensor*, 8>;

inline Tensor unnamed(const Tensor& tensor) {
  return tensor.layout().is_named() ? tensor.view(with_names(tensor.layout(), {})) : tensor;
}

/// Throws unless the CPU can read the tensor.
inline void require_host(const Tensor& tensor) {
  if (!tensor.blob().device().is_host()) {
    fail(TB_ERROR_DEVICE, "the CPU cannot read memory on ", tensor.blob().device());
  }
}

}  // namespace tblob::core
