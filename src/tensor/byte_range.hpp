// Where a descriptor's elements lie, and the checks on that.
#pragma once

#include "tblob/blob.hpp"

namespace tblob::core {

/// From the lowest element's first byte to the end of the highest one, counted from Blob::base().
struct ByteRange {
  std::int64_t first;
  std::int64_t end;
};

/// For a blob that is not empty. Its own checks rule out overflow.
inline ByteRange byte_range(const Blob& blob) {
  const Reach reach = blob.layout().reach();
  return {blob.byte_offset() + reach.low * blob.itemsize(),
          blob.byte_offset() + (reach.high + 1) * blob.itemsize()};
}

/// Throws if a caller's descriptor has elements at or below address 0, or past the last address.
void require_addressable(const Blob& blob);

/// Throws unless every element lies in the `bytes` that follow Blob::base().
void require_within(const Blob& blob, std::int64_t bytes);

}  // namespace tblob::core
