#include "platform/platform.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define TBLOB_KNOWS_SINGLE_THREADED
#endif
#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace tblob::core {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

/// Empty if the file cannot be read.
std::string read_file(const std::string& path) {
  const NoCancellation uninterrupted;
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "re"));
  std::string text;
  std::array<char, 256> block{};
  while (file) {
    const std::size_t length = std::fread(block.data(), 1, block.size(), file.get());
    if (length == 0) break;
    text.append(block.data(), length);
  }
  return text;
}

std::int64_t leading_number(const char* text) { return std::strtoll(text, nullptr, 10); }

/// The quota set on one cgroup folder, of either version; 0 if there is none.
double quota_in(const std::string& folder) {
  const std::string limits = read_file(folder + "/cpu.max");
  const std::size_t space = limits.find(' ');
  const bool unified = space != std::string::npos;
  const std::int64_t quota =
      leading_number((unified ? limits : read_file(folder + "/cpu.cfs_quota_us")).c_str());
  const std::int64_t period = leading_number(
      (unified ? limits.substr(space) : read_file(folder + "/cpu.cfs_period_us")).c_str());
  return quota > 0 && period > 0 ? static_cast<double>(quota) / static_cast<double>(period) : 0;
}

}  // namespace

CacheSizes read_cache_sizes() {
  CacheSizes sizes;
#ifdef __x86_64__
  __builtin_cpu_init();
  sizes.follows_streams = !__builtin_cpu_is("amd");
#endif
  // sysfs, because sysconf gives 0 on Arm and the sum over all dies on AMD.
  for (int index = 0; index < 6; ++index) {
    const std::string folder = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    const std::int64_t level = leading_number(read_file(folder + "/level").c_str());
    const std::int64_t bytes = leading_number(read_file(folder + "/size").c_str()) * kKiB;
    if (level == 2 && bytes > 0) sizes.per_core = bytes;
    if (level >= 2 && bytes > 0) sizes.shared = bytes;
  }
  return sizes;
}

int allowed_cpus() {
#ifdef __linux__
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof(set), &set) == 0) return CPU_COUNT(&set);
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

std::optional<int> cgroup_cpu_quota(const std::string& root) {
  std::optional<int> tightest;
  const std::string lines = read_file(root + "/proc/self/cgroup");
  for (std::string_view rest = lines; !rest.empty();) {
    // Each line is "id:controllers:path"; version 2 lists no controllers.
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string_view::npos) continue;
    const std::string controllers(line.substr(first + 1, second - first - 1));
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    const std::string mount =
        root + (controllers.empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    // A container often sees its own cgroup at the mount's root, which the walk upward reaches.
    for (std::string path(line.substr(second + 1));; path.resize(path.rfind('/'))) {
      if (const double quota = quota_in(mount + path); quota > 0) {
        const int cpus = static_cast<int>(std::clamp(quota, 1.0, 1e6));
        tightest = std::min(cpus, tightest.value_or(cpus));
      }
      if (path.find('/') == std::string::npos) break;
    }
  }
  return tightest;
}

#ifdef __x86_64__

bool cpu_has_avx2() {
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2") && __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 &&
         (ecx & bit_F16C) != 0;
}

bool cpu_has_avx512() {
  return cpu_has_avx2() && __builtin_cpu_supports("avx512f") &&
         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
}

bool cpu_has_avx512_vbmi() {
  return cpu_has_avx512() && __builtin_cpu_supports("avx512vbmi") &&
         __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni") &&
         __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("avx512vpopcntdq") &&
         __builtin_cpu_supports("gfni");
}
#else

bool cpu_has_avx2() { return false; }
bool cpu_has_avx512() { return false; }
bool cpu_has_avx512_vbmi() { return false; }

#endif

#if defined(__unix__) || defined(__APPLE__)

void on_fork(void (*before)(), void (*in_child)()) { pthread_atfork(before, nullptr, in_child); }
NoCancellation::NoCancellation() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved_); }
NoCancellation::~NoCancellation() { pthread_setcancelstate(saved_, &saved_); }

#else

void on_fork(void (* /*before*/)(), void (* /*in_child*/)()) {}
NoCancellation::NoCancellation() = default;
NoCancellation::~NoCancellation() = default;

#endif

void* PerThread::get() const {
  const std::int64_t key = key_.load(std::memory_order_acquire);
  return key < 0 ? nullptr : pthread_getspecific(static_cast<pthread_key_t>(key));
}

// Without a lock, which a fork could leave held: of threads that come at once, one's key is kept.
bool PerThread::set(void* value) {
  if (std::int64_t none = -1; key_.load() == none) {
    pthread_key_t key{};
    if (pthread_key_create(&key, destroy_) != 0) return false;
    if (!key_.compare_exchange_strong(none, key)) pthread_key_delete(key);
  }
  return pthread_setspecific(static_cast<pthread_key_t>(key_.load()), value) == 0;
}

bool may_have_threads() {
#ifdef TBLOB_KNOWS_SINGLE_THREADED
  return __libc_single_threaded == 0;
#else
  return true;
#endif
}

}  // namespace tblob::core
