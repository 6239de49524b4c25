#include "kernels/machine.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <string_view>

#include "platform/cpu.hpp"

namespace tblob::core {

// The sources in simd/ are compiled once into each of these namespaces.
namespace baseline {
void fill_table(Kernels& kernels);
}
namespace avx2 {
void fill_table(Kernels& kernels);
}
namespace avx512 {
void fill_table(Kernels& kernels);
}
namespace avx512_vbmi {
void add_shuffle(Kernels& kernels);
}

namespace {

// None has a constructor or a destructor, so kernels run from the host's own too.
constinit std::array<Kernels, 3> tables;
constinit std::array<const Kernels*, 3> supported{};
constinit std::size_t supported_count = 0;

void fill_tables() {
  supported_count = 0;
  const auto add = [](void (*fill)(Kernels&)) {
    fill(tables[supported_count]);
    supported[supported_count] = &tables[supported_count];
    ++supported_count;
  };
  add(baseline::fill_table);
#ifdef TBLOB_HAS_avx2
  if (cpu_has_avx2()) add(avx2::fill_table);
#endif
#ifdef TBLOB_HAS_avx512
  if (cpu_has_avx512()) add(avx512::fill_table);
  if (cpu_has_avx512_vbmi()) avx512_vbmi::add_shuffle(tables[supported_count - 1]);
#endif
}

const Kernels* choose_table() {
  const char* setting = std::getenv("TBLOB_ISA");  // NOLINT(concurrency-mt-unsafe): read once
  const std::string_view wanted = setting != nullptr ? setting : "";
  std::size_t chosen = 0;
  while (wanted != "baseline" && wanted != supported[chosen]->isa && chosen + 1 < supported_count)
    ++chosen;
  return supported[chosen];
}

}  // namespace

constinit std::atomic<bool> detection::is_done{false};
constinit Machine detection::result{};

// Not a function's static: a child that is forked while another thread sets that up waits for it
// for ever, whereas glibc's call_once starts afresh there.
void detection::run() {
  static constinit std::once_flag once;
  const CacheSizes caches = read_cache_sizes();  // may throw, which not every call_once survives
  std::call_once(once, [&] {
    fill_tables();
    result = {choose_table(), caches};
  });
  is_done.store(true, std::memory_order_release);
}

std::span<const Kernels* const> supported_kernels() {
  machine();
  return {supported.data(), supported_count};
}

}  // namespace tblob::core
