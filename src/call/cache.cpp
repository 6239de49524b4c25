#include "call/cache.hpp"

#include <cstdlib>
#include <new>

namespace tblob::core {
namespace {

/// Of the tables that do not fit in their slots, which large transposes and long formulas have.
constexpr std::int64_t kMostHeapBytes = kMiB;

void destroy(void* cache) {
  static_cast<CallCache*>(cache)->~CallCache();
  std::free(cache);
}

constinit PerThread caches(destroy);

}  // namespace

CallCache& CallCache::of_this_thread() {
  if (void* const cache = caches.get()) return *static_cast<CallCache*>(cache);
  // From malloc, so that a host's own operator new is not called while a thread ends.
  void* const memory = std::malloc(sizeof(CallCache));
  if (memory == nullptr || !caches.set(memory)) {
    std::free(memory);
    throw std::bad_alloc();
  }
  return *new (memory) CallCache;
}

CallSlot& CallCache::make_room(const CallKey& key) {
  if (hashes_[newest_] != 0) count_heap(newest_, slot(newest_).heap_bytes());
  for (std::size_t i = 0; i < kSlots && all_heap_bytes_ > kMostHeapBytes; ++i) {
    if (const std::size_t old = (newest_ + 1 + i) % kSlots; heap_bytes_[old] > 0) empty(old);
  }
  const std::size_t first = first_way(key);
  const std::size_t i = newest_ = first + turns_[first / kWays]++ % kWays;
  if (std::exchange(hashes_[i], key.hash()) == 0) new (slots_[i].data()) CallSlot;
  return slot(i);
}

void CallCache::count_heap(std::size_t i, std::int64_t bytes) {
  all_heap_bytes_ += bytes - std::exchange(heap_bytes_[i], bytes);
}

void CallCache::empty(std::size_t i) {
  count_heap(i, 0);
  if (std::exchange(hashes_[i], 0) != 0) slot(i).~CallSlot();
}

void CallCache::clear() {
  for (std::size_t i = 0; i < kSlots; ++i) empty(i);
  spare.reset();
}

}  // namespace tblob::core
