// Counts the CPUs of machines that are larger than any at hand. This program stands in for the
// system's calls that tell them.
#include <cstdio>

#include "platform/platform.hpp"

namespace {

int failures = 0;

void expect(const char* what, int got, int wanted) {
  if (got == wanted) return;
  std::printf("%s: %d CPUs, and not %d\n", what, got, wanted);
  ++failures;
}

}  // namespace

#ifdef _WIN32

#include <windows.h>

namespace {

// Two groups, of 64 and 32 processors.
DWORD_PTR mask = ~DWORD_PTR{0};
USHORT groups = 2;

BOOL WINAPI get_mask(HANDLE /*process*/, DWORD_PTR* own, DWORD_PTR* all) {
  *own = mask;
  *all = ~DWORD_PTR{0};
  return TRUE;
}

BOOL WINAPI get_groups(HANDLE /*process*/, USHORT* count, USHORT* numbers) {
  for (*count = 0; *count < groups; ++*count) numbers[*count] = *count;
  return TRUE;
}

DWORD WINAPI count_in_group(WORD group) { return group == 0 ? 64 : 32; }

}  // namespace

// Calls into a DLL go through pointers with these names.
extern "C" {
auto* __imp_GetProcessAffinityMask = get_mask;
auto* __imp_GetProcessGroupAffinity = get_groups;
auto* __imp_GetActiveProcessorCount = count_in_group;
}

int main() {
  using namespace tblob::core;
  expect("all groups", allowed_cpus(), 96);
  expect("OpenMP's default", default_over_groups(64), 96);
  expect("a count that the host has set", default_over_groups(8), 8);
  groups = 1;
  expect("one group", allowed_cpus(), 64);
  mask = 0b1011;
  expect("pinned", allowed_cpus(), 3);
  return failures;
}

#else

#include <sched.h>

#include <cerrno>

// A machine of 4,096 CPUs, on which this thread is pinned to three.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int sched_getaffinity(pid_t /*thread*/, std::size_t bytes, cpu_set_t* set) noexcept {
  if (bytes < CPU_ALLOC_SIZE(4096)) {
    errno = EINVAL;
    return -1;
  }
  CPU_ZERO_S(bytes, set);
  for (int cpu = 1000; cpu <= 4000; cpu += 1500) CPU_SET_S(cpu, bytes, set);
  return 0;
}

int main() {
  expect("pinned", tblob::core::allowed_cpus(), 3);
  return failures;
}

#endif
