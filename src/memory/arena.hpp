#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "platform/platform.hpp"

namespace tblob::core {

/// Memory for things that end together, such as the tables of a prepared call. Those of a small
/// call fit in the arena itself.
class Arena {
 public:
  Arena() {}  // NOLINT(modernize-use-equals-default): would zero the inline buffer
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Uninitialised, and aligned as `T` is.
  template <class T>
  std::span<T> take(std::int64_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    return {static_cast<T*>(allocate(count * sizeof(T), alignof(T))),
            static_cast<std::size_t>(count)};
  }

  /// Uninitialised bytes that start on a cache line.
  std::byte* take_lines(std::int64_t bytes) {
    return static_cast<std::byte*>(allocate(bytes, kCacheLine));
  }

  template <class T>
  std::span<const T> copy(std::span<const T> items) {
    const std::span<T> copies = take<T>(std::ssize(items));
    std::uninitialized_copy(items.begin(), items.end(), copies.begin());
    return copies;
  }

  /// An object that the arena will destroy.
  template <class T>
  T& make() {
    Cleanup* const cleanup = take<Cleanup>(1).data();
    T* const object = new (allocate(sizeof(T), alignof(T))) T;
    cleanups_ =
        new (cleanup) Cleanup{cleanups_, object, [](void* self) { static_cast<T*>(self)->~T(); }};
    return *object;
  }

  std::int64_t heap_bytes() const { return heap_bytes_; }

 private:
  struct Cleanup {
    Cleanup* previous;
    void* object;
    void (*run)(void* object);
  };

  void* allocate(std::size_t bytes, std::size_t alignment);

  Cleanup* cleanups_ = nullptr;
  std::int64_t heap_bytes_ = 0;
  void* next_ = &local_;
  std::size_t left_ = sizeof(local_);
  std::array<std::byte, 5 * kKiB> local_;  // NOLINT(cppcoreguidelines-pro-type-member-init)
};

}  // namespace tblob::core
