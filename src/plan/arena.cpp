#include "plan/arena.hpp"

#include <algorithm>
#include <atomic>
#include <new>
#include <utility>

namespace tblob::core {

struct alignas(kCacheLine) Arena::Block {
  Block* previous;
  std::size_t bytes;
};

namespace {

/// Room for the scratch of a thread or two. Pages that are never touched cost nothing.
constexpr std::size_t kPooledBytes = kMiB;

/// Without a lock, which a fork could leave held, and without a destructor.
std::array<std::atomic<void*>, 64> pool;

void free_block(void* block) { ::operator delete(block, std::align_val_t(kCacheLine)); }

void* take_from_pool() {
  for (std::atomic<void*>& slot : pool) {
    if (slot.load(std::memory_order_relaxed) == nullptr) continue;
    if (void* block = slot.exchange(nullptr, std::memory_order_acquire)) return block;
  }
  return nullptr;
}

bool give_to_pool(void* block) {
  return std::any_of(pool.begin(), pool.end(), [&](std::atomic<void*>& slot) {
    void* empty = nullptr;
    return slot.load(std::memory_order_relaxed) == nullptr &&
           slot.compare_exchange_strong(empty, block, std::memory_order_release);
  });
}

}  // namespace

void Arena::add_block(std::size_t bytes) {
  bytes = std::max(bytes, kPooledBytes);
  void* memory = bytes == kPooledBytes ? take_from_pool() : nullptr;
  if (memory == nullptr)
    memory = ::operator new(sizeof(Block) + bytes, std::align_val_t(kCacheLine));
  blocks_ = new (memory) Block{blocks_, bytes};
  next_ = blocks_ + 1;
  left_ = bytes;
}

void Arena::release_blocks() {
  // Oldest first, so that the next call gives each thread the block that its cache holds.
  Block* oldest = nullptr;
  while (blocks_ != nullptr)
    oldest = std::exchange(blocks_, std::exchange(blocks_->previous, oldest));
  while (oldest != nullptr) {
    Block* block = std::exchange(oldest, oldest->previous);
    if (block->bytes != kPooledBytes || !give_to_pool(block)) free_block(block);
  }
}

void Arena::drain_pool() {
  while (void* block = take_from_pool()) free_block(block);
}

}  // namespace tblob::core
