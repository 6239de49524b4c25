#include "tensor/storage.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "tblob/error.hpp"

namespace tblob::core {

Storage allocate_storage(std::int64_t bytes, std::int64_t alignment, Contents contents) {
  constexpr std::int64_t kLeastPage = 4 * kKiB;
  const bool is_large = bytes >= kLargeBlock;
  alignment = std::max(alignment, kDefaultAlignment);
  // Aligned by hand: glibc's aligned allocation bypasses its per-thread cache, and is far slower.
  const std::int64_t padded = is_large && alignment <= kLeastPage
                                  ? bytes
                                  : detail::checked_add(bytes, alignment, "the allocation");
  void* data = is_large ? take_large_block(padded, contents) : ::operator new(padded, std::nothrow);
  if (data == nullptr) detail::fail(TB_ERROR_MEMORY, "cannot allocate ", bytes, " bytes");
  const Storage block(data, [=](void* start) {
    is_large ? give_back_large_block(start, padded) : ::operator delete(start);
  });
  auto space = static_cast<std::size_t>(padded);
  std::align(alignment, bytes, data, space);
  if (!is_large && contents == Contents::kZeros) std::memset(data, 0, bytes);
  return {block, data};
}

}  // namespace tblob::core
