#pragma once

#include <cfenv>
#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace tblob::core {

/// While it lives, this thread rounds to nearest, keeps subnormals and does not trap, whatever the
/// host has set. In a host that has set nothing it only reads a register.
class DefaultFloatMode {
 public:
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

#if defined(__x86_64__) || defined(__aarch64__)
  DefaultFloatMode() : saved_(read()) {
    if ((saved_ & kModeBits) != kDefault) write(kDefault);
  }
  ~DefaultFloatMode() {
    if ((saved_ & kModeBits) != kDefault) write(saved_);
  }

 private:
#ifdef __x86_64__
  static constexpr std::uint64_t kModeBits = 0xFFC0;  // MXCSR without its sticky flags
  static constexpr std::uint64_t kDefault = 0x1F80;
  static std::uint64_t read() { return _mm_getcsr(); }
  static void write(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#else
  static constexpr std::uint64_t kModeBits = ~std::uint64_t{0};
  static constexpr std::uint64_t kDefault = 0;
  static std::uint64_t read() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif
  std::uint64_t saved_;

#else
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

}  // namespace tblob::core
