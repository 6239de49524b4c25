// The working memory of one run. Its size is known when a call is prepared, so that a run takes all
// of it before its first write, and nothing can fail after that.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "memory/poison.hpp"
#include "platform/platform.hpp"
#include "tblob/detail/small_vector.hpp"

namespace tblob::core {

/// A piece of one thread's scratch.
struct Region {
  std::int64_t offset = 0;
  std::int64_t bytes = 0;

  /// Only what has been opened may be touched, which AddressSanitizer checks.
  std::byte* open(std::byte* scratch) const {
    unpoison(scratch + offset, bytes);
    return scratch + offset;
  }
};

/// Hands out regions that start on cache lines.
struct ScratchLayout {
  std::int64_t bytes = 0;

  Region add(std::int64_t size) {
    const Region region{bytes, size};
    if (size > 0) bytes += round_up(size + kPoisonedGap, kCacheLine);
    return region;
  }
};

/// A block for each thread. A small one is part of this object. Larger ones come from a
/// process-wide pool, so that their pages are mapped already and often cached.
class Scratch {
 public:
  /// Room for nearly any thread's scratch. Pages that are never touched cost nothing.
  static constexpr std::int64_t kPooledBytes = kMiB;

  Scratch(int threads, std::int64_t bytes_each) {
    if (threads * bytes_each > std::ssize(local_)) {
      blocks_.take(threads, bytes_each);
    } else {
      local_step_ = bytes_each;
      poison(local_.data(), local_.size());
    }
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { unpoison(local_.data(), local_.size()); }

  std::byte* of_thread(int thread) {
    return blocks_.list.empty() ? local_.data() + thread * local_step_ : blocks_.list[thread];
  }

  /// Frees the pool's idle blocks.
  static void drain_pool();

 private:
  struct Blocks {
    ~Blocks() {
      if (!list.empty()) give_back();
    }
    void take(int count, std::int64_t least_bytes);
    void give_back();

    detail::SmallVector<std::byte*, 8> list;
    std::int64_t bytes = 0;
  };

  Blocks blocks_;
  std::int64_t local_step_ = 0;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  alignas(kCacheLine) std::array<std::byte, 6 * kKiB> local_;
};

}  // namespace tblob::core
