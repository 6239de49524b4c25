#include "memory/large_allocations.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "memory/poison.hpp"
#include "platform/pages.hpp"

namespace tblob::core {
namespace {

/// Sizes are rounded up to this many leading bits, so that an allocation serves tensors that are up
/// to an eighth smaller. The pages beyond a tensor are never touched.
constexpr int kSizeBits = 4;
/// No system maps more, and rounding could overflow.
constexpr std::int64_t kLargestAllocation = std::int64_t{1} << 60;

/// Up to here, zeros go in a kept allocation: clearing one takes a thirtieth of the time of its
/// page faults. Larger ones come as untouched pages, of which a sparse user needs only a few.
constexpr std::int64_t kMostZeroed = 32 * kMiB;

/// An allocation as one word, in which the bits below its page hold its size. 0 is no allocation.
class Kept {
 public:
  explicit Kept(std::uintptr_t word) : word_(word) {}
  Kept(void* allocation, std::int64_t bytes) {
    const int shift =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(bytes))) - kSizeBits;
    word_ = reinterpret_cast<std::uintptr_t>(allocation) | shift << kSizeBits | bytes >> shift;
  }

  std::uintptr_t word() const { return word_; }
  void* allocation() const {
    return reinterpret_cast<void*>(word_ & -kPageBytes);  // NOLINT(performance-no-int-to-ptr)
  }
  std::int64_t bytes() const {
    return static_cast<std::int64_t>(word_ % (1 << kSizeBits) << (word_ % kPageBytes >> kSizeBits));
  }

 private:
  static constexpr std::uintptr_t kPageBytes = 4096;
  std::uintptr_t word_;
};

// A ring, in which each freed allocation takes the place of the oldest. It has no lock, which a
// fork could leave held, and no destructor.
constinit std::array<std::atomic<std::uintptr_t>, 64> ring{};
constinit std::atomic<std::size_t> oldest{0};
constinit std::atomic<std::int64_t> kept_bytes{0};
constinit std::atomic<std::int64_t> reuse_limit{kDefaultReuseLimit};

std::int64_t rounded_size(std::int64_t bytes) {
  return round_up(
      bytes, static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(bytes) >> (kSizeBits - 1)));
}

/// For an allocation that has just left the ring.
void* withdraw(Kept kept) {
  kept_bytes -= kept.bytes();
  return kept.allocation();
}

void unmap_allocation(void* allocation, std::int64_t bytes) {
  unpoison(allocation, bytes);
  unmap_pages(allocation, bytes);
}

void replace(std::size_t slot, std::uintptr_t word) {
  if (const Kept old(ring[slot % ring.size()].exchange(word)); old.word() != 0)
    unmap_allocation(withdraw(old), old.bytes());
}

void shrink_to(std::int64_t bytes) {
  const std::size_t first = oldest;
  for (std::size_t i = 0; i < ring.size() && kept_bytes > bytes; ++i) replace(first + i, 0);
}

/// The newest first, since a cache may still hold it.
void* take_kept(std::int64_t bytes) {
  const std::size_t end = oldest;
  for (std::size_t age = 1; age <= ring.size(); ++age) {
    std::atomic<std::uintptr_t>& slot = ring[(end - age) % ring.size()];
    std::uintptr_t word = slot;
    if (Kept(word).bytes() == bytes && slot.compare_exchange_strong(word, 0))
      return withdraw(Kept(word));
  }
  return nullptr;
}

}  // namespace

void* take_large_allocation(std::int64_t bytes, Contents contents) {
  if (bytes > kLargestAllocation) return nullptr;
  const std::int64_t size = rounded_size(bytes);
  void* allocation = contents == Contents::kAny || size <= kMostZeroed ? take_kept(size) : nullptr;
  const bool is_stale = allocation != nullptr && contents == Contents::kZeros;
  if (allocation == nullptr) allocation = map_pages(size, size >= kHugeAllocation);
  if (allocation == nullptr) {
    shrink_to(0);
    allocation = map_pages(size, size >= kHugeAllocation);
  }
  if (allocation == nullptr) return nullptr;
  unpoison(allocation, bytes);
  poison(static_cast<std::byte*>(allocation) + bytes, size - bytes);
  if (is_stale) std::memset(allocation, 0, bytes);
  return allocation;
}

void give_back_large_allocation(void* allocation, std::int64_t bytes) {
  const std::int64_t size = rounded_size(bytes);
  if (size > reuse_limit) return unmap_allocation(allocation, size);
  poison(allocation, size);
  kept_bytes += size;
  replace(oldest++, Kept(allocation, size).word());
  shrink_to(reuse_limit);
}

void set_reuse_limit(std::int64_t bytes) {
  reuse_limit = bytes;
  shrink_to(bytes);
}

}  // namespace tblob::core
