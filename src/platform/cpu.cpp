#include "platform/cpu.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace tblob::core {

#ifdef __x86_64__

// From CPUID itself: GCC 12's __builtin_cpu_supports knows no features of Hygon's and Zhaoxin's.
namespace {

struct Leaf {
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;

  /// All 0 if the processor lacks it.
  explicit Leaf(unsigned number) { __get_cpuid_count(number, 0, &eax, &ebx, &ecx, &edx); }
};

bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/// Whether the operating system saves these bits of XCR0's state. The processor has OSXSAVE.
bool system_saves(unsigned state) {
  unsigned low = 0;
  unsigned high = 0;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return has_all(low, state);
}

constexpr unsigned kYmmState = 0x06;
constexpr unsigned kZmmState = 0xE6;

}  // namespace

bool cpu_has_avx2() {
  return has_all(Leaf(1).ecx, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT |
                                  bit_FMA | bit_F16C | bit_AVX | bit_OSXSAVE) &&
         has_all(Leaf(7).ebx, bit_AVX2 | bit_BMI | bit_BMI2) && system_saves(kYmmState);
}

bool cpu_has_avx512() {
  return cpu_has_avx2() && system_saves(kZmmState) &&
         has_all(Leaf(7).ebx,
                 bit_AVX512F | bit_AVX512CD | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW);
}

bool cpu_has_avx512_vbmi() {
  return cpu_has_avx512() &&
         has_all(Leaf(7).ecx, bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VNNI | bit_AVX512BITALG |
                                  bit_AVX512VPOPCNTDQ | bit_GFNI | bit_VAES | bit_VPCLMULQDQ);
}

bool cpu_is_like_amd() {
  constexpr unsigned kHygon = 0x6F677948;  // "Hygo"
  const unsigned vendor = Leaf(0).ebx;
  return vendor == signature_AMD_ebx || vendor == kHygon;
}

#else

bool cpu_has_avx2() { return false; }
bool cpu_has_avx512() { return false; }
bool cpu_has_avx512_vbmi() { return false; }
bool cpu_is_like_amd() { return false; }

#endif

}  // namespace tblob::core
