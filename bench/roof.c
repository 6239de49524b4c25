/* The memory roof: a contiguous copy on every core, which bypasses the cache when it is large, or
 * for a reduction a plain read. */
#include "roof.h"

#include <omp.h>
#include <string.h>
#ifdef __AVX__
#include <immintrin.h>
#endif

enum { kLine = 64, kThreadsFrom = 64 << 10, kStreamFrom = 16 << 20 };

static void copy_part(char* to, const char* from, size_t bytes, int stream) {
#ifdef __AVX__
  if (stream) {
    for (size_t at = 0; at < bytes; at += sizeof(__m256i)) {
      _mm256_stream_si256((__m256i*)(to + at), _mm256_load_si256((const __m256i*)(from + at)));
    }
    _mm_sfence();
    return;
  }
#endif
  (void)stream;
  memcpy(to, from, bytes);
}

void roof_copy(char* to, const char* from, size_t bytes) {
  const size_t lines = bytes / kLine;
#pragma omp parallel if (bytes >= kThreadsFrom)
  {
    const size_t team = (size_t)omp_get_num_threads();
    const size_t me = (size_t)omp_get_thread_num();
    const size_t first = lines * me / team * kLine;
    copy_part(to + first, from + first, lines * (me + 1) / team * kLine - first,
              bytes >= kStreamFrom);
  }
}

/* Each thread follows four streams, which keeps more of the memory busy than one does. */
unsigned long roof_read(const char* from, size_t bytes) {
  typedef unsigned long Words __attribute__((vector_size(32)));
  unsigned long seen = 0;
#pragma omp parallel if (bytes >= kThreadsFrom) reduction(^ : seen)
  {
    const size_t length = bytes / sizeof(Words) / 4 / (size_t)omp_get_num_threads();
    const Words* first = (const Words*)from + 4 * length * (size_t)omp_get_thread_num();
    Words mixed = {0};
    for (const Words* at = first; at < first + length; ++at) {
      mixed ^= at[0] ^ at[length] ^ at[2 * length] ^ at[3 * length];
    }
    for (size_t i = 0; i < sizeof(Words) / sizeof(seen); ++i) seen ^= mixed[i];
  }
  return seen;
}
