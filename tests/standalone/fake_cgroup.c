/* Preloaded into a host, this shows it a cgroup with a quota of 3.5 CPUs. Making a real one needs
 * privileges, and would change the machine. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
FILE* fopen(const char* path, const char* mode) {
  static char membership[] = "0::/job\n";
  static char quota[] = "350000 100000\n";
  if (strcmp(path, "/proc/self/cgroup") == 0) return fmemopen(membership, strlen(membership), "r");
  if (strcmp(path, "/sys/fs/cgroup/job/cpu.max") == 0) return fmemopen(quota, strlen(quota), "r");
  FILE* (*next)(const char*, const char*) = NULL;
  *(void**)&next = dlsym(RTLD_NEXT, "fopen");
  return next(path, mode);
}
