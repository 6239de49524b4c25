#include "reference/guard_pages.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace tblob::reference {

#ifdef _WIN32

GuardedPages map_between_guards(std::size_t bytes) {
  constexpr std::size_t kPage = 4096;
  bytes = (bytes + kPage - 1) / kPage * kPage;
  void* const start = VirtualAlloc(nullptr, bytes + 2 * kPage, MEM_RESERVE, PAGE_NOACCESS);
  std::byte* const inner = static_cast<std::byte*>(start) + kPage;
  if (start == nullptr || VirtualAlloc(inner, bytes, MEM_COMMIT, PAGE_READWRITE) == nullptr)
    throw std::bad_alloc();
  return {{start, [](void* mapped) { VirtualFree(mapped, 0, MEM_RELEASE); }}, {inner, bytes}};
}

#else

GuardedPages map_between_guards(std::size_t bytes) {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  bytes = (bytes + page - 1) / page * page;
  const std::size_t length = bytes + 2 * page;
  void* const start = mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  std::byte* const inner = static_cast<std::byte*>(start) + page;
  if (mprotect(inner, bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  return {{start, [length](void* mapped) { munmap(mapped, length); }}, {inner, bytes}};
}

#endif

}  // namespace tblob::reference
