// What tblob asks of the operating system. posix/ and windows/ each define all of it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace tblob::core {

inline constexpr std::int64_t kKiB = 1024;
inline constexpr std::int64_t kMiB = 1024 * kKiB;
inline constexpr std::int64_t kCacheLine = 64;

/// 2^64 over the golden ratio. A product with it has well mixed upper bits, as a hash needs.
inline constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }
constexpr std::int64_t round_up(std::int64_t a, std::int64_t b) { return ceil_div(a, b) * b; }

/// In bytes. The defaults serve where the system does not tell.
struct CacheSizes {
  std::int64_t per_core = 512 * kKiB;  ///< Level 2.
  std::int64_t shared = 16 * kMiB;     ///< The last level.
  /// The hardware's prefetcher keeps up with a formula on contiguous inputs. Helping it then costs
  /// 5 to 15% on Intel's Skylake, where on AMD's Zen 4 it saves up to 40%. It also follows the
  /// dozens of rows that a transpose reads, which decides the shape of its tiles.
  bool follows_streams = true;

  bool operator==(const CacheSizes&) const = default;
};

CacheSizes read_cache_sizes();

/// The tightest CPU quota on this process's cgroup and its ancestors, in whole CPUs and at least 1.
/// `root` is put before every path that is read.
std::optional<int> cgroup_cpu_quota(const std::string& root = "");

/// How many CPUs the calling thread may run on.
int allowed_cpus();

/// OpenMP's default count of threads, put right where it counts one of several processor groups.
int default_over_groups(int count);

/// The one on which the calling thread runs; -1 if the system does not tell.
int current_cpu();

/// Moves the calling thread to another of its CPUs, where the system allows that.
void leave_current_cpu();

/// Starts a thread that nobody joins. False if the system has no room for one. Unlike std::thread,
/// it calls no operator new, which a host may have replaced.
bool start_thread(void* (*run)(void* argument), void* argument);

/// Has `in_child` run after each fork. False if the system has no room for that.
bool on_fork(void (*in_child)());

/// While it lives, a request to cancel this thread stays pending. Acting on one would unwind
/// through the C ABI, which ends the process.
class NoCancellation {
 public:
  NoCancellation();
  NoCancellation(const NoCancellation&) = delete;
  NoCancellation& operator=(const NoCancellation&) = delete;
  ~NoCancellation();

 private:
  int saved_ = 0;
};

/// Whether a PerThread is never destroyed after the system has killed the process's other threads.
#ifdef _WIN32
inline constexpr bool kEndsThreadsInPeace = false;
#else
inline constexpr bool kEndsThreadsInPeace = true;
#endif

/// A pointer for each thread, which is null until it is set, and destroyed when the thread ends.
/// Unlike a thread_local object, it may be used from the host's destructors.
class PerThread {
 public:
  constexpr explicit PerThread(void (*destroy)(void*)) : destroy_(destroy) {}

  void* get() const;
  /// False if the system has no room for it.
  bool set(void* value);

 private:
  void (*destroy_)(void*);
  std::atomic<std::int64_t> key_{-1};
};

}  // namespace tblob::core
