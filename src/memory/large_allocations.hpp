// The memory of large tensors. Page faults would take most of the time of a kernel that fills a new
// one, so freed allocations are kept for the next tensor of about their size.
#pragma once

#include "platform/platform.hpp"

namespace tblob::core {

/// Below this size the C library's heap reuses memory well enough.
inline constexpr std::int64_t kLargeAllocation = kMiB;
/// From here an allocation starts on a huge page.
inline constexpr std::int64_t kHugeAllocation = 4 * kMiB;
/// Kept allocations stay resident. They are not marked with MADV_FREE, since some Linux kernels
/// then lose later writes to their huge pages. This much holds a 4K image as float32, or two
/// results of 64 MB.
inline constexpr std::int64_t kDefaultReuseLimit = 128 * kMiB;

enum class Contents : std::uint8_t { kAny, kZeros };

/// At least kLargeAllocation bytes that start on a page. Null if there is no memory, even without
/// the kept allocations.
void* take_large_allocation(std::int64_t bytes, Contents contents);

/// `bytes` is what the allocation was taken with.
void give_back_large_allocation(void* allocation, std::int64_t bytes);

/// Bounds the bytes in kept allocations, and frees those that exceed it.
void set_reuse_limit(std::int64_t bytes);

}  // namespace tblob::core
