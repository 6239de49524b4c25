#include "tensor/byte_range.hpp"

namespace tblob::core {

void require_addressable(const Blob& blob) {
  if (blob.count() == 0 || !blob.device().has_addresses()) return;
  const auto base = reinterpret_cast<std::uintptr_t>(blob.base());
  const auto [first, end] = byte_range(blob);
  if ((first < 0 && base <= static_cast<std::uintptr_t>(-first)) ||
      UINTPTR_MAX - base < static_cast<std::uintptr_t>(end)) {
    detail::fail(TB_ERROR_OVERFLOW, blob, " leaves the address space");
  }
}

void require_within(const Blob& blob, std::int64_t bytes) {
  if (blob.count() == 0) return;
  if (const auto [first, end] = byte_range(blob); first < 0 || end > bytes) {
    detail::fail(TB_ERROR_SHAPE, blob, " covers bytes ", first, " to ", end, " of a buffer of ",
                 bytes);
  }
}

}  // namespace tblob::core
