#include "memory/arena.hpp"

#include <new>

#include "memory/poison.hpp"

namespace tblob::core {
namespace {

constexpr std::size_t kLeastBlock = 8 * kKiB;

}  // namespace

Arena::~Arena() {
  // Newest first, so that a block is freed after the objects in it.
  while (cleanups_ != nullptr) {
    const Cleanup cleanup = *std::exchange(cleanups_, cleanups_->previous);
    cleanup.run(cleanup.object);
  }
  unpoison(local_.data(), local_.size());
}

void* Arena::allocate(std::size_t bytes, std::size_t alignment) {
  const std::size_t with_gap = bytes + kPoisonedGap;
  if (std::align(alignment, with_gap, next_, left_) == nullptr) {
    const std::size_t size = std::max(with_gap + alignment, kLeastBlock);
    void* const block = ::operator new(sizeof(Cleanup) + size);
    cleanups_ = new (block) Cleanup{cleanups_, block, [](void* self) { ::operator delete(self); }};
    heap_bytes_ += static_cast<std::int64_t>(size);
    next_ = cleanups_ + 1;
    left_ = size;
    std::align(alignment, with_gap, next_, left_);
  }
  auto* const start = static_cast<std::byte*>(next_);
  poison(start + bytes, kPoisonedGap);
  next_ = start + with_gap;
  left_ -= with_gap;
  return start;
}

}  // namespace tblob::core
