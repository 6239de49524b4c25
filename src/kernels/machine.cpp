#include "kernels/machine.hpp"

#include <cstdlib>
#include <string_view>

namespace tblob::core {

// The sources in simd/ are compiled once into each of these namespaces.
namespace baseline {
const Kernels& table();
}
namespace avx2 {
const Kernels& table();
}
namespace avx512 {
const Kernels& table();
}

std::span<const Kernels* const> supported_kernels() {
  // Trivially destructible, so that kernels still run from the host's exit handlers.
  static std::array<const Kernels*, 3> tables{};
  static const std::size_t count = [] {
    std::size_t found = 0;
    tables[found++] = &baseline::table();
#ifdef TBLOB_HAS_avx2
    if (cpu_has_avx2()) tables[found++] = &avx2::table();
#endif
#ifdef TBLOB_HAS_avx512
    if (cpu_has_avx512()) tables[found++] = &avx512::table();
#endif
    return found;
  }();
  return {tables.data(), count};
}

Machine& machine() {
  static Machine detected = [] {
    const char* setting = std::getenv("TBLOB_ISA");  // NOLINT(concurrency-mt-unsafe): read once
    const std::string_view wanted = setting != nullptr ? setting : "";
    const std::span<const Kernels* const> tables = supported_kernels();
    Machine result{wanted == "baseline" ? tables.front() : tables.back(), read_cache_sizes()};
    for (const Kernels* table : tables) {
      if (table->isa == wanted) result.kernels = table;
    }
    return result;
  }();
  return detected;
}

}  // namespace tblob::core
