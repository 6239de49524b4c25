// Lets AddressSanitizer see an overrun from one piece of a block into the next. In other builds
// this does nothing.
#pragma once

#include <cstddef>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define TBLOB_ADDRESS_SANITIZER
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(TBLOB_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#endif

namespace tblob::core {

#ifdef ASAN_POISON_MEMORY_REGION
/// The bytes to leave after each piece.
inline constexpr std::size_t kPoisonedGap = 64;
inline void poison(const void* start, std::size_t bytes) {
  ASAN_POISON_MEMORY_REGION(start, bytes);
}
inline void unpoison(const void* start, std::size_t bytes) {
  ASAN_UNPOISON_MEMORY_REGION(start, bytes);
}
#else
inline constexpr std::size_t kPoisonedGap = 0;
inline void poison(const void* /*start*/, std::size_t /*bytes*/) {}
inline void unpoison(const void* /*start*/, std::size_t /*bytes*/) {}
#endif

}  // namespace tblob::core
