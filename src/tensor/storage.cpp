#include "tensor/storage.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "platform/platform.hpp"
#include "tblob/error.hpp"

namespace tblob::core {
namespace {

/// Ordinary nesting stays below this, and so keeps the order of its deleters.
constexpr int kDeepestDeleter = 8;

/// Lies on the stack of a thread's outermost deleter.
struct Deletion {
  int depth = 0;
  ForeignMemory* waiting = nullptr;

  void run(ForeignMemory* owned) {
    if (depth == kDeepestDeleter) {
      owned->next_waiting = std::exchange(waiting, owned);
      return;
    }
    const std::unique_ptr<ForeignMemory> memory(owned);
    ++depth;
    if (memory->deleter != nullptr) memory->deleter(memory->context);
    --depth;
  }
};

constinit PerThread deletions(nullptr);

void give_back(ForeignMemory* memory) {
  if (void* const outer = deletions.get()) return static_cast<Deletion*>(outer)->run(memory);
  Deletion deletion{.waiting = memory};
  deletions.set(&deletion);
  while (deletion.waiting != nullptr)
    deletion.run(std::exchange(deletion.waiting, deletion.waiting->next_waiting));
  deletions.set(nullptr);
}

}  // namespace

std::shared_ptr<ForeignMemory> ForeignMemory::make() { return {new ForeignMemory, give_back}; }

bool is_foreign(const Storage& storage) {
  return storage.use_count() == 0 || std::get_deleter<decltype(&give_back)>(storage) != nullptr;
}

Storage allocate_storage(std::int64_t bytes, std::int64_t alignment, Contents contents) {
  constexpr std::int64_t kLeastPage = 4 * kKiB;
  const bool is_large = bytes >= kLargeAllocation;
  alignment = std::max(alignment, kDefaultAlignment);
  // Aligned by hand: glibc's aligned allocation bypasses its per-thread cache, and is far slower.
  const std::int64_t padded = is_large && alignment <= kLeastPage
                                  ? bytes
                                  : detail::checked_add(bytes, alignment, "the allocation");
  void* data =
      is_large ? take_large_allocation(padded, contents) : ::operator new(padded, std::nothrow);
  if (data == nullptr) detail::fail(TB_ERROR_MEMORY, "cannot allocate ", bytes, " bytes");
  const Storage block(data, [=](void* start) {
    is_large ? give_back_large_allocation(start, padded) : ::operator delete(start);
  });
  auto space = static_cast<std::size_t>(padded);
  std::align(alignment, bytes, data, space);
  if (!is_large && contents == Contents::kZeros) std::memset(data, 0, bytes);
  return {block, data};
}

}  // namespace tblob::core
