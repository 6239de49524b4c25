#include "platform/pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace tblob::core {

void* map_pages(std::size_t bytes, bool huge) {
  // Only a range that starts on a huge page gets them, so more is mapped and then trimmed.
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t mapped = bytes + (huge ? kHugePage : 0);
  void* const first =
      mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (first == MAP_FAILED) return nullptr;
  if (!huge) return first;
  void* start = first;
  std::size_t left = mapped;
  std::align(kHugePage, bytes, start, left);
  if (left < mapped) munmap(first, mapped - left);
  munmap(static_cast<std::byte*>(start) + bytes, left - bytes);
#ifdef MADV_HUGEPAGE
  madvise(start, bytes, MADV_HUGEPAGE);
#endif
  return start;
}

void unmap_pages(void* start, std::size_t bytes) { munmap(start, bytes); }

}  // namespace tblob::core
