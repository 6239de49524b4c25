// platform.hpp and pages.hpp, on Windows.
#include <pthread.h>
#include <windows.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "platform/cpu.hpp"
#include "platform/pages.hpp"
#include "platform/platform.hpp"

namespace tblob::core {
namespace {

// OpenMP's threads and the destructors of PerThread outlive a FreeLibrary, and would run on in
// unmapped code.
[[maybe_unused]] const bool kIsPinned = [] {
  HMODULE module = nullptr;
  return GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                            reinterpret_cast<const char*>(&kIsPinned), &module) != 0;
}();

/// The process's CPUs within its primary group, which has at most 64; 0 if Windows does not tell.
int cpus_in_primary_group() {
  DWORD_PTR own = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  return std::popcount(own);
}

}  // namespace

// Large pages need a privilege that ordinary programs lack.
void* map_pages(std::size_t bytes, bool /*huge*/) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void unmap_pages(void* start, std::size_t /*bytes*/) { VirtualFree(start, 0, MEM_RELEASE); }

CacheSizes read_cache_sizes() {
  CacheSizes sizes;
  sizes.follows_streams = !cpu_is_like_amd();
  DWORD bytes = 0;
  GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> entries(
      bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
  if (GetLogicalProcessorInformation(entries.data(), &bytes) == 0) return sizes;
  int last_level = 1;
  for (const auto& entry : entries) {
    if (entry.Relationship != RelationCache || entry.Cache.Size == 0) continue;
    if (entry.Cache.Level == 2) sizes.per_core = entry.Cache.Size;
    if (entry.Cache.Level > last_level) {
      last_level = entry.Cache.Level;
      sizes.shared = entry.Cache.Size;
    }
  }
  return sizes;
}

std::optional<int> cgroup_cpu_quota(const std::string& /*root*/) { return std::nullopt; }

// A new thread takes the affinity of the process here, and not that of the thread that starts it.
// From Windows 11 on, a process spans all groups unless it has been pinned.
int allowed_cpus() {
  std::array<USHORT, 64> groups{};
  auto count = static_cast<USHORT>(groups.size());
  if (GetProcessGroupAffinity(GetCurrentProcess(), &count, groups.data()) == 0 || count < 2)
    return std::max(cpus_in_primary_group(), 1);
  int cpus = 0;
  for (int i = 0; i < count; ++i) cpus += static_cast<int>(GetActiveProcessorCount(groups[i]));
  return cpus;
}

int default_over_groups(int count) {
  // Each parallel call comes here, so the system is asked once.
  static const int kInOneGroup = cpus_in_primary_group();
  static const int kInAllGroups = allowed_cpus();
  return count == kInOneGroup ? kInAllGroups : count;
}

int current_cpu() {
  PROCESSOR_NUMBER number{};
  GetCurrentProcessorNumberEx(&number);
  return number.Group * MAXIMUM_PROC_PER_GROUP + number.Number;
}

// Windows wakes a thread on an idle processor if there is one.
void leave_current_cpu() {}

// Through MinGW's pthreads, whose destructors end an OpenMP pool with its thread.
bool start_thread(void* (*run)(void* argument), void* argument) {
  pthread_t thread{};
  return pthread_create(&thread, nullptr, run, argument) == 0 && pthread_detach(thread) == 0;
}

// Windows has neither forks nor cancellation.
bool on_fork(void (* /*in_child*/)()) { return true; }
NoCancellation::NoCancellation() = default;
NoCancellation::~NoCancellation() { static_cast<void>(saved_); }

// Fiber-local storage, since only that has destructors.
void* PerThread::get() const {
  const std::int64_t key = key_.load(std::memory_order_acquire);
  return key < 0 ? nullptr : FlsGetValue(static_cast<DWORD>(key));
}

bool PerThread::set(void* value) {
  if (std::int64_t none = -1; key_.load() == none) {
    const DWORD key = FlsAlloc(destroy_);
    if (key == FLS_OUT_OF_INDEXES) return false;
    if (!key_.compare_exchange_strong(none, key)) FlsFree(key);
  }
  return FlsSetValue(static_cast<DWORD>(key_.load()), value) != 0;
}

}  // namespace tblob::core
