#pragma once

#include <cstdint>
#include <memory>

#include "memory/large_allocations.hpp"

namespace tblob::core {

/// Keeps memory alive for the tensors and exports that share it. Null for borrowed memory.
using Storage = std::shared_ptr<void>;

/// What JAX asks of a buffer, and one cache line.
inline constexpr std::int64_t kDefaultAlignment = 64;

/// New memory, to which the result points. `alignment` is a power of 2.
Storage allocate_storage(std::int64_t bytes, std::int64_t alignment,
                         Contents contents = Contents::kAny);

/// Whether allocate_storage() did not make it.
bool is_foreign(const Storage& storage);

/// Someone else's memory. The deleter runs only once it has been set, which a caller does after its
/// last step that can fail: a failed import leaves the memory with its owner.
struct ForeignMemory {
  void (*deleter)(void* context) = nullptr;
  void* context = nullptr;
  ForeignMemory* next_waiting = nullptr;

  /// A deleter may release another import, and so on without end. Past a few levels, that one's
  /// deleter waits until the outermost has returned, so that the stack stays short.
  static std::shared_ptr<ForeignMemory> make();
};

}  // namespace tblob::core
