#include "tensor/storage.hpp"

#include <algorithm>
#include <new>

#include "platform/platform.hpp"
#include "tblob/error.hpp"

namespace tblob::core {
namespace {

constexpr std::int64_t kHugePage = 2 * kMiB;
/// From here, aligning to a huge page wastes at most a third of the address range.
constexpr std::int64_t kHugePagesFrom = 2 * kHugePage;

struct Free {
  void operator()(void* block) const { ::operator delete(block); }
};

}  // namespace

Storage allocate_storage(std::int64_t bytes, std::int64_t alignment) {
  const bool huge = bytes >= kHugePagesFrom;
  alignment = std::max(alignment, huge ? kHugePage : kDefaultAlignment);
  // Aligned by hand: glibc's aligned allocation bypasses its per-thread cache, and is far slower.
  auto space = static_cast<std::size_t>(detail::checked_add(bytes, alignment, "the allocation"));
  void* data = ::operator new(space, std::nothrow);
  if (data == nullptr) detail::fail(TB_ERROR_MEMORY, "cannot allocate ", bytes, " bytes");
  const Storage block(data, Free());
  std::align(alignment, bytes, data, space);
  if (huge) advise_huge_pages(data, bytes);
  return {block, data};
}

}  // namespace tblob::core
