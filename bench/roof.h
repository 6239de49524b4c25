#ifndef TBLOB_BENCH_ROOF_H
#define TBLOB_BENCH_ROOF_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Copies the whole cache lines of `bytes` between 64-byte aligned buffers. */
void roof_copy(char* to, const char* from, size_t bytes);

/* Reads about `bytes` from a 64-byte aligned buffer, and returns something that depends on them. */
unsigned long roof_read(const char* from, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
