// Zig's runtime has long double functions that compute in double, and links them before musl's.
// These take their place, and call musl's own.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT
#include <dlfcn.h>

#define FORWARD(name)                                                  \
  long double name(long double x) {                                    \
    return ((long double (*)(long double))dlsym(RTLD_NEXT, #name))(x); \
  }

FORWARD(expl)
FORWARD(exp2l)
FORWARD(logl)
FORWARD(log2l)
FORWARD(log10l)
FORWARD(sinl)
FORWARD(cosl)
FORWARD(tanl)
