#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "platform/platform.hpp"

namespace tblob::core {

/// The tables and scratch of one call. A small call fits in the arena itself. Larger ones borrow
/// blocks from a process-wide pool, so that their pages are mapped already and often cached.
class Arena {
 public:
  Arena() {}  // NOLINT(modernize-use-equals-default): would zero the inline buffer
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    if (blocks_ != nullptr) release_blocks();
  }

  /// Uninitialised, and aligned as `T` is.
  template <class T>
  std::span<T> take(std::int64_t count, std::size_t alignment = alignof(T)) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kCacheLine);
    const std::size_t bytes = count * sizeof(T);
    if (std::align(alignment, bytes, next_, left_) == nullptr) add_block(bytes);
    T* items = static_cast<T*>(next_);
    next_ = items + count;
    left_ -= bytes;
    return {items, static_cast<std::size_t>(count)};
  }

  /// Uninitialised bytes that start on a cache line.
  std::byte* take_lines(std::int64_t bytes) { return take<std::byte>(bytes, kCacheLine).data(); }

  /// Frees the pool's idle blocks.
  static void drain_pool();

 private:
  struct Block;

  void add_block(std::size_t bytes);
  void release_blocks();

  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  alignas(kCacheLine) std::array<std::byte, 6 * kKiB> local_;
  void* next_ = local_.data();
  std::size_t left_ = local_.size();
  Block* blocks_ = nullptr;
};

}  // namespace tblob::core
