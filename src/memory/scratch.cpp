#include "memory/scratch.hpp"

#include <algorithm>
#include <atomic>
#include <new>

namespace tblob::core {
namespace {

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

void Scratch::Blocks::take(int count, std::int64_t least_bytes) {
  bytes = std::max(least_bytes, kPooledBytes);
  list.resize(count, nullptr);
  for (std::byte*& block : list) {
    void* memory = bytes == kPooledBytes ? take_from_pool() : nullptr;
    if (memory == nullptr) memory = ::operator new(bytes, std::align_val_t(kCacheLine));
    block = static_cast<std::byte*>(memory);
    poison(block, bytes);
  }
}

// In the same order, so that the next run gives each thread the block that its cache holds.
void Scratch::Blocks::give_back() {
  for (std::byte* const block : list) {
    if (block != nullptr && (bytes != kPooledBytes || !give_to_pool(block))) free_block(block);
  }
}

void Scratch::drain_pool() {
  while (void* block = take_from_pool()) free_block(block);
}

}  // namespace tblob::core
