#include "tensor/tensor.hpp"

#include <cstring>

namespace tblob::core {

void Tensor::settle() {
  constexpr int kShapeBits = 48;
  // By rank: the bits that each extent gets.
  constexpr std::array<std::uint8_t, 7> kExtentBits{0, 48, 24, 16, 12, 9, 8};
  const int rank = ndim();
  const int bits = rank < std::ssize(kExtentBits) ? kExtentBits[rank] : 0;
  std::int64_t count = 1;
  std::uint64_t packed = 0;
  std::uint64_t all_extents = 0;
  bool is_row_major = true;
  for (int axis = rank - 1; axis >= 0; --axis) {
    const std::int64_t extent = shape()[axis];
    is_row_major &= layout().strides[axis] == count;
    count *= extent;
    packed = packed << bits | extent;
    all_extents |= extent;
  }
  count_ = count;
  if (!is_row_major || count == 0) {
    blob_.canonicalize();
    is_row_major = blob_.is_contiguous();
  }
  contiguous_ = is_row_major;

  const auto flag = static_cast<std::uint32_t>(dtype());
  const bool is_complete = is_row_major && all_extents >> bits == 0 && is_computable(dtype());
  static_assert(detail::kDTypes.size() <= 32, "a complete summary has 5 bits for the dtype");
  summary_ = (is_complete ? packed << (64 - kShapeBits) | kComplete : 0) |
             std::uint64_t{flag} << 11 | rank << 4 | (read_only_ ? kReadOnly : 0) |
             (blob_.device().is_host() ? kOnHost : 0);
}

Tensor Tensor::allocate(const Layout& layout, DType dtype, std::int64_t alignment,
                        Contents contents) {
  constexpr const char* kSize = "the tensor's size in bytes";
  // The slowest axis gives the size with the last row's padding, which a pitched tensor owns too.
  std::int64_t elements = layout.count();
  for (int axis = 0; axis < layout.ndim() && elements > 0; ++axis) {
    elements = std::max(elements,
                        detail::checked_multiply(layout.shape[axis], layout.strides[axis], kSize));
  }
  Storage storage = allocate_storage(detail::checked_multiply(elements, itemsize(dtype), kSize),
                                     alignment, contents);
  Blob blob(storage.get(), layout, dtype, Device{kDLCPU, 0});
  return {std::move(blob), std::move(storage)};
}

Tensor Tensor::weak_scalar(DType dtype, const void* value) {
  Tensor scalar = allocate({}, dtype);
  std::memcpy(scalar.data(), value, itemsize(dtype));
  scalar.make_weak();
  return scalar;
}

Tensor Tensor::large_integer(std::span<const std::byte> bytes) {
  Storage storage = allocate_storage(std::ssize(bytes), kDefaultAlignment);
  std::memcpy(storage.get(), bytes.data(), bytes.size());
  Blob blob(storage.get(), Layout{}, DType::kFloat64, Device{kDLCPU, 0});
  Tensor scalar(std::move(blob), std::move(storage));
  scalar.make_weak();
  scalar.summary_ |= kLargeInteger;
  return scalar;
}

void Tensor::make_weak() {
  read_only_ = true;
  weak_ = true;
  summary_ |= kReadOnly | kWeak;
}

}  // namespace tblob::core
