/* Marks a function whose loops gain from wider vectors than every processor has. */
#ifndef MC_VECTORS_H
#define MC_VECTORS_H

#include <stdint.h>

/* The compiler then makes two versions, and the C library picks one as it loads the program. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define MC_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define MC_VECTORISED
#endif

#endif
